package io.tutti.internal.io;

import static io.tutti.FileMode.CREATE;
import static io.tutti.FileMode.EXCLUSIVE;
import static io.tutti.FileMode.READ_ONLY;
import static io.tutti.FileMode.READ_WRITE;
import static io.tutti.FileMode.SEQUENTIAL;
import static io.tutti.FileMode.WRITE_ONLY;

import io.tutti.FileMode;
import io.tutti.error.ErrorClass;
import io.tutti.error.MpiException;
import io.tutti.internal.api.Arguments;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** The rules for combining access modes. */
final class Modes {
    private Modes() {}

    static Set<FileMode> check(FileMode[] given) {
        Set<FileMode> modes = EnumSet.noneOf(FileMode.class);
        for (FileMode mode : Arguments.present(given, "mode", ErrorClass.AMODE)) {
            modes.add(Arguments.present(mode, "mode", ErrorClass.AMODE));
        }
        if (Stream.of(READ_ONLY, WRITE_ONLY, READ_WRITE).filter(modes::contains).count() != 1) {
            throw refusal(modes, "give exactly one of READ_ONLY, WRITE_ONLY and READ_WRITE");
        }
        if (modes.contains(READ_ONLY) && (modes.contains(CREATE) || modes.contains(EXCLUSIVE))) {
            throw refusal(modes, "READ_ONLY cannot create a file");
        }
        if (modes.contains(READ_WRITE) && modes.contains(SEQUENTIAL)) {
            throw refusal(modes, "a SEQUENTIAL file is either read or written");
        }
        return Collections.unmodifiableSet(modes);
    }

    static Set<OpenOption> options(Set<FileMode> modes, boolean mayCreate) {
        Set<OpenOption> options = new HashSet<>();
        if (!modes.contains(WRITE_ONLY)) {
            options.add(StandardOpenOption.READ);
        }
        if (!modes.contains(READ_ONLY)) {
            options.add(StandardOpenOption.WRITE);
        }
        if (mayCreate && modes.contains(CREATE)) {
            options.add(modes.contains(EXCLUSIVE) ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
        }
        return options;
    }

    private static MpiException refusal(Set<FileMode> modes, String rule) {
        return new MpiException(ErrorClass.AMODE, "the modes are " + modes + ": " + rule);
    }
}
