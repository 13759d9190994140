package dev.dovetail.sql.bind;

import dev.dovetail.core.plan.Plan;

/** A bound part of a FROM clause: its rows, and the names of their columns. */
record Relation(Plan plan, Scope scope) {}
