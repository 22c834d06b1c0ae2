package io.tutti.internal.runtime.messaging;

import org.agrona.UnsafeApi;

/**
 * The layout of frames, in the machine's byte order.
 *
 * <pre>
 * offset     0     1        2   4        8        16           24      32
 * EAGER      kind  element  -   tag      context  fingerprint  payload...
 * ANNOUNCE   kind  element  -   tag      context  fingerprint  length  id
 * REVOKE     kind  -        -   culprit  context  error class  reason, UTF-8...
 * RELAY      kind  -        -   culprit  context  error class  length (2), the members' bits, reason...
 * VOTE       kind  -        -   -        id       -            vote...
 * PROBE      kind  -        -   -        -        -            deadlock probe...
 * DATA       kind  -        -   -        id       offset       payload...
 * CLEAR      kind  -        -   -        id       length
 * CREDIT     kind  -        -   -        -        bytes
 * others     kind  -        -   -        id       -
 * </pre>
 *
 * A short message travels whole, as EAGER. Any other is a rendezvous: ANNOUNCE carries its envelope, CLEAR answers once
 * a receive has matched it, and DATA follows.
 */
final class Frame {
    static final byte EAGER = 1;
    static final byte ANNOUNCE = 2;
    static final byte CLEAR = 3;
    static final byte DATA = 4;
    /** Gives back room for EAGER messages. */
    static final byte CREDIT = 5;
    /** Asks to forget an announcement. Answered by CANCELLED, unless a CLEAR is on its way. */
    static final byte CANCEL = 6;

    static final byte CANCELLED = 7;
    /** The rest of an announced message will never come. */
    static final byte ABANDON = 8;
    /** All operations in a context fail from now on. */
    static final byte REVOKE = 9;
    /** A step of an agreement. */
    static final byte VOTE = 10;
    /** Asks for a sign of life, which is a PONG. */
    static final byte PING = 11;

    static final byte PONG = 12;
    /** Looks for a deadlock. Like PING and PONG, it is no sign that the program has done anything. */
    static final byte PROBE = 13;

    /** Asks to send a REVOKE to all members of a context. */
    static final byte RELAY = 14;

    static final int HEADER_LENGTH = 24;
    static final int ANNOUNCE_LENGTH = 40;

    private static final int ELEMENT = 1;
    private static final int TAG = 4;
    private static final int FIRST_WORD = 8;
    private static final int SECOND_WORD = 16;
    private static final int ANNOUNCED_LENGTH = 24;
    private static final int ANNOUNCED_ID = 32;

    private Frame() {}

    static void putEnvelope(long frame, byte kind, byte element, int tag, long context, long fingerprint) {
        putHeader(frame, kind, context, fingerprint);
        UnsafeApi.putByte(frame + ELEMENT, element);
        UnsafeApi.putInt(frame + TAG, tag);
    }

    static void putAnnouncement(long frame, long length, long id) {
        UnsafeApi.putLong(frame + ANNOUNCED_LENGTH, length);
        UnsafeApi.putLong(frame + ANNOUNCED_ID, id);
    }

    static void putHeader(long frame, byte kind, long id, long value) {
        UnsafeApi.putByte(frame, kind);
        UnsafeApi.putLong(frame + FIRST_WORD, id);
        UnsafeApi.putLong(frame + SECOND_WORD, value);
    }

    static byte kind(long frame) {
        return UnsafeApi.getByte(frame);
    }

    static byte element(long frame) {
        return UnsafeApi.getByte(frame + ELEMENT);
    }

    static int tag(long frame) {
        return UnsafeApi.getInt(frame + TAG);
    }

    static long context(long frame) {
        return UnsafeApi.getLong(frame + FIRST_WORD);
    }

    static long fingerprint(long frame) {
        return UnsafeApi.getLong(frame + SECOND_WORD);
    }

    static long announcedLength(long frame) {
        return UnsafeApi.getLong(frame + ANNOUNCED_LENGTH);
    }

    static long announcedId(long frame) {
        return UnsafeApi.getLong(frame + ANNOUNCED_ID);
    }

    static long id(long frame) {
        return UnsafeApi.getLong(frame + FIRST_WORD);
    }

    /** The offset, length or bytes of a frame that has no envelope. */
    static long value(long frame) {
        return UnsafeApi.getLong(frame + SECOND_WORD);
    }

    static long payload(long frame) {
        return frame + HEADER_LENGTH;
    }
}
