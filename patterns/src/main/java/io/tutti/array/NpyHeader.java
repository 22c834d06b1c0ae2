package io.tutti.array;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The start of a {@code .npy} file.
 *
 * <pre>
 * 0x93 NUMPY | major | minor | length of the text (little-endian; 2 bytes in version 1, else 4) | the text
 * </pre>
 *
 * The text is a Python dictionary with the keys {@code descr}, {@code fortran_order} and {@code shape}.
 *
 * @param descr the type as the file has it, such as {@code <f8}
 * @param dataOffset where the cells begin
 */
record NpyHeader(String descr, boolean isFortranOrder, List<Long> shape, int dataOffset) {
    /** Only a structured type makes a header nearly as long. */
    static final int MAX_BYTES = 1 << 16;

    private static final String MAGIC = "\u0093NUMPY";
    private static final int ALIGNMENT = 64;
    private static final int VERSION_1_PREFIX = 10;
    private static final int LATER_PREFIX = 12;
    private static final Pattern DESCR = entry("descr", "u?['\"]([^'\"]*)['\"]");
    private static final Pattern FIELDS = entry("descr", "(\\[)");
    private static final Pattern ORDER = entry("fortran_order", "(True|False)");
    private static final Pattern SHAPE = entry("shape", "\\(([^)]*)\\)");
    /** Python 2 wrote an L after a long number. */
    private static final Pattern EXTENT = Pattern.compile("\\s*(\\d{1,18})L?\\s*");

    private static Pattern entry(String key, String value) {
        return Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + value);
    }

    /** Returns the header of an array in C's order and this machine's byte order. */
    static byte[] encode(CellType<?> type, List<Long> shape) {
        boolean isLittle = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
        String order = type.datatype().size() == 1 ? "|" : isLittle ? "<" : ">";
        String text =
                "{'descr': '%s', 'fortran_order': False, 'shape': %s, }".formatted(order + type.code(), tuple(shape));
        text += " ".repeat(Math.floorMod(-(VERSION_1_PREFIX + text.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(VERSION_1_PREFIX + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC.getBytes(StandardCharsets.ISO_8859_1))
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(StandardCharsets.ISO_8859_1))
                .array();
    }

    static String tuple(List<Long> shape) {
        return shape.stream()
                .map(String::valueOf)
                .collect(Collectors.joining(", ", "(", shape.size() == 1 ? ",)" : ")"));
    }

    /**
     * Reads the first {@link #MAX_BYTES} of a file, or all of a shorter one.
     *
     * @throws IllegalArgumentException with what is wrong, in words that follow the file's name
     */
    static NpyHeader decode(byte[] bytes) {
        // All that is read here is ASCII, whichever encoding the version has.
        String start = new String(bytes, StandardCharsets.ISO_8859_1);
        require(!start.startsWith("PK"), "is a zip archive, as a .npz file is; unpack the .npy files in it");
        require(start.startsWith(MAGIC) || MAGIC.startsWith(start), "is not a .npy file");
        require(bytes.length >= LATER_PREFIX, truncatedAfter(bytes));
        ByteBuffer prefix =
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length());
        int major = Byte.toUnsignedInt(prefix.get());
        int minor = Byte.toUnsignedInt(prefix.get());
        require(
                major >= 1 && major <= 3 && minor == 0,
                "has format version " + major + "." + minor + ", not 1.0, 2.0 or 3.0");
        long length = major == 1 ? Short.toUnsignedLong(prefix.getShort()) : Integer.toUnsignedLong(prefix.getInt());
        long end = prefix.position() + length;
        require(end <= MAX_BYTES, "has a header of " + end + " bytes, past the limit of " + MAX_BYTES);
        require(end <= bytes.length, truncatedAfter(bytes));
        String text = start.substring(prefix.position(), (int) end);
        require(!FIELDS.matcher(text).find(), "holds a structured type, and not plain numbers");
        String extents = find(SHAPE, text, "shape").strip();
        List<Long> shape = extents.isEmpty()
                ? List.of()
                : Arrays.stream(extents.split(",")).map(NpyHeader::extentOf).toList();
        return new NpyHeader(
                find(DESCR, text, "descr"), find(ORDER, text, "fortran_order").equals("True"), shape, (int) end);
    }

    private static String truncatedAfter(byte[] bytes) {
        return "is truncated: it ends within its header, after " + bytes.length + " bytes";
    }

    private static String find(Pattern pattern, String text, String key) {
        Matcher matcher = pattern.matcher(text);
        require(matcher.find(), "is damaged: its header has no valid '" + key + "'");
        return matcher.group(1);
    }

    private static long extentOf(String text) {
        Matcher matcher = EXTENT.matcher(text);
        require(matcher.matches(), "is damaged: its shape has the extent '" + text.strip() + "'");
        return Long.parseLong(matcher.group(1));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    /** The type without its byte order. */
    String code() {
        return descr.replaceFirst("^[<>|=]", "");
    }

    ByteOrder byteOrder() {
        return descr.startsWith("<")
                ? ByteOrder.LITTLE_ENDIAN
                : descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder();
    }
}
