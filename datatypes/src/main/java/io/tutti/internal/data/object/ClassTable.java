package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Registration;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import com.esotericsoftware.kryo.kryo5.util.DefaultClassResolver;
import com.esotericsoftware.kryo.kryo5.util.IdentityObjectIntMap;
import io.tutti.buffer.Codec;
import io.tutti.buffer.ObjectPolicy;
import io.tutti.buffer.ObjectType;
import io.tutti.internal.data.ObjectCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes of one message, which are named ahead of its objects. So all are checked before any code of theirs runs,
 * and a refusal can list all that the receiver must allow.
 *
 * <pre>
 * magic (2 bytes) | count | name, whether a codec wrote it | name, ... | the object
 * </pre>
 */
@SuppressWarnings("rawtypes") // Kryo's own signatures
final class ClassTable extends DefaultClassResolver {
    /** Tells an object from the bytes of a buffer. No UTF-8 text starts with it. */
    private static final short MAGIC = (short) 0xB7F5;

    private static final int NAMED_CLASS = NAME + 2;
    private static final int KEPT_CAPACITY = 64;

    private final List<Class<?>> classes = new ArrayList<>();
    private final IdentityObjectIntMap<Class<?>> indices = new IdentityObjectIntMap<>();

    /** When writing, all of the policy's codecs. When reading, those that the sender used. */
    private final Map<Class<?>, Registration> codecs = new LinkedHashMap<>();

    private final Map<Class<?>, Optional<Registration>> chosenCodecs = new HashMap<>();
    private final Set<Class<?>> usedCodecs = new HashSet<>();

    void startWriting(ObjectPolicy policy) {
        policy.codecs().forEach(this::addCodec);
    }

    private void addCodec(Class<?> type, Codec<?> codec) {
        codecs.put(type, new Registration(type, new CodecForm(codec), NAME));
    }

    @Nullable
    Registration codecFor(Class<?> type) {
        return codecs.isEmpty()
                ? null
                : chosenCodecs.computeIfAbsent(type, this::chooseCodec).orElse(null);
    }

    private Optional<Registration> chooseCodec(Class<?> type) {
        Optional<Class<?>> chosen = Stream.concat(Stream.of(type), codecs.keySet().stream())
                .filter(each -> codecs.containsKey(each) && each.isAssignableFrom(type) && ObjectCodec.takesCodec(type))
                .findFirst();
        chosen.ifPresent(usedCodecs::add);
        return chosen.map(codecs::get);
    }

    /** Writes the table, once the object is written. */
    void write(Output output) {
        usedCodecs.forEach(this::indexOf);
        output.writeShort(MAGIC);
        output.writeVarInt(classes.size(), true);
        for (Class<?> type : classes) {
            output.writeString(type.getName());
            output.writeBoolean(usedCodecs.contains(type));
        }
    }

    /** Reads the table, and refuses a message with a class that the receiver does not accept. */
    void read(Input input, ObjectType<?> expected, ObjectPolicy policy) {
        if (input.limit() - input.position() < Short.BYTES || input.readShort() != MAGIC) {
            throw new KryoException("the message was sent as a buffer, not as an object: take it with receive, "
                    + "or send it with sendObject");
        }
        AllowList allowList = new AllowList(expected, policy);
        for (int left = BoundedInput.readLength(input, 1); left > 0; left--) {
            Class<?> type = allowList.find(input.readString());
            classes.add(type);
            if (input.readBoolean()) {
                if (!policy.codecs().containsKey(type)) {
                    throw new KryoException(("the sender wrote %1$s with a codec, which the receiver needs too: "
                                    + "call setObjectPolicy(objectPolicy().withCodec(%1$s.class, codec))")
                            .formatted(Objects.requireNonNullElse(type.getCanonicalName(), type.getName())));
                }
                usedCodecs.add(type);
            }
        }
        allowList.check(classes);
        policy.codecs().forEach((type, codec) -> {
            if (usedCodecs.contains(type)) {
                addCodec(type, codec);
            }
        });
    }

    int indexOf(Class<?> type) {
        int index = indices.get(type, classes.size());
        if (index == classes.size()) {
            indices.put(type, index);
            classes.add(type);
        }
        return index;
    }

    Class<?> get(int index) {
        return classes.get(index);
    }

    @Override
    protected void writeName(Output output, Class type, Registration registration) {
        output.writeByte(NAMED_CLASS);
        output.writeVarInt(indexOf(registration.getType()), true);
    }

    @Override
    protected Registration readName(Input input) {
        return kryo.getRegistration(get(input.readVarInt(true)));
    }

    @Override
    public void reset() {
        classes.clear();
        indices.clear(KEPT_CAPACITY);
        codecs.clear();
        chosenCodecs.clear();
        usedCodecs.clear();
    }
}
