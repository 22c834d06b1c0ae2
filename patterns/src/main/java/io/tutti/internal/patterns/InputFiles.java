package io.tutti.internal.patterns;

import io.tutti.Communicator;
import io.tutti.FileMode;
import io.tutti.ParallelFile;
import io.tutti.error.ErrorClass;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens files of which each rank reads a part. */
public final class InputFiles {
    private InputFiles() {}

    /** Refuses a pipe or a device, which has no size to divide, and whose opening may wait for ever. */
    public static ParallelFile open(Communicator ranks, CollectiveSteps steps, Path path) {
        steps.requireSame(() -> {
            if (Files.exists(Checks.present(path, "path")) && !Files.isRegularFile(path)) {
                throw steps.error(ErrorClass.BAD_FILE, path + " is not a regular file");
            }
            return path.toString();
        });
        return ranks.files().open(path, FileMode.READ_ONLY);
    }
}
