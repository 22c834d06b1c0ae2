package io.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.buffer.Buffer;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;

/** What many tests of the API need. */
final class Checks {
    private Checks() {}

    static Buffer<int[]> one(int value) {
        return Buffer.of(new int[] {value});
    }

    static int receiveInt(Communicator communicator, int source, int tag) {
        int[] value = new int[1];
        communicator.receive(Buffer.of(value), source, tag);
        return value[0];
    }

    static void assertFails(ErrorClass errorClass, String text, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        MpiException.class,
                        e -> assertThat(e.errorClass()).as(e.getMessage()).isSameAs(errorClass))
                .hasMessageContaining(text);
    }
}
