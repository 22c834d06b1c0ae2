package example;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.reflect.ClassTag;

/** Finds the centers of three clusters of points, in two tasks. With {@code --fail-once}, one fails and is retried. */
public final class TrainingJob {
    private static final int TASKS = 2;
    private static final int POINTS = 3000;

    private TrainingJob() {}

    public static void main(String[] args) {
        Random random = new Random(1);
        List<Double> points = IntStream.range(0, POINTS)
                .mapToObj(i -> 10 * (i % 3) + random.nextGaussian())
                .toList();
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("k-means"))) {
            JavaRDD<String> results = spark.parallelize(points, TASKS)
                    .rdd()
                    .barrier()
                    .mapPartitions(
                            new KMeans(List.of(args).contains("--fail-once")),
                            false,
                            ClassTag.<String>apply(String.class))
                    .toJavaRDD();
            // Spark retries a barrier stage only if a shuffle follows it.
            results.repartition(1).collect().forEach(System.out::println);
        }
    }
}
