package dev.dovetail.exec.format;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.scan.ZoneMap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Files of one format under one list of columns. It matches each file's columns with that list, and
 * numbers the splits through all files.
 */
final class FileSet {
  /** A file, and which of its columns supplies each of the set's. */
  record Member(DataFile file, int[] positions) {
    FileColumn column(int ordinal) {
      return file.columns().get(positions[ordinal]);
    }
  }

  /** A split of the set, as its file numbers it. */
  record Split(Member member, int index) {}

  private final FileFormat format;
  private final List<FileColumn> columns = new ArrayList<>();
  private final List<Split> splits = new ArrayList<>();
  private final long rowCount;
  private final boolean seekable;

  /**
   * @param target the table that the rows are for, or null to take the columns from the files
   */
  FileSet(FileFormat format, List<DataFile> files, @Nullable TableSchema target) {
    this.format = format;
    this.rowCount = files.stream().mapToLong(DataFile::rowCount).sum();
    this.seekable = files.stream().allMatch(DataFile::isSeekable);
    if (target == null) {
      columns.addAll(files.getFirst().columns());
    } else {
      target
          .fields()
          .forEach(field -> columns.add(new FileColumn(field.name(), field.type(), null)));
    }
    List<String> names = FileColumn.namesOf(columns);
    for (DataFile file : files) {
      if (file.columns().isEmpty()) {
        throw FileErrors.bad(file.path(), "has no columns");
      }
      Member member =
          new Member(
              file,
              FileColumn.match(
                  file.path(), names, FileColumn.namesOf(file.columns()), target == null));
      for (int i = 0; i < columns.size(); i++) {
        columns.set(i, merge(columns.get(i), member.column(i), file.path(), target != null));
      }
      IntStream.range(0, file.splitCount()).forEach(index -> splits.add(new Split(member, index)));
    }
  }

  private static FileColumn merge(FileColumn known, FileColumn next, Path path, boolean declared) {
    if (known.problem() != null || next.problem() != null) {
      return known.problem() != null
          ? known
          : new FileColumn(known.name(), known.type(), next.problem());
    }
    SqlType type =
        declared
            ? (Coercion.canCast(next.type(), known.type()) ? known.type() : null)
            : Coercion.commonType(known.type(), next.type());
    return type != null
        ? new FileColumn(known.name(), type, null)
        : new FileColumn(
            known.name(),
            known.type(),
            new SqlException(
                ErrorCode.TYPE_MISMATCH,
                "column \"%s\" of file '%s' is %s, which does not go with %s"
                    .formatted(
                        FileErrors.printable(next.name()), path, next.type(), known.type())));
  }

  FileFormat format() {
    return format;
  }

  List<FileColumn> columns() {
    return columns;
  }

  List<Split> splits() {
    return splits;
  }

  long rowCount() {
    return rowCount;
  }

  boolean isSeekable() {
    return seekable;
  }

  boolean startsChunk(int split) {
    return splits.get(split).member().file().startsChunk(splits.get(split).index());
  }

  ZoneMap zoneMap(int split, int ordinal) {
    Member member = splits.get(split).member();
    if (columns.get(ordinal).problem() != null) {
      return ZoneMap.UNKNOWN;
    }
    ZoneMap own = member.file().zoneMap(splits.get(split).index(), member.positions()[ordinal]);
    // A cast may change the units in which the bounds are counted.
    return member.column(ordinal).type().equals(columns.get(ordinal).type())
        ? own
        : ZoneMap.unbounded(own.nullCount());
  }
}
