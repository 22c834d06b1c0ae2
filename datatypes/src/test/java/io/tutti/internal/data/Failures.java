package io.tutti.internal.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Failures {
    private Failures() {}

    static void assertFails(ErrorClass errorClass, String words, ThrowingCallable call) {
        assertThatExceptionOfType(MpiException.class)
                .isThrownBy(call)
                .withMessageContaining(words)
                .satisfies(failure -> assertThat(failure.errorClass()).isSameAs(errorClass));
    }
}
