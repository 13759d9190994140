package dev.dovetail.exec.joinfilter;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.exec.profile.FilterProfile;
import java.util.List;

/**
 * A join's key filter, as given to one scan.
 *
 * @param keys the scan's side of the key: its columns, or casts of them
 * @param expectedShare the share of rows expected to pass, which sets the first order of filters
 * @param countsNullKeys whether to count the rows dropped for a NULL key, as a profiled run does
 */
public record JoinFilter(
    KeyFilter filter,
    List<Expr> keys,
    double expectedShare,
    FilterProfile profile,
    boolean countsNullKeys) {}
