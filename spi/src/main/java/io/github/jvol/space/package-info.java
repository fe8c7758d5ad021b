/**
 * Shapes and selections. A {@link io.github.jvol.space.Selection} applied to a shape is a {@link
 * io.github.jvol.space.Region}, which is walked as runs or cut at chunk edges.
 */
package io.github.jvol.space;
