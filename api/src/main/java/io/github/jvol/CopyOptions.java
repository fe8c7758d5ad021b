package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a copy stores its datasets. Each method returns a changed copy.
 *
 * <p>By default a copy keeps types, shapes, layouts, chunks, filters, fill values, links,
 * attributes and creation order. References point at the copies; one that leads out of what is
 * copied to another file becomes null. Virtual and externally stored data become ordinary data, and
 * a filter that can only be read is left out, unless it {@linkplain
 * io.github.jvol.spi.Filter#survivesCopy asks to stay}. Chunks under a filter that is not installed
 * are copied as they are.
 */
public final class CopyOptions {
  private static final CopyOptions DEFAULTS = new CopyOptions(null, null, Progress.NONE);

  private final @Nullable Shape chunk;
  private final @Nullable List<FilterSpec> filters;
  private final Progress progress;

  private CopyOptions(
      @Nullable Shape chunk, @Nullable List<FilterSpec> filters, Progress progress) {
    this.chunk = chunk;
    this.filters = filters;
    this.progress = progress;
  }

  /** Returns the options that change nothing. */
  public static CopyOptions defaults() {
    return DEFAULTS;
  }

  /** Gives this chunk shape to the datasets of its rank, cut to their maximum extent. */
  public CopyOptions chunks(long... dims) {
    Shape shape = Shape.of(dims);
    if (dims.length == 0 || shape.count() == 0) {
      throw new InvalidException("a chunk has positive dimensions, not " + Arrays.toString(dims));
    }
    return new CopyOptions(shape, filters, progress);
  }

  /**
   * Gives this pipeline to every dataset that has dimensions, in place of its own. An empty one
   * removes all filters. {@link Plugins#filters} finds filters by name.
   */
  public CopyOptions filters(List<FilterSpec> pipeline) {
    return new CopyOptions(chunk, List.copyOf(pipeline), progress);
  }

  /** Reports the copy's progress. */
  public CopyOptions progress(Progress listener) {
    return new CopyOptions(chunk, filters, listener);
  }

  @Nullable Shape chunk() {
    return chunk;
  }

  @Nullable List<FilterSpec> filters() {
    return filters;
  }

  Progress progress() {
    return progress;
  }
}
