package io.tutti.system.compat;

import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.Win;

/** A public method that moves a buffer, with the role of each parameter, which both dialects' signatures give away. */
record BufferCall(Method method, List<Role> roles) {
    enum Role {
        BUFFER,
        OFFSET,
        COUNT,
        COUNTS,
        DISPLACEMENTS,
        TYPE,
        TYPES,
        OPERATOR,
        RANK,
        TAG_OR_DISPLACEMENT,
        POSITION
    }

    static List<BufferCall> all() {
        return Stream.<Class<?>>of(Intracomm.class, Win.class, File.class)
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(method -> List.of(method.getParameterTypes()).containsAll(List.of(Object.class, Datatype.class))
                        || method.getName().endsWith("Allw"))
                .filter(method -> !method.getName().matches("(?i)(un)?pack"))
                .map(method -> new BufferCall(method, rolesOf(method.getParameterTypes())))
                // These are for ranks other than the root, which a communicator of one lacks.
                .filter(call -> !call.is("(?i)i?(gather|scatter)v") || call.roles.contains(Role.COUNTS))
                .toList();
    }

    private static List<Role> rolesOf(Class<?>[] types) {
        List<Role> roles = new ArrayList<>();
        Role before = null;
        for (int i = 0; i < types.length; i++) {
            Class<?> after = i + 1 < types.length ? types[i + 1] : null;
            before = switch (types[i].getSimpleName()) {
                case "Object" -> Role.BUFFER;
                case "Datatype" -> Role.TYPE;
                case "Datatype[]" -> Role.TYPES;
                case "Op" -> Role.OPERATOR;
                case "long" -> Role.POSITION;
                case "int[]" -> before == Role.COUNTS ? Role.DISPLACEMENTS : Role.COUNTS;
                default -> after == Datatype.class ? Role.COUNT : roleOfIntAfter(before);
            };
            roles.add(before);
        }
        return roles;
    }

    private static Role roleOfIntAfter(Role before) {
        return switch (before) {
            case BUFFER -> Role.OFFSET;
            case RANK -> Role.TAG_OR_DISPLACEMENT;
            default -> Role.RANK;
        };
    }

    boolean is(String namePattern) {
        return method.getName().matches(namePattern);
    }

    boolean belongsTo(Class<?> handle) {
        return method.getDeclaringClass().isAssignableFrom(handle);
    }

    /** Valid arguments for one int among one rank, but for the changes. Messages go to the null process. */
    Object[] arguments(Map<Role, Optional<Object>> changes) {
        return roles.stream()
                .map(role ->
                        changes.getOrDefault(role, Optional.of(valid(role))).orElse(null))
                .toArray();
    }

    boolean isMessage() {
        return belongsTo(Intracomm.class) && roles.contains(Role.TAG_OR_DISPLACEMENT);
    }

    private Object valid(Role role) {
        return switch (role) {
            case BUFFER, DISPLACEMENTS -> new int[1];
            case OFFSET, TAG_OR_DISPLACEMENT -> 0;
            case COUNT -> 1;
            case COUNTS -> new int[] {1};
            case TYPE -> INT;
            case TYPES -> new Datatype[] {INT};
            case OPERATOR -> SUM;
            case RANK -> isMessage() ? PROC_NULL : 0;
            case POSITION -> 0L;
        };
    }

    @Override
    public String toString() {
        return method.getName() + roles;
    }
}
