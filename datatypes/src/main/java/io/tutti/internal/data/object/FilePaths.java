package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.nio.file.Path;

/** Sends a path of the default file system as its text. */
final class FilePaths extends Serializer<Path> {
    @Override
    public void write(Kryo kryo, Output output, Path path) {
        String text = path.toString();
        if (!Path.of(text).equals(path)) {
            throw new KryoException("the path " + text + " is not in the default file system, or its name is not text");
        }
        output.writeString(text);
    }

    @Override
    public Path read(Kryo kryo, Input input, Class<? extends Path> type) {
        return Path.of(input.readString());
    }
}
