import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs inside Spark, and executes the statements that come on its standard input. It is compiled
 * when it is needed, against the user's Spark and for Java 17, so Dovetail's build needs no Spark.
 * {@code SparkProcess} describes the protocol.
 */
public final class SparkDriver {
  private static volatile SparkSession spark;

  private SparkDriver() {}

  public static void main(String[] arguments) throws IOException {
    ExecutorService worker = Executors.newSingleThreadExecutor();
    worker.execute(SparkDriver::start);
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    int requests = 0;
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      if (line.equals("cancel")) {
        spark.sparkContext().cancelJobGroupAndFutureJobs("dovetail-" + requests);
      } else {
        String group = "dovetail-" + ++requests;
        String sql = new String(Base64.getDecoder().decode(line), StandardCharsets.UTF_8);
        worker.execute(() -> run(sql, group));
      }
    }
    // Dovetail has ended. Spark's shutdown hook cancels any job and releases the executors.
    System.exit(0);
  }

  private static void start() {
    try {
      spark = SparkSession.builder().getOrCreate();
      send("ready", List.of(spark.version(), spark.sparkContext().master()));
    } catch (Throwable e) {
      fail(e);
    }
  }

  private static void run(String sql, String group) {
    try {
      spark.sparkContext().setJobGroup(group, sql, true);
      Dataset<Row> query = spark.sql(sql);
      SparkPlan plan = query.queryExecution().executedPlan();
      long start = System.nanoTime();
      List<Row> rows = query.collectAsList();
      long nanos = System.nanoTime() - start;
      for (Row row : rows) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
          values.add(row.isNullAt(i) ? null : textOf(row.get(i)));
        }
        send("row", values);
      }
      Set<SparkPlan> joins = Collections.newSetFromMap(new IdentityHashMap<>());
      String tree = joinTree(plan, joins);
      long joinRows = joins.stream().mapToLong(SparkDriver::rowsOut).sum();
      send("done", List.of(String.valueOf(nanos), String.valueOf(joinRows), tree));
    } catch (Throwable e) {
      fail(e);
    }
  }

  private static String textOf(Object value) {
    if (value instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, ZoneOffset.UTC).toString();
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  /** Such as {@code ((nation inner region) leftsemi supplier)}. It also collects the joins. */
  private static String joinTree(SparkPlan node, Set<SparkPlan> joins) {
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      return joinTree(adaptive.executedPlan(), joins);
    }
    if (node instanceof QueryStageExec stage) {
      return joinTree(stage.plan(), joins);
    }
    if (node instanceof ReusedExchangeExec reused) {
      return joinTree(reused.child(), joins);
    }
    if (node instanceof FileSourceScanExec scan) {
      String path = scan.relation().location().rootPaths().head().toString();
      return path.replaceFirst("(/part-[^/]*)?\\.parquet$", "").replaceFirst(".*/", "");
    }
    List<String> inputs = new ArrayList<>();
    for (SparkPlan input : CollectionConverters.asJava(node.children())) {
      inputs.add(joinTree(input, joins));
    }
    if (inputs.size() <= 1) {
      return inputs.isEmpty() ? "values" : inputs.get(0);
    }
    String kind = "union";
    if (node instanceof BaseJoinExec join) {
      joins.add(node);
      kind = join.joinType().toString().replaceFirst("\\(.*", "").toLowerCase(Locale.ROOT);
    }
    return "(" + String.join(" " + kind + " ", inputs) + ")";
  }

  private static long rowsOut(SparkPlan join) {
    return join.metrics().apply("numOutputRows").value();
  }

  /** Sends the innermost error that Spark has classified, or else the root cause. */
  private static void fail(Throwable failure) {
    failure.printStackTrace();
    Throwable chosen = failure;
    String state = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String own = cause instanceof SparkThrowable known ? known.getSqlState() : null;
      if (own != null || state == null) {
        chosen = cause;
        state = own;
      }
    }
    String message = chosen.getMessage() == null ? chosen.toString() : chosen.getMessage();
    send("error", List.of(state == null ? "" : state, message));
  }

  private static void send(String kind, List<String> values) {
    StringBuilder line = new StringBuilder("dovetail:").append(kind);
    for (String value : values) {
      line.append(' ')
          .append(
              value == null
                  ? "-"
                  : Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8)));
    }
    System.out.println(line);
  }
}
