package io.tutti.internal.data;

/** Element codes as frames carry them. Any byte is safe to pass. */
public final class Elements {
    private Elements() {}

    /** Returns whether a message may be received. A struct accepts any elements, since they may be its first ones. */
    public static boolean compatible(byte sentCode, byte receivedCode) {
        return sentCode == receivedCode
                || isUntyped(sentCode)
                || isUntyped(receivedCode)
                || receivedCode == Element.MIXED.code;
    }

    public static String name(byte code) {
        return code >= 0 && code < Element.ALL.size() ? Element.ALL.get(code).name() : "unknown type " + code;
    }

    private static boolean isUntyped(byte code) {
        return code == Element.BYTE.code || code == Element.PACKED.code;
    }
}
