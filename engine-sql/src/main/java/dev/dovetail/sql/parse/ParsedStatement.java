package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.List;

/**
 * A statement that is valid syntax. It is immutable, and may be bound any number of times.
 *
 * @param schemas the names that qualify its tables
 */
public record ParsedStatement(
    StatementText source,
    StatementNode root,
    int parameterCount,
    Nesting nesting,
    List<Identifier> schemas) {}
