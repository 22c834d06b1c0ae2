package io.tutti.internal.data.object;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Calendar;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.random.RandomGenerator;

/** Tells the JDK's classes from others, and its plain values from the rest of them. */
final class JdkTypes {
    private static final Set<String> VALUES = Set.of("""
java.lang.Object java.lang.String java.lang.StringBuilder java.lang.StringBuffer java.lang.Class
java.lang.Boolean java.lang.Byte java.lang.Character java.lang.Short java.lang.Integer java.lang.Long
java.lang.Float java.lang.Double java.lang.Number java.math.BigInteger java.math.BigDecimal java.math.MathContext
java.lang.StackTraceElement java.lang.invoke.SerializedLambda java.io.File java.net.URI java.net.InetSocketAddress
java.util.BitSet java.util.Currency java.util.Date java.util.Locale java.util.UUID java.util.regex.Pattern
java.util.Optional java.util.OptionalInt java.util.OptionalLong java.util.OptionalDouble
java.sql.Date java.sql.Time java.sql.Timestamp java.util.concurrent.atomic.AtomicBoolean
java.util.concurrent.atomic.AtomicInteger java.util.concurrent.atomic.AtomicLong
java.util.Collections$ReverseComparator java.util.Collections$ReverseComparator2
java.util.Comparators$NullComparator java.lang.String$CaseInsensitiveComparator
java.util.concurrent.locks.ReentrantLock java.util.concurrent.locks.ReentrantLock$FairSync
java.util.concurrent.locks.ReentrantLock$NonfairSync
java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject
""".strip().split("\\s+"));

    /** Their implementations in the JDK are values. */
    private static final List<Class<?>> VALUE_SUPERTYPES = List.of(
            Enum.class,
            Throwable.class,
            Path.class,
            ByteBuffer.class,
            InetAddress.class,
            Charset.class,
            Calendar.class,
            TimeZone.class);

    private JdkTypes() {}

    static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        // The application's loader defines some of the JDK's modules, such as jdk.random in Java 17.
        Module module = type.getModule();
        return loader == null
                || loader.equals(ClassLoader.getPlatformClassLoader())
                || (module.getLayer() == ModuleLayer.boot() && module.getName().startsWith("jdk."));
    }

    /** Returns whether every receiver accepts a class. */
    static boolean isValue(Class<?> type) {
        if (!isJdk(type)) {
            return false;
        }
        String where = type.getPackageName();
        boolean isContainer = Serializers.isContainer(type) || Map.Entry.class.isAssignableFrom(type);
        return type.isPrimitive()
                || type.isInterface()
                || VALUES.contains(type.getName())
                || where.equals("java.time")
                || (isContainer && (where.equals("java.util") || where.equals("java.util.concurrent")))
                || holdsOnlyNumbers(type)
                || VALUE_SUPERTYPES.stream().anyMatch(value -> value.isAssignableFrom(type));
    }

    /** Returns whether a class of the JDK is safe to copy by its fields, even if it is closed and not serializable. */
    static boolean holdsOnlyNumbers(Class<?> type) {
        return RandomGenerator.class.isAssignableFrom(type)
                || type == IntSummaryStatistics.class
                || type == LongSummaryStatistics.class
                || type == DoubleSummaryStatistics.class;
    }
}
