package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Name;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Reference;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.type.Datatype;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An array in a file, which may be larger than the heap. {@link Values} has the ways to read it.
 *
 * <p>A write takes flat values in the selection's order, or nested arrays of its shape. It checks
 * them all before it stores any, so one that does not fit the type changes nothing.
 */
public final class Dataset extends Values implements Node {
  final Handle handle;

  private volatile @Nullable DatasetInfo frozen;

  Dataset(Handle handle) {
    this.handle = handle;
  }

  DatasetInfo info() {
    DatasetInfo known = frozen;
    if (known == null) {
      known = handle.read(view -> view.dataset(handle.token));
      frozen = handle.scope.isFrozen() ? known : null;
      if (known.layout() == Layout.VIRTUAL) {
        handle.scope.mayGrow = true;
      }
    }
    return known;
  }

  private DatasetInfo checkedInfo() {
    DatasetInfo known = frozen;
    if (known == null) {
      return info();
    }
    handle.read(view -> true);
    return known;
  }

  @Override
  public Datatype type() {
    return checkedInfo().type();
  }

  @Override
  public Shape shape() {
    return checkedInfo().shape();
  }

  /** Returns how the elements are stored. */
  public Layout layout() {
    return checkedInfo().layout();
  }

  /** Returns the shape of a chunk, if the layout is chunked. */
  public Optional<Shape> chunk() {
    return Optional.ofNullable(checkedInfo().chunk());
  }

  @Override
  @Nullable Shape chunkShape() {
    return info().chunk();
  }

  /** Returns a virtual dataset's mappings in their order, and for any other none. */
  public List<VirtualMapping> mappings() {
    return handle.read(
        view -> {
          if (info().layout() != Layout.VIRTUAL) {
            return List.of();
          }
          handle.scope.require(Capability.VIRTUAL_DATASETS);
          return List.copyOf(view.mappings(handle.token));
        });
  }

  /**
   * Names the sources that are missing now, and whose elements inside a virtual dataset's extent
   * therefore read as the fill value. The names are for people to read.
   */
  public List<String> missingSources() {
    return handle.read(
        view ->
            info().layout() == Layout.VIRTUAL
                ? List.copyOf(view.missingSources(handle.token))
                : List.of());
  }

  /** Returns the filters, in the order of writing. */
  public List<FilterSpec> filters() {
    return checkedInfo().filters();
  }

  /** Returns the value of unwritten elements as a scalar, unless it is simply zero. */
  public Optional<Values> fill() {
    return Optional.ofNullable(checkedInfo().fill())
        .map(
            fill ->
                new Attribute(
                    handle, Name.of("fill value"), new AttributeData(Shape.SCALAR, fill)));
  }

  /** Returns the named type that the dataset's type is, if it is one. */
  public Optional<NamedType> namedType() {
    return Optional.ofNullable(checkedInfo().namedType())
        .map(token -> new NamedType(new Handle(handle.scope, token, null)));
  }

  /** Returns the names, labels and scales of the dimensions. */
  public Dimensions dimensions() {
    return new Dimensions(this);
  }

  /** Returns how many bytes the elements take in storage, if the connector knows. */
  public OptionalLong storedBytes() {
    return handle.read(view -> view.storedBytes(handle.token));
  }

  /** Returns a reference to selected elements, to be stored in the same file. */
  public Reference reference(Selection selection) {
    return guarded(
        () -> {
          Selection region =
              selection instanceof Selection.All
                  ? selection
                  : selection.within(shape()).toSelection();
          return new Reference(handle.token, region, null, null);
        });
  }

  /**
   * Returns the grid positions of the chunks that are stored; all others read as the fill value.
   */
  public List<long[]> storedChunks() {
    return handle.read(
        view -> {
          requireChunks();
          List<long[]> chunks = new ArrayList<>();
          view.forEachChunk(handle.token, chunks::add);
          chunks.sort(Arrays::compare);
          return chunks;
        });
  }

