/**
 * The command lines of the module {@code concat}, which does their work: {@code concat}, {@code
 * add-key}, {@code check-key} and {@code sort-files}.
 */
package io.github.jvol.tools.join;
