package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.DATE;
import static dev.dovetail.core.type.SqlType.DOUBLE;
import static dev.dovetail.core.type.SqlType.INTERVAL;
import static dev.dovetail.core.type.SqlType.TIME;
import static dev.dovetail.core.type.SqlType.TIMESTAMP;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that write values as text by a template, and read them back. */
final class FormatFunctions {
  private static final double COST = 100;

  private FormatFunctions() {}

  static void define(Library library) {
    for (SqlType type : List.of(TIMESTAMP, INTERVAL)) {
      byTemplate(
          library.function("to_char").takes(type, VARCHAR).returns(VARCHAR).mayGiveNull(),
          DateTemplate::of,
          (template, row) -> template.text().isEmpty() ? null : template.format(row.value(0)));
    }
    library
        .function("to_char")
        .takes(TIME, VARCHAR)
        .means(arguments ->
            library.call("to_char", Cast.to(arguments.getFirst(), INTERVAL), arguments.getLast()));
    byTemplate(
        library
            .function("to_char")
            .takes(
                "number, VARCHAR",
                arguments ->
                    List.of(
                        arguments.isEmpty() || !arguments.getFirst().type().isExact()
                            ? DOUBLE
                            : arguments.getFirst().type(),
                        VARCHAR))
            .returns(VARCHAR),
        NumberTemplate::new,
        (template, row) -> template.format((Number) row.value(0)));
    byTemplate(
        library.function("to_date").takes(VARCHAR, VARCHAR).returns(DATE),
        DateTemplate::of,
        (template, row) -> DateTemplateReader.read(row.text(0), template).toLocalDate());
    library
        .function("try_strptime")
        .takes(VARCHAR, VARCHAR)
        .returns(TIMESTAMP)
        .mayFail()
        .mayGiveNull()
        .rows(row -> TimeParser.tryParse(row.text(0), row.text(1)));
    filling(library.function("format"), Placeholders::format);
    filling(library.function("printf"), Placeholders::printf);
    library
        .function("quote_literal")
        .takes(VARCHAR)
        .rows(row -> Placeholders.quoteLiteral(row.text(0)));
    library.function("quote_ident").takes(VARCHAR).rows(row -> Placeholders.quoteName(row.text(0)));
  }

  /** Defines the overload that reads text, in the topic of the one that takes seconds. */
  static void defineToTimestamp(Library library) {
    byTemplate(
        library.function("to_timestamp").takes(VARCHAR, VARCHAR).returns(TIMESTAMP),
        DateTemplate::of,
        (template, row) -> DateTemplateReader.read(row.text(0), template));
  }

  /** The second argument is a template, which each thread compiles again only when it changes. */
  private static <T> void byTemplate(
      Definition definition,
      Function<String, T> compiler,
      BiFunction<T, RowKernel.Row, @Nullable Object> body) {
    definition
        .mayFail()
        .cost(COST)
        .rowsWithState(() -> {
          Map<String, T> latest = new HashMap<>();
          return row -> {
            if (!latest.containsKey(row.text(1))) {
              latest.clear();
            }
            return body.apply(latest.computeIfAbsent(row.text(1), compiler), row);
          };
        });
  }

  private static void filling(
      Definition definition, Function<Placeholders, @Nullable String> filler) {
    definition
        .takes(
            "VARCHAR, any, ...",
            arguments ->
                Stream.concat(Stream.of(VARCHAR), arguments.stream().skip(1).map(Expr::type))
                    .toList())
        .seesNulls()
        .mayFail()
        .cost(COST)
        .compiled(site -> {
          List<SqlType> types = site.arguments().stream().map(CompiledExpr::type).toList();
          return CompiledExpr.nullAware(
              ColumnShape.of(VARCHAR),
              false,
              site.arguments(),
              context ->
                  new RowKernel(
                      context,
                      site.arguments(),
                      VARCHAR,
                      row -> filler.apply(new Placeholders(row, types))));
        });
  }
}