  /** Reads the chunk at a grid position as it is stored, if it is. The type must be plain. */
  public Optional<EncodedChunk> readChunk(long... position) {
    return handle.read(view -> view.readChunk(handle.token, checkedChunk(position)));
  }

  /**
   * Stores a chunk that the dataset's filters have already encoded, at a grid position inside the
   * extent. The filters need not be installed. The type must be plain.
   */
  public void writeChunk(long[] position, EncodedChunk chunk) {
    handle.edit(
        () -> {
          long[] checked = checkedChunk(position);
          handle.scope.limits().checkSkippedFilters(chunk.skippedFilters());
          long bytes = chunk.bytes().remaining();
          boolean raw =
              IntStream.range(0, filters().size())
                  .allMatch(i -> (chunk.skippedFilters() >>> i & 1) != 0);
          if (bytes == 0 || (raw && bytes != requireChunks().count() * type().size())) {
            throw new InvalidException(
                bytes + " bytes cannot be a chunk of " + requireChunks() + " " + type());
          }
          handle.apply(
              transaction ->
                  transaction.writeChunk(
                      handle.token,
                      checked,
                      new EncodedChunk(chunk.bytes().slice(), chunk.skippedFilters())));
        });
  }

  private Shape requireChunks() {
    handle.scope.require(Capability.ENCODED_CHUNKS);
    return chunk()
        .orElseThrow(() -> new InvalidException("the dataset is " + layout() + ", not chunked"));
  }

  private long[] checkedChunk(long[] position) {
    Shape chunk = requireChunks();
    Shape shape = shape();
    if (!type().isPlain()) {
      throw new InvalidException(
          "the chunks of " + type() + " point elsewhere, so they cannot be moved as bytes");
    }
    boolean inside = position.length == shape.rank();
    for (int d = 0; inside && d < position.length; d++) {
      inside = position[d] >= 0 && position[d] <= Math.floorDiv(shape.dim(d) - 1, chunk.dim(d));
    }
    if (!inside) {
      throw new InvalidException(
          "there is no chunk " + Arrays.toString(position) + " of " + chunk + " in " + shape);
    }
    return position.clone();
  }

  @Override
  <T> T guarded(Supplier<T> action) {
    return handle.read(view -> action.get());
  }

  @Override
  void transfer(Region region, ElementSink sink) {
    if (region.count() > 0) {
      handle.read(
          view -> {
            // A linked file may have been opened again, and a virtual or live extent have moved.
            if (handle.scope instanceof LinkedScope
                && !view.dataset(handle.token).shape().equals(info().shape())) {
              throw new StaleException("the dataset's extent has changed; open it again");
            }
            view.read(handle.token, region, sink);
            return true;
          });
    }
  }

  /** Writes selected elements from memory, through its own selection. */
  public void write(Selection selection, Memory values) {
    handle.edit(
        () -> {
          DatasetInfo info = writableInfo();
          Region region = selection.within(info.shape());
          store(region, values.pairedWith(info.type(), region).source(info.type(), region.count()));
        });
  }

  /** Writes all elements. */
  public void write(Memory values) {
    write(Selection.all(), values);
  }

