package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.ast.StatementNode;

/** A statement that is valid syntax. It is immutable, and may be bound any number of times. */
public record ParsedStatement(
    StatementText source, StatementNode root, int parameterCount, Nesting nesting) {}
