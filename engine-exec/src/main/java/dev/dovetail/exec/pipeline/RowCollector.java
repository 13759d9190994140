package dev.dovetail.exec.pipeline;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.exec.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Keeps all its input, and joins it up in the order that one thread would have produced it. */
public final class RowCollector implements Breaker {
  private record Piece(long position, Rows rows) {}

  private final List<SqlType> types;
  private final OperatorContext context;
  private final MemoryAccount pieceMemory;
  private final Queue<Piece> pieces = new ConcurrentLinkedQueue<>();
  private @Nullable Rows rows;

  public RowCollector(List<SqlType> types, OperatorContext context) {
    this.types = types;
    this.context = context;
    this.pieceMemory = context.memory().temporary();
  }

  @Override
  public BatchConsumer open(Driver driver) {
    return batch ->
        pieces.add(new Piece(driver.position(), RowsBuilder.copyOf(batch, types, pieceMemory)));
  }

  @Override
  public void finish() {
    List<Piece> ordered = new ArrayList<>(pieces);
    pieces.clear();
    ordered.sort(Comparator.comparingLong(Piece::position));
    long total = ordered.stream().mapToLong(piece -> piece.rows().rowCount()).sum();
    if (total > MemoryAccount.MAX_ARRAY_LENGTH) {
      throw new SqlException(
          ErrorCode.OUT_OF_MEMORY, "an operator cannot hold more than 2 billion rows");
    }
    Vector[] columns = new Vector[types.size()];
    context
        .workers()
        .forRows(total)
        .forEach(columns.length, column -> columns[column] = concatenate(ordered, column, total));
    pieceMemory.close();
    rows = new Rows(List.of(columns), (int) total);
    context.counters().entries.add(total);
  }

  private Vector concatenate(List<Piece> ordered, int column, long total) {
    VectorBuilder whole = new VectorBuilder(types.get(column), context.memory());
    whole.ensureCapacity(total);
    if (types.get(column).isText()) {
      List<StringPool> pools =
          ordered.stream().map(piece -> piece.rows().column(column).strings()).distinct().toList();
      if (pools.size() > 1 && pools.stream().mapToLong(StringPool::size).sum() <= total) {
        whole.expectText((int) total, pools.stream().mapToLong(StringPool::byteCount).sum());
      }
    }
    for (Piece piece : ordered) {
      context.checkCancelled();
      whole.append(piece.rows().column(column), 0, piece.rows().rowCount());
    }
    return whole.finish();
  }

  /** Everything collected; available after {@link #finish}. */
  public Rows rows() {
    return Objects.requireNonNull(rows);
  }

  @Override
  public Source result() {
    return new RowsSource(rows(), context);
  }
}
