/**
 * Stored elements (specification IV.B) that point elsewhere: variable-length values, references and
 * their selections (appendix D).
 */
package io.github.jvol.h5.element;
