package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.ast.FromNode;

/** A clause that follows a source of rows and makes another of it, as TABLESAMPLE and PIVOT do. */
interface SourceSuffix {
  FromNode applyTo(FromNode source);
}
