package dev.dovetail.exec.format;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.ZoneMap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files of one format under one list of columns. It matches each file's columns with that list, and
 * numbers the splits through all files.
 */
final class FileSet {
  /**
   * A file, and which of its columns supplies each of the set's. Added columns are numbered after
   * the stored ones.
   */
  record Member(DataFile file, List<AddedColumn> added, int[] positions) {
    /** Null if the file stores this column. */
    @Nullable AddedColumn addedColumn(int ordinal) {
      int index = positions[ordinal] - file.columns().size();
      return index < 0 ? null : added.get(index);
    }

    FileColumn column(int ordinal) {
      AddedColumn constant = addedColumn(ordinal);
      return constant != null ? constant.column() : file.columns().get(positions[ordinal]);
    }
  }

  /** A split of the set, as its file numbers it. */
  record Split(Member member, int index) {}

  /** Finding a column's dictionary costs a small read for each split. */
  private static final int MOST_SPLITS_FOR_DICTIONARY = 2048;

  private final FileFormat format;
  private final MemoryPool pool;
  private final List<Member> members = new ArrayList<>();
  private final Map<Integer, Optional<TextDictionary>> dictionaries = new ConcurrentHashMap<>();
  private final List<FileColumn> columns = new ArrayList<>();
  private final List<Split> splits = new ArrayList<>();
  private final Guesses guesses;
  private final long rowCount;
  private final boolean seekable;

  /**
   * @param added for each file, the columns that it gains
   * @param target the table that the rows are for, or null to take the columns from the files
   */
  FileSet(
      FileFormat format,
      List<DataFile> files,
      List<List<AddedColumn>> added,
      @Nullable TableSchema target,
      MemoryPool pool) {
    this.pool = pool;
    this.format = format;
    this.guesses = new Guesses(files);
    this.rowCount = files.stream().mapToLong(DataFile::rowCount).sum();
    this.seekable = files.stream().allMatch(DataFile::isSeekable);
    if (target == null) {
      columns.addAll(allColumns(files.getFirst(), added.getFirst()));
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
      List<AddedColumn> own = added.get(members.size());
      List<String> present = FileColumn.namesOf(allColumns(file, own));
      Member member =
          new Member(file, own, FileColumn.match(file.path(), names, present, target == null));
      members.add(member);
      for (int i = 0; i < columns.size(); i++) {
        columns.set(i, merge(columns.get(i), member.column(i), file.path(), target != null));
      }
      IntStream.range(0, file.splitCount()).forEach(index -> splits.add(new Split(member, index)));
    }
  }

  private static List<FileColumn> allColumns(DataFile file, List<AddedColumn> added) {
    return Stream.concat(file.columns().stream(), added.stream().map(AddedColumn::column)).toList();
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

  long maxRowCount() {
    return members.stream()
        .map(Member::file)
        .mapToLong(file -> file.guess() instanceof Guess guess ? guess.maxRows() : file.rowCount())
        .sum();
  }

  Guesses guesses() {
    return guesses;
  }

  boolean isSurelyText(int ordinal) {
    return columns.get(ordinal).type().isText()
        && members.stream()
            .noneMatch(member -> member.file().mayProveNotText(member.positions()[ordinal]));
  }

  boolean isSeekable() {
    return seekable;
  }

  boolean startsChunk(int split) {
    return splits.get(split).member().file().startsChunk(splits.get(split).index());
  }

  /** Null unless the column is text, and the files tell cheaply that it has few values. */
  @Nullable TextDictionary dictionary(int ordinal) {
    FileColumn column = columns.get(ordinal);
    return column.type().isText() && column.problem() == null
        ? dictionaries
            .computeIfAbsent(ordinal, _ -> Optional.ofNullable(findDictionary(ordinal)))
            .orElse(null)
        : null;
  }

  private @Nullable TextDictionary findDictionary(int ordinal) {
    List<List<String>> texts = new ArrayList<>();
    for (Member member : members) {
      List<List<String>> own =
          member.column(ordinal).type().isText() ? textsOf(member, ordinal) : null;
      if (own == null) {
        return null;
      }
      texts.addAll(own);
    }
    return TextDictionary.of(texts);
  }

  private @Nullable List<List<String>> textsOf(Member member, int ordinal) {
    DataFile file = member.file();
    AddedColumn added = member.addedColumn(ordinal);
    if (added != null) {
      return Collections.nCopies(
          file.splitCount(), added.value() instanceof String text ? List.of(text) : List.of());
    }
    if (splits.size() > MOST_SPLITS_FOR_DICTIONARY) {
      return null;
    }
    try (MemoryAccount memory = pool.open("reading " + file.path())) {
      return FileErrors.<Optional<List<List<String>>>>reading(
              file.path(),
              format,
              () -> Optional.ofNullable(file.textsBySplit(member.positions()[ordinal], memory)))
          .orElse(null);
    } catch (SqlException e) {
      // The query may never read what failed here. If it does, the scan reports it.
      return null;
    }
  }

  /** The bounds on a column's values in a split, or on its codes if it has a dictionary. */
  ZoneMap zoneMap(int split, int ordinal) {
    ZoneMap ofValues = zoneMapOfValues(split, ordinal);
    TextDictionary dictionary = dictionary(ordinal);
    return dictionary == null ? ofValues : dictionary.zoneMap(split, ofValues.nullCount());
  }

  ZoneMap zoneMapOfValues(int split, int ordinal) {
    Member member = splits.get(split).member();
    if (columns.get(ordinal).problem() != null) {
      return ZoneMap.UNKNOWN;
    }
    AddedColumn added = member.addedColumn(ordinal);
    ZoneMap own =
        added != null
            ? added.zoneMap()
            : member.file().zoneMap(splits.get(split).index(), member.positions()[ordinal]);
    // A cast may change the units in which the bounds are counted.
    return member.column(ordinal).type().equals(columns.get(ordinal).type())
        ? own
        : ZoneMap.unbounded(own.nullCount());
  }
}
