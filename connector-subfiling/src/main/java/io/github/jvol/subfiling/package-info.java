/**
 * The connector {@code subfiling}: finds, checks and stripes a set of subfiles, which it gives to
 * the native connector as its byte storage.
 */
package io.github.jvol.subfiling;
