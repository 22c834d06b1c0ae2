package io.tutti.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IoErrorsTest {
    private static final Path PATH = Path.of("busy");

    @ParameterizedTest
    @CsvSource({
        "Disk quota exceeded,QUOTA", "Read-only file system,READ_ONLY", "Operation not permitted,ACCESS",
        "File name too long,BAD_FILE", "Text file busy,FILE_IN_USE", "Input/output error,IO"
    })
    void theReasonGivesTheClassAndThePathDoesNot(String reason, String errorClass) throws ReflectiveOperationException {
        MpiException error = IoErrors.of("open", PATH, new FileSystemException(PATH.toString(), null, reason));
        assertThat(error.errorClass())
                .isEqualTo(ErrorClass.class.getField(errorClass).get(null));
        assertThat(error).hasMessage("cannot open busy: " + reason);
    }

    @Test
    void aDeniedAccessIsAnAccessError() {
        assertThat(IoErrors.of("open", PATH, new AccessDeniedException("busy")).errorClass())
                .isEqualTo(ErrorClass.ACCESS);
    }
}