  /** Sets each selected element to the one value that is in memory. */
  public void setAll(Selection selection, Memory value) {
    handle.edit(
        () -> {
          DatasetInfo info = writableInfo();
          Elements one = Elements.allocate(info.type(), 1);
          value.source(info.type(), 1).get(0, one, 0, 1, 1);
          store(
              selection.within(info.shape()),
              (index, into, first, step, count) ->
                  Elements.copy(one, 0, 0, into, first, step, count));
        });
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(Memory values) {
    append(0, values);
  }

  /** Grows one dimension by as much as the values fill, and writes them there. */
  public void append(int axis, Memory values) {
    handle.edit(
        () -> {
          DatasetInfo info = writableInfo();
          Shape shape = info.shape();
          if (axis < 0 || axis >= shape.rank()) {
            throw new InvalidException(
                "the shape " + shape + " has no dimension " + axis + " to append to");
          }
          long[] added = shape.dims();
          added[axis] = 1;
          long row = Shape.of(added).count();
          long count = values.elementCount(info.type());
          if (count > 0 && (row == 0 || count % row != 0)) {
            throw new InvalidException(
                count + " elements are not whole rows of " + row + " for the shape " + shape);
          }
          added[axis] = count == 0 ? 0 : count / row;
          ElementSource source =
              values
                  .pairedWith(info.type(), Region.all(Shape.of(added)))
                  .source(info.type(), count);
          long[] start = new long[added.length];
          start[axis] = shape.dim(axis);
          long[] dims = shape.dims();
          dims[axis] += added[axis];
          store(Selection.box(start, added).within(resize(info, dims)), source);
        });
  }

  /**
   * Changes the extent of a chunked dataset, within its maximum. Elements that fall outside are
   * gone, and new ones read as the fill value.
   */
  public void resize(long... dims) {
    handle.edit(() -> resize(info(), dims));
  }

  private Shape resize(DatasetInfo info, long[] dims) {
    Shape next = info.shape().resized(dims);
    if (!next.equals(info.shape())) {
      if (info.layout() != Layout.CHUNKED) {
        throw new InvalidException(
            "only a chunked dataset can be resized, and this one is " + info.layout());
      }
      handle.scope.require(Capability.RESIZE);
      handle.scope.limits().checkShape(next);
      DatasetSpec.checkSize(info.type(), next);
      handle.apply(transaction -> transaction.resize(handle.token, next));
    }
    return next;
  }

  DatasetInfo writableInfo() {
    DatasetInfo info = info();
    if (info.layout() == Layout.EXTERNAL || info.layout() == Layout.VIRTUAL) {
      throw new UnsupportedException(
          info.layout() + " data can only be read; copy the dataset to change its values");
    }
    for (FilterSpec step : info.filters()) {
      FilterChoice.checkEncoder(handle.scope.file.target().request().filters(), step);
    }
    return info;
  }

  void store(Region region, ElementSource source) {
    if (region.count() > 0) {
      handle.apply(transaction -> transaction.write(handle.token, region, source));
    }
  }

  /** Writes all elements. */
  public void write(byte[] values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, byte[] values) {
    write(selection, Memory.of(values));
  }

  /** Writes all elements. */
  public void write(short[] values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, short[] values) {
    write(selection, Memory.of(values));
  }

  /** Writes all elements. */
  public void write(int[] values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, int[] values) {
    write(selection, Memory.of(values));
  }

  /** Writes all elements. */
  public void write(long[] values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, long[] values) {
    write(selection, Memory.of(values));
  }

  /** Writes all elements. */
  public void write(float[] values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, float[] values) {
    write(selection, Memory.of(values));
  }

  /** Writes all elements. */
  public void write(double[] values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, double[] values) {
    write(selection, Memory.of(values));
  }

  /** Writes all elements. */
  public void write(boolean[] values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, boolean[] values) {
    write(selection, Memory.of(values));
  }

  /** Writes all elements. */
  public void write(Object[] values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, Object[] values) {
    write(selection, Memory.of(values));
  }

  /** Writes all elements. */
  public void write(List<?> values) {
    write(Memory.of(values));
  }

  /** Writes selected elements. */
  public void write(Selection selection, List<?> values) {
    write(selection, Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(byte[] values) {
    append(Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(short[] values) {
    append(Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(int[] values) {
    append(Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(long[] values) {
    append(Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(float[] values) {
    append(Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(double[] values) {
    append(Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(boolean[] values) {
    append(Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(Object[] values) {
    append(Memory.of(values));
  }

  /** Adds whole rows at the end of the first dimension. */
  public void append(List<?> values) {
    append(Memory.of(values));
  }

  @Override
  public ObjectKind kind() {
    return ObjectKind.DATASET;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dataset node && handle.equals(node.handle);
  }

  @Override
  public int hashCode() {
    return handle.hashCode();
  }

  @Override
  public String toString() {
    return handle.toString();
  }
}
