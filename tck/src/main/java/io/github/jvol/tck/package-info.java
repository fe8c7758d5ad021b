/**
 * The compatibility kit's entries: {@link io.github.jvol.tck.CompatibilityKit} for JUnit, and
 * {@link io.github.jvol.tck.KitRun} with {@link io.github.jvol.tck.Reports} for programs. A {@link
 * io.github.jvol.tck.Subject} says what either is run on.
 */
package io.github.jvol.tck;
