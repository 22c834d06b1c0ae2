package io.tutti.internal.data;

/** Element codes as frames carry them. Any byte is safe to pass. */
public final class Elements {
    private Elements() {}

    /** Returns whether a message may be received. A struct accepts any numbers, since they may be its first ones. */
    public static boolean compatible(byte sentCode, byte receivedCode) {
        if (sentCode == receivedCode || isUntyped(sentCode) || isUntyped(receivedCode)) {
            return true;
        }
        if (isObject(sentCode) || isObject(receivedCode)) {
            return sentCode == Element.UINT8.code || receivedCode == Element.UINT8.code;
        }
        return receivedCode == Element.MIXED.code;
    }

    /** Says what a message holds and why a receive that is not {@link #compatible} cannot take it. */
    public static String mismatch(byte sentCode, byte receivedCode) {
        if (isObject(sentCode)) {
            return "an object, but the buffer holds " + name(receivedCode)
                    + ": take it with receiveObject, or as MPI.OBJECT if package mpi sent it";
        }
        return name(sentCode)
                + (isObject(receivedCode)
                        ? ", not an object: take it with receive, or send it with sendObject"
                        : ", but the buffer holds " + name(receivedCode));
    }

    public static String name(byte code) {
        return code >= 0 && code < Element.ALL.size() ? Element.ALL.get(code).name() : "unknown type " + code;
    }

    private static boolean isObject(byte code) {
        return code == Element.OBJECT_BYTES.code;
    }

    private static boolean isUntyped(byte code) {
        return code == Element.BYTE.code || code == Element.PACKED.code;
    }
}
