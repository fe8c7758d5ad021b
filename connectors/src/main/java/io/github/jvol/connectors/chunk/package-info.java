/**
 * The {@link io.github.jvol.connectors.chunk.ChunkEngine} cuts selections at chunk edges, runs
 * filters and caches, so that a connector only keeps whole encoded chunks.
 */
package io.github.jvol.connectors.chunk;
