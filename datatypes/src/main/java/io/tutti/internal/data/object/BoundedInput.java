package io.tutti.internal.data.object;

import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.io.Input;

/** Checks each declared length against the message before anything is allocated for it. */
final class BoundedInput extends Input {
    /** Every slot of every array takes a byte of its own, so nested arrays cannot all claim the same bytes. */
    private long unclaimedSlots;

    BoundedInput(byte[] bytes, int offset, int length) {
        super(bytes, offset, length);
        unclaimedSlots = length;
    }

    /** Reads the length of an array or collection whose elements take at least {@code width} bytes each. */
    static int readLength(Input input, int width) {
        BoundedInput bounded = (BoundedInput) input;
        int length = bounded.check(input.readVarInt(true), width);
        bounded.claim(length);
        return length;
    }

    /** Accounts for an array that is about to be allocated. */
    void claim(int slots) {
        unclaimedSlots -= slots;
        if (unclaimedSlots < 0) {
            throw forged(slots);
        }
    }

    private int check(int length, int width) {
        if (length < 0 || (long) length * width > limit - position) {
            throw forged(length);
        }
        return length;
    }

    private static KryoException forged(int length) {
        return new KryoException("a length of " + length + " does not fit the message");
    }

    @Override
    public byte[] readBytes(int length) {
        return super.readBytes(check(length, Byte.BYTES));
    }

    @Override
    public long[] readLongs(int length) {
        return super.readLongs(check(length, Long.BYTES));
    }

    @Override
    public String readString() {
        checkString();
        return super.readString();
    }

    @Override
    public StringBuilder readStringBuilder() {
        checkString();
        return super.readStringBuilder();
    }

    private void checkString() {
        // Without the flag, a string is ASCII that marks its own end.
        if (readVarIntFlag()) {
            int start = position;
            int lengthPlusOne = readVarIntFlag(true);
            check(lengthPlusOne == 0 ? 0 : lengthPlusOne - 1, Byte.BYTES);
            position = start;
        }
    }
}
