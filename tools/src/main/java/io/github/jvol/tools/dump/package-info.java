/** The command {@code dump}, and its arrangements of values as text, JSON and CSV. */
package io.github.jvol.tools.dump;
