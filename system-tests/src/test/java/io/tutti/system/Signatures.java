package io.tutti.system;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a program can rely on in a class, as lines of text with full names. */
final class Signatures {
    private static final List<Class<?>> IMPLIED = List.of(Object.class, Enum.class, Record.class);

    private Signatures() {}

    /** Whether a program can name the class. */
    static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getDeclaringClass() == null || isVisible(type.getDeclaringClass()));
    }

    /** The declaration, the supertypes and the members. Those of a hidden superclass count as the class's own. */
    static List<String> of(Class<?> type) {
        List<Class<?>> layers = Stream.<Class<?>>iterate(
                        type, layer -> layer == type || (layer != null && !isVisible(layer)), Class::getSuperclass)
                .toList();
        Stream<String> supertypes = layers.stream()
                .flatMap(Signatures::visibleSupertypesOf)
                .map(supertype -> "is a " + supertype.getTypeName());
        Stream<String> members = Stream.concat(
                        Stream.of(type.getDeclaredConstructors()),
                        layers.stream()
                                .flatMap(layer -> Stream.<Member>concat(
                                        Stream.of(layer.getDeclaredFields()), Stream.of(layer.getDeclaredMethods()))))
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic() && !isImplied(member))
                .sorted(Comparator.comparing(Signatures::sortKeyOf))
                .map(Signatures::describe);
        // JDKs differ in whether they print that a class is sealed.
        String declaration = type.toGenericString()
                .replaceAll("\\b(public|static|(non-)?sealed) ", "")
                .replace(" " + type.getName(), "");
        return Stream.of(Stream.of(declaration), supertypes, members)
                .flatMap(lines -> lines)
                .distinct()
                .toList();
    }

    /** The supertypes and permitted subclasses from other packages, whether a program can name them or not. */
    static Stream<String> relativesOf(Class<?> type) {
        return Stream.of(new Class<?>[] {type.getSuperclass()}, type.getInterfaces(), type.getPermittedSubclasses())
                .filter(Objects::nonNull)
                .flatMap(Stream::of)
                .filter(relative ->
                        relative != null && !relative.getPackageName().equals(type.getPackageName()))
                .map(relative -> "its relative " + relative.getName());
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<Type> visibleSupertypesOf(Class<?> type) {
        Class<?> parent = type.getSuperclass();
        boolean counts = parent != null && isVisible(parent) && !IMPLIED.contains(parent);
        return Stream.concat(
                counts ? Stream.of(type.getGenericSuperclass()) : Stream.empty(),
                Stream.of(type.getGenericInterfaces()));
    }

    private static boolean isImplied(Member member) {
        return List.of("equals", "hashCode", "toString").contains(member.getName())
                || (member.getDeclaringClass().isEnum()
                        && List.of("values", "valueOf").contains(member.getName()));
    }

    private static String sortKeyOf(Member member) {
        return (member instanceof Constructor<?> ? "" : member.getName()) + " " + describe(member);
    }

    private static String describe(Member member) {
        String owner = member.getDeclaringClass().getName();
        String text;
        if (member instanceof Field field) {
            text = field.isEnumConstant() ? field.getName() : field.toGenericString() + constantOf(field);
        } else if (member instanceof Method method) {
            text = method.toGenericString();
        } else {
            text = ((Constructor<?>) member).toGenericString().replace(owner + "(", "new(");
        }
        return text.replace(owner + "." + member.getName(), member.getName())
                .replaceAll("\\b(public|synchronized|volatile) ", "");
    }

    /** Compilers copy a constant into programs, so its value is part of the promise. */
    private static String constantOf(Field field) {
        boolean isConstant = Modifier.isStatic(field.getModifiers())
                && Modifier.isFinal(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class);
        try {
            field.setAccessible(true); // its class may be hidden
            return isConstant ? " = " + field.get(null) : "";
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
