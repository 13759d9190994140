package dev.dovetail.bench;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Times tasks fairly on a noisy machine. Each pass goes through all the tasks, so the JIT compiler
 * cannot specialise in one; the contenders run each task in turn, and who goes first rotates, so
 * noise and caches favour none. A time covers parsing, planning and fetching every value. Results
 * are compared in the first pass and again in the last, when the code is compiled.
 */
final class Race {
  /**
   * One task's times in milliseconds, by contender.
   *
   * @param problem an error or a difference between results, after which the task is not run again
   */
  record Standing(String task, double[] first, double[] warm, @Nullable String problem) {}

  private Race() {}

  static List<Standing> run(List<Task> tasks, List<Contender> contenders, int warmup, int rounds) {
    int passes = 1 + warmup + rounds;
    double[][][] millis = new double[tasks.size()][contenders.size()][passes];
    Map<Task, String> problems = new HashMap<>();
    for (int pass = 0; pass < passes; pass++) {
      for (int i = 0; i < tasks.size(); i++) {
        Task task = tasks.get(i);
        String problem =
            problems.containsKey(task)
                ? null
                : runOnce(
                    task, contenders, pass, i + pass, pass == 0 || pass == passes - 1, millis[i]);
        if (problem != null) {
          problems.put(task, problem);
        }
      }
    }
    return IntStream.range(0, tasks.size())
        .mapToObj(i ->
            new Standing(
                tasks.get(i).name(),
                Stream.of(millis[i]).mapToDouble(times -> times[0]).toArray(),
                Stream.of(millis[i])
                    .mapToDouble(times ->
                        median(Arrays.copyOfRange(times, passes - Math.max(1, rounds), passes)))
                    .toArray(),
                problems.get(tasks.get(i))))
        .toList();
  }

  private static @Nullable String runOnce(
      Task task,
      List<Contender> contenders,
      int pass,
      int rotation,
      boolean compare,
      double[][] millis) {
    Map<Integer, List<Object[]>> results = new TreeMap<>();
    for (int turn = 0; turn < contenders.size(); turn++) {
      int index = (turn + rotation) % contenders.size();
      Contender contender = contenders.get(index);
      try {
        if (!task.setup().isEmpty()) {
          contender.execute(task.setup());
        }
        long start = System.nanoTime();
        List<Object[]> rows = contender.fetch(task.sql());
        millis[index][pass] = (System.nanoTime() - start) / 1e6;
        results.put(
            index, compare && !task.check().isEmpty() ? contender.fetch(task.check()) : rows);
      } catch (SQLException e) {
        return contender.name() + " failed: " + e.getMessage();
      }
    }
    List<List<Object[]>> inOrder = List.copyOf(results.values());
    for (int other = 1; compare && other < contenders.size(); other++) {
      String difference = Results.difference(inOrder.getFirst(), inOrder.get(other));
      if (difference != null) {
        return contenders.getFirst().name()
            + " and "
            + contenders.get(other).name()
            + " differ: "
            + difference;
      }
    }
    return null;
  }

  static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
