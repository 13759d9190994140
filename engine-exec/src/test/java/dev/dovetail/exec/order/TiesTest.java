package dev.dovetail.exec.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.exec.task.Blocks;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TiesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void runsAreFoundFromAnyRowAtTheEdgeOfABlock(int threads) {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      int first = random.nextInt(100);
      int size = Math.max(1, rowNearAnEdge(random));
      TreeSet<Integer> starts = new TreeSet<>();
      starts.add(0);
      byte[] changes = new byte[first + size];
      for (int i = random.nextInt(8); i > 0; i--) {
        starts.add(rowNearAnEdge(random) % size);
        changes[first + rowNearAnEdge(random) % size] = SortedRows.MINOR;
      }
      starts.forEach(row -> changes[first + row] = SortedRows.MAJOR);
      Ties ties =
          new Ties(
              changes,
              first,
              first + size,
              SortedRows.MAJOR,
              RandomRows.context(threads, 2048, true).workers());
      for (int i = 0; i < 40; i++) {
        int row = rowNearAnEdge(random) % size;
        assertThat(ties.startOf(row)).isEqualTo(starts.floor(row));
        assertThat(ties.endOf(row)).isEqualTo(row >= starts.last() ? size : starts.higher(row));
        assertThat(ties.runsBefore(row)).isEqualTo(starts.headSet(row).size());
      }
    }
  }

  private static int rowNearAnEdge(Random random) {
    return Math.max(0, random.nextInt(6) * Blocks.SIZE + random.nextInt(-2, 3));
  }
}
