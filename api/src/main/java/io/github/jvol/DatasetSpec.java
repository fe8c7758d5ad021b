package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Filters;
import io.github.jvol.type.Datatype;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a new dataset is to be. Each method returns a changed copy. The layout is contiguous unless
 * something needs chunks, and chunks of about 1 MiB are chosen when none are given.
 */
public final class DatasetSpec {
  /** The most bytes in a compact dataset. */
  public static final int MAX_COMPACT_BYTES = 65_000;

  /** The most bytes in a chunk of a new dataset. */
  public static final int MAX_CHUNK_BYTES = 1 << 30;

  private static final long CHUNK_BYTES = 1 << 20;

  /** Smaller, since the last chunk of a growing dataset is written again and again. */
  private static final long GROWING_CHUNK_BYTES = 256 << 10;

  private final Datatype type;
  private Shape shape;
  private @Nullable NamedType namedType;
  private @Nullable Layout layout;
  private @Nullable Shape chunk;
  private List<FilterChoice> filters = List.of();
  private @Nullable Memory fill;
  private List<VirtualMapping> mappings = List.of();

  private DatasetSpec(Datatype type, Shape shape) {
    this.type = type;
    this.shape = shape;
  }

  /** Starts with a type and dimensions; none make a scalar. */
  public static DatasetSpec of(Datatype type, long... dims) {
    return of(type, Shape.of(dims));
  }

  /** Starts with a type and a shape. */
  public static DatasetSpec of(Datatype type, Shape shape) {
    return new DatasetSpec(type, shape);
  }

  /** Starts with the type that {@link JavaTypes#of} gives for a class, such as a record. */
  public static DatasetSpec of(Class<?> type, long... dims) {
    return of(JavaTypes.of(type), dims);
  }

  /** Starts with a named type of the same file. */
  public static DatasetSpec of(NamedType type, long... dims) {
    return of(type.type(), dims).with(spec -> spec.namedType = type);
  }

  private DatasetSpec with(Consumer<DatasetSpec> change) {
    DatasetSpec copy = new DatasetSpec(type, shape);
    copy.namedType = namedType;
    copy.layout = layout;
    copy.chunk = chunk;
    copy.filters = filters;
    copy.fill = fill;
    copy.mappings = mappings;
    change.accept(copy);
    return copy;
  }

  /** Lets those dimensions grow without bound. */
  public DatasetSpec unlimited(int... axes) {
    long[] max = shape.maxDims();
    for (int axis : axes) {
      if (axis < 0 || axis >= max.length) {
        throw new InvalidException("the shape " + shape + " has no dimension " + axis);
      }
      max[axis] = Shape.UNLIMITED;
    }
    return maxDims(max);
  }

  /** Sets how far each dimension can grow: a size, or {@link Shape#UNLIMITED}. */
  public DatasetSpec maxDims(long... max) {
    return with(
        spec ->
            spec.shape = shape.isNull() && max.length == 0 ? shape : Shape.of(shape.dims(), max));
  }

  /** Stores the elements in chunks of that shape, or with no dimensions of one that is chosen. */
  public DatasetSpec chunks(long... dims) {
    return with(
        spec -> {
          spec.layout = Layout.CHUNKED;
          spec.chunk = dims.length == 0 ? null : Shape.of(dims);
        });
  }

  /** Stores the elements in one block. */
  public DatasetSpec contiguous() {
    return with(spec -> spec.layout = Layout.CONTIGUOUS);
  }

  /** Stores the elements with the dataset's metadata; for at most {@link #MAX_COMPACT_BYTES}. */
  public DatasetSpec compact() {
    return with(spec -> spec.layout = Layout.COMPACT);
  }

  /**
   * Takes the elements from other datasets, which need not exist yet. Where mappings overlap the
   * later one counts, and what none supplies reads as the fill value.
   */
  public DatasetSpec virtual(List<VirtualMapping> all) {
    return with(
        spec -> {
          spec.layout = Layout.VIRTUAL;
          spec.mappings = List.copyOf(all);
        });
  }

  /** See {@link #virtual(List)}. */
  public DatasetSpec virtual(VirtualMapping... all) {
    return virtual(List.of(all));
  }

  /** Adds the shuffle filter, which helps a compressor that follows it. */
  public DatasetSpec shuffle() {
    return filter("shuffle");
  }

  /** Adds gzip's compression, at a level from 0 to 9. */
  public DatasetSpec deflate(int level) {
    return filter("deflate", level);
  }

  /** Adds a checksum to each chunk. */
  public DatasetSpec fletcher32() {
    return filter("fletcher32");
  }

  /** Adds an installed filter by its name. Filters run in the order in which they are added. */
  public DatasetSpec filter(String name) {
    return filter(new FilterChoice.Named(name, OptionalInt.empty()));
  }

  /** Adds an installed filter by its name, at a level. */
  public DatasetSpec filter(String name, int level) {
    return filter(new FilterChoice.Named(name, OptionalInt.of(level)));
  }

  /**
   * Adds a filter by its number, with HDF5's own parameters. If the filter is not installed or can
   * only be read, give the parameters as they are stored, and the values by {@link
   * Dataset#writeChunk}.
   */
  public DatasetSpec filter(FilterSpec step) {
    return filter(new FilterChoice.Numbered(step));
  }

  private DatasetSpec filter(FilterChoice step) {
    return with(spec -> spec.filters = Stream.concat(filters.stream(), Stream.of(step)).toList());
  }

