package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.exec.joinfilter.KeyFilter;
import dev.dovetail.exec.profile.FilterProfile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join's key filter, as given to one scan.
 *
 * @param keys the scan's side of the key: its columns, or casts of them
 * @param expectedShare the share of rows expected to pass, which sets the first order of filters
 * @param nullKeys null unless the run is profiled
 */
public record JoinFilter(
    KeyFilter filter,
    List<Expr> keys,
    double expectedShare,
    FilterProfile profile,
    @Nullable DroppedNullKeys nullKeys) {}
