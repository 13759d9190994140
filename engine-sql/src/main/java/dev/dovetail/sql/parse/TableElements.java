package dev.dovetail.sql.parse;

import dev.dovetail.core.catalog.ColumnDefault.Identity;
import dev.dovetail.core.catalog.Constraint.Key.Kind;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.sql.parse.ast.Alteration;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.SequenceOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the columns and constraints of CREATE TABLE and ALTER TABLE ADD. None of their words is
 * reserved: {@code check INTEGER} is a column, and {@code CHECK (...)} a constraint.
 */
final class TableElements {
  private static final Map<String, SqlType> SERIALS =
      Map.of(
          "SMALLSERIAL",
          SqlType.SMALLINT,
          "SERIAL2",
          SqlType.SMALLINT,
          "SERIAL",
          SqlType.INTEGER,
          "SERIAL4",
          SqlType.INTEGER,
          "BIGSERIAL",
          SqlType.BIGINT,
          "SERIAL8",
          SqlType.BIGINT);

  /** The words that start a property of a column. */
  private static final Set<String> PROPERTIES =
      Keywords.words(
          "NOT NULL DEFAULT PRIMARY UNIQUE CHECK REFERENCES FOREIGN CONSTRAINT GENERATED IDENTITY COLLATE AUTOINCREMENT AUTO_INCREMENT");

  private final QueryParser queries;
  private final Cursor in;

  /** The cursor's range is one element. */
  TableElements(QueryParser queries, Cursor in) {
    this.queries = queries;
    this.in = in;
  }

  /** {@code validate} is false if SQL Server's WITH NOCHECK came before. */
  Alteration element(boolean validate) {
    if (isIndex(in.copy())) {
      throw in.unsupported(
          "an index among a table's columns", "use UNIQUE (columns), or CREATE INDEX");
    }
    if (in.sees("LIKE")) {
      throw in.unsupported(
          "CREATE TABLE with LIKE", "write AS SELECT * FROM the other table LIMIT 0");
    }
    Alteration element =
        startsConstraint(in.copy()) ? constraint(constraintName(), null, validate) : column(false);
    in.expectEnd();
    return element;
  }

  /** MySQL's {@code KEY name (column)}, but not the column {@code key VARCHAR(MAX)}. */
  private static boolean isIndex(Cursor ahead) {
    ahead.accept("UNIQUE");
    return ahead.acceptAny("KEY", "INDEX")
        && ahead.peek(1).is("(")
        && ahead.peek(2).isWordOrName()
        && !ahead.peek(2).is("MAX");
  }

  private static boolean startsConstraint(Cursor ahead) {
    return (ahead.sees("CONSTRAINT")
            && PROPERTIES.contains(ahead.peek(2).key())
            && !ahead.peek(2).is("NOT"))
        || ahead.sees("PRIMARY", "KEY")
        || ahead.sees("FOREIGN", "KEY")
        || ahead.sees("CHECK", "(")
        || ahead.sees("DEFAULT")
        || (ahead.accept("UNIQUE")
            && (ahead.sees("(") || ahead.acceptAny("CLUSTERED", "NONCLUSTERED", "NULLS")));
  }

  Alteration column(boolean ifNotExists) {
    Identifier name = in.name();
    List<Alteration> properties = new ArrayList<>();
    SqlType type = SERIALS.get(in.peek().key());
    boolean isBareNumeric = false;
    int secondDigits = TimeOfDay.SECOND_DIGITS;
    if (type != null) {
      in.take();
      properties.add(new Alteration.AddSequence(name, Identity.NONE, SequenceOptions.NONE));
    } else if (in.peek().text().equalsIgnoreCase("bit")
        && !in.peek(1).is("(")
        && !in.peek(1).is("VARYING")) {
      in.take();
      type = SqlType.BOOLEAN;
    } else if (!in.atEnd() && !PROPERTIES.contains(in.peek().key())) {
      TypeNames.Target declared = TypeNames.readTarget(in);
      type = declared.type();
      isBareNumeric = declared.isBareNumeric();
      secondDigits = declared.secondDigits();
      // The number in INT(11) is only a width for display.
      if (type.isInteger()
          && in.sees("(")
          && in.peek(1).kind() == Lexeme.Kind.NUMBER
          && in.peek(2).is(")")) {
        in.group();
      }
      if (type.isInteger() && in.accept("UNSIGNED")) {
        type = type.equals(SqlType.SMALLINT) ? SqlType.INTEGER : SqlType.BIGINT;
      }
    }
    while (!in.atEnd()) {
      Identifier constraint = constraintName();
      if (!in.accept("NULL") && !acceptPlainCollation()) {
        properties.add(property(constraint, name));
      }
    }
    if (properties.stream().filter(Alteration.SetDefault.class::isInstance).count() > 1) {
      throw in.error(ErrorCode.SYNTAX, "the column \"" + name.text() + "\" has two defaults");
    }
    return new Alteration.AddColumn(
        name, type, isBareNumeric, secondDigits, ifNotExists, properties);
  }

  /** Skips a COLLATE that asks for what every column does anyway. */
  private boolean acceptPlainCollation() {
    int name = in.peek(2).is(".") ? 3 : 1;
    if (!in.sees("COLLATE") || !in.peek(name).text().matches("(?i)default|c|posix|binary")) {
      return false;
    }
    for (int i = 0; i <= name; i++) {
      in.take();
    }
    return true;
  }

  private @Nullable Identifier constraintName() {
    return in.accept("CONSTRAINT") ? in.name() : null;
  }

