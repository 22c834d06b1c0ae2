package io.tutti;

/**
 * What a receive got.
 *
 * @param source the sender's rank
 * @param tag the message's tag
 * @param bytes the message's packed length
 */
public record Status(int source, int tag, long bytes) {}
