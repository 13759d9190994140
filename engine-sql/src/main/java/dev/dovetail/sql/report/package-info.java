/**
 * Shows why a query cost what it did: as one screen of text, and as a page for a browser. Depends
 * on sessions and on explain. Open {@link dev.dovetail.sql.report.ProfiledRun} first.
 */
@NullMarked
package dev.dovetail.sql.report;

import org.jspecify.annotations.NullMarked;
