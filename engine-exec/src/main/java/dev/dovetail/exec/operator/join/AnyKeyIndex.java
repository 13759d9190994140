package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Rows;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the candidates for {@code a = x OR b = y} in a hash table on {@code x} and another on
 * {@code y}. A probe row walks its chain in each table in turn. It skips the build rows that lie in
 * its chain of an earlier table, so a pair that passes several branches is offered once.
 */
final class AnyKeyIndex implements CandidateIndex {
  private final JoinTable[] tables;
  private final int[][] probeColumns;

  /** For each table, the head of each build row's chain. */
  private final int[][] chainOfRow;

  AnyKeyIndex(List<JoinKey> keys, Rows rows, Layout probe, Layout build, OperatorContext context) {
    tables = new JoinTable[keys.size()];
    probeColumns = new int[keys.size()][];
    chainOfRow = new int[keys.size()][];
    for (int i = 0; i < tables.length; i++) {
      tables[i] = new JoinTable(rows, build, List.of(keys.get(i)), null, context);
      probeColumns[i] = new int[] {probe.indexOf(keys.get(i).probe())};
      chainOfRow[i] = tables[i].headsByRow(context.memory());
    }
  }

  @Override
  public Cursors open() {
    return new Walk();
  }

  private final class Walk implements Cursors {
    private final int[][] heads = new int[tables.length][0];
    private long[] codes = {};
    private int[] currentTable = {};

    @Override
    public void start(Batch probe, int[] firsts) {
      if (codes.length < firsts.length) {
        codes = new long[firsts.length];
        currentTable = new int[firsts.length];
        Arrays.setAll(heads, _ -> new int[firsts.length]);
      }
      for (int i = 0; i < tables.length; i++) {
        tables[i].find(new RemappedBatch(probeColumns[i]).of(probe), codes, heads[i]);
      }
      for (int row = 0; row < probe.rowCount(); row++) {
        firsts[row] = firstFrom(row, 0, heads[0][row]);
      }
    }

    @Override
    public int after(int probeRow, int buildRow) {
      int table = currentTable[probeRow];
      return firstFrom(probeRow, table, tables[table].after(buildRow));
    }

    private int firstFrom(int probeRow, int firstTable, int firstRow) {
      int table = firstTable;
      int row = firstRow;
      while (row == ChainIndex.END ? table + 1 < tables.length : wasOffered(probeRow, table, row)) {
        row = row == ChainIndex.END ? heads[++table][probeRow] : tables[table].after(row);
      }
      currentTable[probeRow] = table;
      return row;
    }

    private boolean wasOffered(int probeRow, int table, int buildRow) {
      for (int earlier = 0; earlier < table; earlier++) {
        if (chainOfRow[earlier][buildRow] == heads[earlier][probeRow]) {
          return true;
        }
      }
      return false;
    }
  }
}
