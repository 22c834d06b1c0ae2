package io.tutti.internal.tracing.report;

import io.tutti.internal.tracing.format.Otf2;
import io.tutti.internal.tracing.format.Otf2.Role;
import io.tutti.internal.tracing.read.Definitions.Region;
import java.util.stream.Stream;

/** The kinds of region that the page tells apart by colour. */
enum Category {
    POINT_TO_POINT,
    COLLECTIVE,
    ONE_SIDED,
    FILE,
    /** Waits and tests, which end requests of any kind. */
    COMPLETION,
    /** Starting and ending a rank, which would swamp the shares of a short run. */
    LIFECYCLE,
    OTHER,
    USER;

    static Category of(Region region) {
        if (region.paradigm() == Otf2.PARADIGM_USER) {
            return USER;
        }
        if (region.name().matches("MPI_(Wait|Test)(all|any|some)?")) {
            return COMPLETION;
        }
        if (region.name().matches("MPI_(Init|Finalize)")) {
            return LIFECYCLE;
        }
        Role role = Stream.of(Role.values())
                .filter(each -> each.code == region.role())
                .findAny()
                .orElse(Role.FUNCTION);
        return switch (role) {
            case POINT_TO_POINT -> POINT_TO_POINT;
            case BARRIER, ONE_TO_ALL, ALL_TO_ONE, ALL_TO_ALL, OTHER_COLLECTIVE -> COLLECTIVE;
            case RMA, ATOMIC -> ONE_SIDED;
            case FILE_IO, FILE_METADATA -> FILE;
            default -> OTHER;
        };
    }
}
