package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.Serializer;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/** Sends a serializable lambda as its {@code SerializedLambda}, which the class that made it turns back into one. */
final class Lambdas extends Serializer<Object> {
    @Override
    public void write(Kryo kryo, Output output, Object lambda) {
        MethodHandle writeReplace = SerialMethods.of(lambda.getClass()).writeReplace();
        if (writeReplace == null) {
            throw new KryoException("a lambda cannot be sent unless it is serializable: in "
                    + lambda.getClass().getNestHost().getName()
                    + ", let its interface extend Serializable, or cast it to (... & Serializable)");
        }
        kryo.writeClassAndObject(output, SerialMethods.substitute(writeReplace, lambda));
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        return Objects.requireNonNull(kryo.readClassAndObject(input), "the lambda is missing");
    }
}
