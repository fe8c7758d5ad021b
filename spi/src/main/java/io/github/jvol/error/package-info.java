/**
 * One unchecked exception for each kind of failure, under {@link
 * io.github.jvol.error.JvolException}. Connectors throw them, and applications catch them.
 */
package io.github.jvol.error;
