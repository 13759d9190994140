package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.sql.bind.BoundStatement;
import java.util.BitSet;
import java.util.List;

/**
 * Settles the conflicts that the rows of one INSERT ... ON CONFLICT have with each other, in the
 * order in which they come. Its query has already found those with the table's rows.
 */
final class ConflictFilter {
  /** The values of one key that accepted rows have taken. */
  private static final class TakenKeys {
    private final List<Integer> columns;
    private final GroupTable numbers;
    private final BitSet taken = new BitSet();
    private List<Vector> values = List.of();
    private int[] numberOfRow = {};

    TakenKeys(List<Integer> columns, List<Column> all, MemoryAccount memory) {
      this.columns = columns;
      numbers =
          GroupTable.create(
              columns.stream().map(i -> ColumnShape.of(all.get(i).type())).toList(),
              GroupTable.Sizing.HASHED,
              false,
              memory);
    }

    void read(Rows rows) {
      values = columns.stream().map(rows::column).toList();
      numberOfRow = new int[rows.rowCount()];
      numbers.assign(new Rows(values, rows.rowCount()), numberOfRow);
    }

    boolean isTaken(int row) {
      return taken.get(numberOfRow[row]) && values.stream().noneMatch(column -> column.isNull(row));
    }

    void take(int row) {
      taken.set(numberOfRow[row]);
    }
  }

  private final BoundStatement.Change insert;
  private final List<TakenKeys> keys;
  private final TakenKeys addresses;

  ConflictFilter(
      BoundStatement.Change insert, List<Constraint.Key> arbiters, MemoryAccount memory) {
    this.insert = insert;
    List<Column> columns = insert.rows().columns();
    keys = arbiters.stream().map(key -> new TakenKeys(key.columns(), columns, memory)).toList();
    addresses = new TakenKeys(List.of(insert.written().size()), columns, memory);
  }

  /** The rows to insert or update. DO NOTHING drops a repeat, and DO UPDATE fails on one. */
  Selection accepted(Rows rows) {
    keys.forEach(key -> key.read(rows));
    addresses.read(rows);
    boolean[] accepted = new boolean[rows.rowCount()];
    for (int i = 0; i < rows.rowCount(); i++) {
      int row = i;
      List<TakenKeys> claimed =
          rows.column(insert.written().size()).isNull(row) ? keys : List.of(addresses);
      accepted[row] = claimed.stream().noneMatch(key -> key.isTaken(row));
      if (accepted[row]) {
        claimed.forEach(key -> key.take(row));
      } else if (!insert.updated().isEmpty()) {
        throw new SqlException(
            ErrorCode.TOO_MANY_ROWS,
            "ON CONFLICT DO UPDATE cannot affect a row twice, but two of the rows to insert have the same key");
      }
    }
    return new Selection().setWhere(accepted, true, rows.rowCount());
  }
}
