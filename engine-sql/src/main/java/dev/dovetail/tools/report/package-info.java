/**
 * Shows why a query cost what it did: as one screen of text, and as a page for a browser. Depends
 * on sessions and on explain. Open {@link dev.dovetail.tools.report.ProfiledRun} first.
 */
@NullMarked
package dev.dovetail.tools.report;

import org.jspecify.annotations.NullMarked;
