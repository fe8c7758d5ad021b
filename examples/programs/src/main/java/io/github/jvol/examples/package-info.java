/** Whole programs that use jvol as an application would. Tests run each of them. */
package io.github.jvol.examples;
