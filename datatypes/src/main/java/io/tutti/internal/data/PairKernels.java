package io.tutti.internal.data;

import org.agrona.UnsafeApi;

/** The kernels whose elements have two parts: complex numbers and value-index pairs. */
final class PairKernels {
    private PairKernels() {}

    static void multiplyDoubles(Object left, Object right, Object out, int from, int to) {
        double[] l = (double[]) left;
        double[] r = (double[]) right;
        double[] product = (double[]) out;
        for (int i = from; i < to; i += 2) {
            double real = l[i] * r[i] - l[i + 1] * r[i + 1];
            product[i + 1] = l[i] * r[i + 1] + l[i + 1] * r[i];
            product[i] = real;
        }
    }

    static void multiplyFloats(Object left, Object right, Object out, int from, int to) {
        float[] l = (float[]) left;
        float[] r = (float[]) right;
        float[] product = (float[]) out;
        for (int i = from; i < to; i += 2) {
            float real = l[i] * r[i] - l[i + 1] * r[i + 1];
            product[i + 1] = l[i] * r[i + 1] + l[i + 1] * r[i];
            product[i] = real;
        }
    }

    /** Returns maxloc or minloc on packed pairs. */
    static Kernel location(Element pair, boolean max) {
        Primitive array = pair.primitive;
        return (left, right, out, from, to) -> {
            long end = array.base + ((long) to << array.shift);
            for (long at = array.base + ((long) from << array.shift); at < end; at += pair.size()) {
                int order = compare(pair.value, left, right, at, max);
                if (order == 0) {
                    order = compare(pair.index, left, right, at + pair.value.size(), false);
                }
                Memory.copy(order <= 0 ? left : right, at, out, at, pair.size());
            }
        };
    }

    /** Returns a negative number if the left value wins, and 0 for a tie. */
    private static int compare(Element element, Object left, Object right, long at, boolean max) {
        if (element == Element.FLOAT || element == Element.DOUBLE) {
            double a = floating(element, left, at);
            double b = floating(element, right, at);
            if (Double.isNaN(a) || Double.isNaN(b)) {
                return Boolean.compare(Double.isNaN(b), Double.isNaN(a));
            }
            return a == b ? 0 : (a > b) == max ? -1 : 1;
        }
        int order = Long.compare(bits(element, left, at), bits(element, right, at));
        return max ? -order : order;
    }

    private static double floating(Element element, Object array, long at) {
        long bits = bits(element, array, at);
        return element == Element.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private static long bits(Element element, Object array, long at) {
        return switch (element.size()) {
            case Short.BYTES -> UnsafeApi.getShortUnaligned(array, at);
            case Integer.BYTES -> UnsafeApi.getIntUnaligned(array, at);
            default -> UnsafeApi.getLongUnaligned(array, at);
        };
    }
}