  private Alteration property(@Nullable Identifier constraint, Identifier column) {
    if (in.accept("NOT", "NULL")) {
      return new Alteration.SetNotNull(column, true);
    }
    if (in.acceptAny("AUTOINCREMENT", "AUTO_INCREMENT", "IDENTITY")) {
      return new Alteration.AddSequence(
          column, Identity.AUTOINCREMENT, SequenceParser.optional(in));
    }
    if (in.sees("AS", "(") || in.sees("GENERATED", "ALWAYS", "AS", "(")) {
      throw in.unsupported("a computed column", "a view can compute it");
    }
    return in.sees("GENERATED") ? identity(column) : constraint(constraint, column, true);
  }

  Alteration identity(Identifier column) {
    in.expect("GENERATED");
    boolean always = in.accept("ALWAYS");
    if (!always) {
      in.expect("BY", "DEFAULT");
    }
    in.expect("AS", "IDENTITY");
    return new Alteration.AddSequence(
        column, always ? Identity.ALWAYS : Identity.BY_DEFAULT, SequenceParser.optional(in));
  }

  /** A constraint of the table, or of a column if one is given. */
  private Alteration constraint(
      @Nullable Identifier name, @Nullable Identifier column, boolean validate) {
    int at = in.offset();
    if (in.accept("PRIMARY", "KEY")) {
      return key(name, Kind.PRIMARY, column, at);
    }
    if (in.accept("UNIQUE")) {
      return key(name, Kind.UNIQUE, column, at);
    }
    if (in.accept("CHECK")) {
      return new Alteration.AddCheck(
          name, queries.written(in.group()), !in.accept("NOT", "VALID") && validate);
    }
    if (in.accept("DEFAULT")) {
      Alteration.Written value = queries.written(untilDefaultEnds(in));
      if (column == null) {
        in.expect("FOR");
      }
      return new Alteration.SetDefault(column == null ? in.name() : column, value);
    }
    if (in.accept("FOREIGN", "KEY") || in.sees("REFERENCES")) {
      // DB2 and MySQL put the constraint's name here.
      Identifier named = column == null && in.seesName() ? in.name() : name;
      return foreignKey(
          named, column == null ? in.group().wholeList(Cursor::name) : List.of(column));
    }
    throw in.unexpected();
  }

  private static Cursor untilDefaultEnds(Cursor in) {
    int first = in.index();
    return in.until(rest ->
        rest.index() > first && (PROPERTIES.contains(rest.peek().key()) || rest.sees("FOR")));
  }

  /** Reads all that remains, and gives it parentheses if CREATE TABLE would need them around it. */
  Alteration.Written wholeDefault() {
    Cursor ahead = in.copy();
    untilDefaultEnds(ahead);
    Alteration.Written value = queries.written(in);
    return ahead.atEnd() ? value : new Alteration.Written(value.node(), "(" + value.sql() + ")");
  }

  private Alteration key(
      @Nullable Identifier name, Kind kind, @Nullable Identifier column, int at) {
    in.acceptAny("CLUSTERED", "NONCLUSTERED", "ASC", "DESC");
    nullsDistinct(in);
    List<Identifier> columns =
        column == null ? in.group().wholeList(TableElements::keyColumn) : List.of(column);
    skipStorageOptions(in);
    in.accept("NOT", "DEFERRABLE");
    in.refuse("DEFERRABLE");
    return new Alteration.AddKey(name, kind, columns, at);
  }

  private static Identifier keyColumn(Cursor in) {
    Identifier name = in.name();
    in.acceptAny("ASC", "DESC");
    // SQLite allows this on a key that it numbers anyway.
    in.accept("AUTOINCREMENT");
    return name;
  }

  static void nullsDistinct(Cursor in) {
    in.refuse("NULLS", "NOT", "DISTINCT");
    in.accept("NULLS", "DISTINCT");
  }

  /** Skips what tells other systems how to lay a table or an index out on disk. */
  static void skipStorageOptions(Cursor in) {
    while (true) {
      if (in.sees("WITH", "(") || in.sees("INCLUDE", "(")) {
        in.take();
        in.group();
      } else if ((in.sees("ON") && !in.peek(1).is("CONFLICT") && !in.peek(1).is("COMMIT"))
          || in.sees("TEXTIMAGE_ON")
          || in.sees("TABLESPACE")) {
        in.take();
        in.name();
      } else {
        return;
      }
    }
  }

  private Alteration foreignKey(@Nullable Identifier name, List<Identifier> columns) {
    in.expect("REFERENCES");
    Identifier target = in.tableName();
    List<Identifier> targetColumns = in.optionalNames();
    List<String> options = new ArrayList<>();
    for (String option = referenceOption(); option != null; option = referenceOption()) {
      options.add(option);
    }
    in.accept("NOT", "VALID");
    return new Alteration.AddForeignKey(
        name, columns, target, targetColumns, String.join(" ", options));
  }

  private @Nullable String referenceOption() {
    if (!in.sees("ON", "DELETE") && !in.sees("ON", "UPDATE")) {
      return phrase(
          "MATCH FULL",
          "MATCH SIMPLE",
          "DEFERRABLE",
          "NOT DEFERRABLE",
          "INITIALLY DEFERRED",
          "INITIALLY IMMEDIATE");
    }
    String event = in.take().key() + " " + in.take().key();
    String action = phrase("NO ACTION", "RESTRICT", "CASCADE", "SET NULL", "SET DEFAULT");
    if (action == null) {
      throw in.expected("NO ACTION, RESTRICT, CASCADE, SET NULL or SET DEFAULT");
    }
    return event + " " + action;
  }

  /** Skips and returns the first of the phrases that comes next. */
  private @Nullable String phrase(String... phrases) {
    return Arrays.stream(phrases)
        .filter(words -> in.accept(words.split(" ")))
        .findFirst()
        .orElse(null);
  }
}