  /** Sets what unwritten elements read as: a number, text, record or other value of the type. */
  public DatasetSpec fill(Object value) {
    return with(
        spec -> spec.fill = value instanceof Memory memory ? memory : Memory.of(List.of(value)));
  }

  /** Returns all that was chosen, in words. */
  String describe(Filters installed) {
    String text = shape + " " + type;
    text += layout == null ? "" : ", " + layout;
    text += chunk == null ? "" : " " + chunk;
    text += mappings.isEmpty() ? "" : " " + mappings;
    for (FilterChoice step : filters) {
      FilterSpec spec = step.spec(installed);
      text += ", filter " + spec.id() + " " + spec.parameters();
    }
    if (fill != null) {
      Elements value = Elements.allocate(type, 1);
      fill.source(type, 1).get(0, value, 0, 1, 1);
      text += ", fill 0x" + HexFormat.of().formatHex(value.toBytes());
    }
    return text;
  }

  /** Checks everything against the group's file, and leaves nothing open. */
  DatasetInfo resolve(Handle group) {
    Scope scope = group.scope;
    scope.require(type, shape);
    checkSize(type, shape);
    boolean virtual = layout == Layout.VIRTUAL;
    if (virtual ? !filters.isEmpty() || chunk != null : !mappings.isEmpty()) {
      throw new InvalidException("a virtual dataset has no chunks, filters or storage of its own");
    } else if (virtual) {
      scope.require(Capability.VIRTUAL_DATASETS);
    }
    boolean needsChunks = !virtual && (shape.canGrow() || !filters.isEmpty());
    Layout chosen = layout != null ? layout : needsChunks ? Layout.CHUNKED : Layout.CONTIGUOUS;
    if (needsChunks && chosen != Layout.CHUNKED) {
      throw new InvalidException("a " + chosen + " dataset cannot grow or have filters");
    }
    if (chosen == Layout.COMPACT && shape.count() * type.size() > MAX_COMPACT_BYTES) {
      throw new InvalidException(
          "a compact dataset holds "
              + MAX_COMPACT_BYTES
              + " bytes, not "
              + shape.count() * type.size());
    }
    Shape tile = null;
    List<FilterSpec> steps = List.of();
    if (chosen == Layout.CHUNKED) {
      tile = checkedChunk(type, shape, chunk != null ? chunk : chooseChunk(type, shape));
      steps = FilterChoice.configure(scope, filters, type, tile);
    }
    Elements value = null;
    if (fill != null) {
      value = Elements.allocate(type, 1);
      fill.source(type, 1).get(0, value, 0, 1, 1);
    }
    return new DatasetInfo(
        type, shape, chosen, tile, steps, value, namedType == null ? null : group.adopt(namedType));
  }

  List<VirtualMapping> checkedMappings() {
    return VirtualMappings.checked(mappings, shape);
  }

  static void checkSize(Datatype type, Shape shape) {
    if (!shape.isCountable() || shape.count() > Long.MAX_VALUE / type.size()) {
      throw new InvalidException(
          "a dataset of " + shape + " " + type + " would take 2^63 bytes or more");
    }
  }

  static Shape checkedChunk(Datatype type, Shape shape, Shape chunk) {
    if (shape.rank() == 0) {
      throw new InvalidException("a " + shape + " dataset cannot have chunks or filters");
    }
    if (!chunk.isCountable() || chunk.count() > MAX_CHUNK_BYTES / type.size()) {
      throw new InvalidException("a chunk holds at most 1 GiB, not " + chunk + " " + type);
    }
    return chunk;
  }

  /** Fills in each filter's parameters for a new dataset, whose values are to be encoded. */
  static List<FilterSpec> configure(
      Scope scope, List<FilterSpec> steps, Datatype type, Shape chunk) {
    List<FilterSpec> configured =
        FilterChoice.configure(
            scope, steps.stream().map(FilterChoice.Numbered::new).toList(), type, chunk);
    Filters installed = scope.file.target().request().filters();
    configured.forEach(step -> FilterChoice.checkEncoder(installed, step));
    return configured;
  }

  /**
   * Halves the longest side until the chunk is small enough, the first of equal ones first, so that
   * slices along any dimension touch few chunks. A dimension that can grow is taken to be long, but
   * gives way first: appending then fills chunks one after another.
   */
  static Shape chooseChunk(Datatype type, Shape shape) {
    long[] dims = new long[shape.rank()];
    boolean[] open = new boolean[dims.length];
    for (int d = 0; d < dims.length; d++) {
      open[d] = shape.maxDim(d) != shape.dim(d);
      dims[d] =
          Math.max(
              1,
              shape.maxDim(d) == Shape.UNLIMITED ? Math.max(shape.dim(d), 4096) : shape.maxDim(d));
    }
    long target = Math.max(1, (shape.canGrow() ? GROWING_CHUNK_BYTES : CHUNK_BYTES) / type.size());
    while (Arrays.stream(dims).asDoubleStream().reduce(1, (a, b) -> a * b) > target) {
      int longest = 0;
      double most = 0;
      for (int d = 0; d < dims.length; d++) {
        double weight = dims[d] == 1 ? 0 : dims[d] * (open[d] ? 1024.0 : 1);
        if (weight > most) {
          most = weight;
          longest = d;
        }
      }
      dims[longest] -= dims[longest] / 2;
    }
    return Shape.of(dims);
  }
}
