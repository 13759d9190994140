package dev.dovetail.sql.parse.ast;

/** One term of an ORDER BY, with the default place of NULLs filled in. */
public record OrderItem(ExprNode key, boolean descending, boolean nullsFirst) {}
