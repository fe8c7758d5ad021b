/**
 * Numbers and strings between a datatype's bytes and the caller's arrays or buffers, with the fast
 * loops for ordinary types.
 */
package io.github.jvol.convert;
