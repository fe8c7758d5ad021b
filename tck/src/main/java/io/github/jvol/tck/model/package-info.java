/**
 * Naive models of selections, histories and decompositions. A trial draws seeded cases, compares a
 * connector with the model, and shrinks a case that fails.
 */
package io.github.jvol.tck.model;
