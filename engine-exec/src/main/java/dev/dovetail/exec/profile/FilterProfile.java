package dev.dovetail.exec.profile;

import java.util.concurrent.atomic.LongAdder;

/**
 * A join filter as one scan applied it.
 *
 * @param sourceId the operator whose rows the keys came from
 * @param source those keys, such as {@code n_nationkey}
 * @param target the scan's side of the equality
 * @param kind how it was made and what it is, such as {@code runtime bitmap}
 */
public record FilterProfile(
    int sourceId,
    String source,
    String target,
    String kind,
    long bytes,
    LongAdder rowsIn,
    LongAdder rowsOut) {}
