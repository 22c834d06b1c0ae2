package io.tutti.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
    /** Only an {@code MpiException} reaches the other ranks, which would otherwise wait in {@code open}. */
    @Test
    void aFileInAnArchiveIsRefusedWithAnErrorClass(@TempDir Path directory) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(directory.resolve("a.zip"), Map.of("create", "true"))) {
            Path inside = Files.createFile(archive.getPath("data"));
            assertThatThrownBy(() -> new Storage(inside, Set.of(StandardOpenOption.READ)))
                    .isInstanceOfSatisfying(
                            MpiException.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.BAD_FILE));
        }
    }
}
