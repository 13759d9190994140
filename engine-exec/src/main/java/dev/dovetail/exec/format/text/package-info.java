/**
 * What CSV and JSON share: a text file as unpacked UTF-8, and splits of it that any thread can read
 * again. Depends on what all formats share. Start at {@link TextInput}.
 */
@NullMarked
package dev.dovetail.exec.format.text;

import org.jspecify.annotations.NullMarked;
