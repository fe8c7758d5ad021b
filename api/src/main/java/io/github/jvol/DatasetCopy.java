package io.github.jvol;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Filters;
import io.github.jvol.spi.MemoryLease;
import io.github.jvol.spi.StoreView;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one dataset is stored in a copy, and the moving of its values. */
final class DatasetCopy {
  /** Virtual data above this is chunked, so that what no source maps takes no space. */
  private static final long SPARSE_BYTES = 64 << 20;

  /** No more chunks than this are stored only to do without a fill value. */
  private static final int FILLED_CHUNKS = 4096;

  private static final int DEFLATE = 1;

  /** Shuffle and Fletcher-32, which do not compress. */
  private static final Set<Integer> REARRANGING = Set.of(2, 3);

  static final int TINY_BYTES = 1024;

  private final Dataset source;
  private final DatasetInfo from;
  private final Layout layout;
  private final @Nullable Shape chunk;
  private final List<FilterSpec> filters;
  private final boolean decodable;

  /** Whether chunks go across as they are stored. */
  private final boolean encoded;

  /**
   * Beyond a live source's extent, a chunk may hold later values, where the copy needs the fill.
   */
  private final boolean trimsEdges;

  private final CopyOptions options;

  /** Whether a chunk that skipped filters, as one does that is being appended to, gets them. */
  private final boolean refilters;

  /** Whether the target keeps which filters a chunk skipped. */
  private final boolean masks;

  private final boolean replacesFilter;

  /** All values of a tiny dataset, if they have been read ahead. */
  private @Nullable Elements kept;

  /** Whether unwritten elements are stored too. */
  private boolean dense;

  DatasetCopy(Dataset source, Scope target, CopyOptions options) {
    this.options = options;
    this.source = source;
    from = source.info();
    target.require(from.type(), from.shape());
    Filters installed = target.file.target().request().filters();
    boolean filtered = !from.filters().isEmpty();
    decodable =
        !filtered
            || from.filters().stream().allMatch(step -> installed.find(step.id()).isPresent());
    List<FilterSpec> wanted = options.filters();
    boolean mapped = from.layout() == Layout.VIRTUAL && options.keepsVirtual();
    if (mapped) {
      target.require(Capability.VIRTUAL_DATASETS);
    }
    if (from.shape().rank() == 0 || mapped) {
      wanted = List.of();
    } else if (options.isExact()) {
      wanted = from.filters();
    } else if (wanted == null) {
      wanted =
          filtered && decodable
              ? storable(keptFilters(installed, options, target), installed, target)
              : from.filters();
    }
    chunk = mapped ? null : chooseChunk(options.chunk(), !wanted.isEmpty());
    boolean compact =
        from.layout() == Layout.COMPACT
            && from.shape().count() * from.type().size() <= DatasetSpec.MAX_COMPACT_BYTES;
    Layout flat = mapped ? Layout.VIRTUAL : compact ? Layout.COMPACT : Layout.CONTIGUOUS;
    layout = chunk != null ? Layout.CHUNKED : flat;
    encoded = wanted.equals(from.filters()) && canMoveChunks(chunk, target);
    boolean recodable =
        encoded
            && decodable
            && wanted.stream().allMatch(step -> installed.require(step).canEncode(step));
    trimsEdges = recodable && source.handle.read(StoreView::isLive);
    refilters = recodable && !wanted.isEmpty() && wanted.stream().allMatch(FilterSpec::isLossless);
    if (!wanted.isEmpty()) {
      target.require(Capability.FILTERS);
      wanted.forEach(target.limits()::checkFilter);
    }
    masks = target.allows(limits -> limits.checkSkippedFilters(1));
    replacesFilter =
        filtered
            && options.filters() == null
            && !from.filters().stream().allMatch(step -> takes(target, step));
    if (options.isExact() && !encoded) {
      wanted.forEach(step -> FilterChoice.checkEncoder(installed, step));
    }
    filters =
        encoded || chunk == null || options.isExact()
            ? wanted
            : DatasetSpec.configure(target, wanted, from.type(), chunk);
  }

  /** Returns the source's filters that can write, or all if the others' chunks go as they are. */
  private List<FilterSpec> keptFilters(Filters installed, CopyOptions options, Scope target) {
    Predicate<FilterSpec> writes = step -> installed.require(step).canEncode(step);
    boolean moved =
        from.filters().stream().allMatch(writes.or(step -> installed.require(step).survivesCopy()))
            && canMoveChunks(chooseChunk(options.chunk(), false), target);
    return moved ? from.filters() : from.filters().stream().filter(writes).toList();
  }

  private static boolean takes(Scope target, FilterSpec step) {
    return target.allows(limits -> limits.checkFilter(step));
  }

  /** Leaves out the filters that the target lacks, and has deflate compress in their place. */
  private List<FilterSpec> storable(List<FilterSpec> steps, Filters installed, Scope target) {
    if (from.filters().stream().allMatch(step -> takes(target, step))) {
      return steps;
    }
    List<FilterSpec> kept = new ArrayList<>(steps);
    kept.removeIf(step -> !takes(target, step));
    if (kept.stream().allMatch(step -> REARRANGING.contains(step.id()))) {
      installed
          .find(DEFLATE)
          .map(filter -> filter.spec(OptionalInt.empty()))
          .filter(step -> takes(target, step))
          .ifPresent(kept::add);
    }
    return kept;
  }

  private boolean canMoveChunks(@Nullable Shape into, Scope target) {
    return into != null
        && into.equals(from.chunk())
        && from.type().isPlain()
        && listsChunks()
        && target.can(Capability.ENCODED_CHUNKS);
  }

  private @Nullable Shape chooseChunk(@Nullable Shape asked, boolean filtered) {
    Shape shape = from.shape();
    if (asked != null && asked.rank() == shape.rank()) {
      long[] dims = asked.dims();
      Arrays.setAll(
          dims,
          d ->
              shape.maxDim(d) == Shape.UNLIMITED
                  ? asked.dim(d)
                  : Math.max(1, Math.min(asked.dim(d), shape.maxDim(d))));
      return DatasetSpec.checkedChunk(from.type(), shape, Shape.of(dims));
    }
    if (from.chunk() != null) {
      return from.chunk();
    }
    boolean sparse =
        from.layout() == Layout.VIRTUAL && shape.count() > SPARSE_BYTES / from.type().size();
    return shape.rank() > 0 && (filtered || sparse || shape.canGrow())
        ? DatasetSpec.chooseChunk(from.type(), shape)
        : null;
  }

  /** Tells whether the copy has mappings instead of values. */
  boolean isVirtual() {
    return layout == Layout.VIRTUAL;
  }

  /** Checks the sources, and notes what the copy will store in another way, unasked. */
  void survey(CopyLosses losses) {
    checkSources();
    if (from.layout() == Layout.VIRTUAL && !isVirtual()) {
      losses.note("the mappings of a virtual dataset, whose values are stored instead", source);
    } else if (from.layout() == Layout.EXTERNAL) {
      losses.note("the external storage of a dataset", source);
    } else if (from.layout() == Layout.COMPACT && layout == Layout.CONTIGUOUS) {
      losses.note("the compact layout of over 65,000 bytes", source);
    } else if (replacesFilter) {
      losses.note("a filter that the connector lacks", source);
    } else if (options.filters() == null && filters.size() < from.filters().size()) {
      losses.note("a filter that cannot be written", source);
    }
  }

  private void checkSources() {
    if (from.layout() == Layout.VIRTUAL && !isVirtual() && !options.fillsMissing()) {
      VirtualCopy.requireSources(source);
    }
  }

  /** Notes what only the finished copy shows. */
  void inspect(Dataset copy, CopyLosses losses) {
    if (isVirtual()) {
      if (!options.isExact() && !VirtualCopy.findsAsMuch(source, copy)) {
        losses.note(
            "sources of a virtual dataset, which it does not find from its new place", source);
      }
    } else if (options.isExact()
        && !(copy.layout() == layout && copy.filters().equals(from.filters()))) {
      losses.note("the layout or the filters' parameters of a dataset", source);
    }
  }

  private boolean listsChunks() {
    return from.chunk() != null && source.handle.scope.can(Capability.ENCODED_CHUNKS);
  }

  DatasetInfo info(UnaryOperator<Elements> translation, @Nullable Token namedType) {
    Elements fill = from.fill();
    return new DatasetInfo(
        from.type(),
        from.shape(),
        layout,
        chunk,
        filters,
        fill == null ? null : translation.apply(fill),
        namedType);
  }

  /** Makes the copy need no fill value, or returns false if the source is too large and sparse. */
  boolean storeEveryElement() {
    if (listsChunks() && source.storedChunks().size() >= allChunks()) {
      return true;
    }
    dense =
        decodable
            && !isVirtual()
            && from.shape().count() <= SPARSE_BYTES / from.type().size()
            && (from.chunk() == null || allChunks() <= FILLED_CHUNKS);
    return dense;
  }

  private double allChunks() {
    Shape own = Objects.requireNonNull(from.chunk());
    return IntStream.range(0, own.rank())
        .mapToDouble(d -> Math.ceil((double) from.shape().dim(d) / own.dim(d)))
        .reduce(1, (a, b) -> a * b);
  }

  void copyValues(Dataset target, UnaryOperator<Elements> translation, ProgressMeter meter) {
    if (encoded && !dense) {
      batches(source.storedChunks()).forEachOrdered(batch -> copyEncoded(batch, target, meter));
    } else if (kept != null) {
      target.store(Region.all(from.shape()), kept);
      kept = null;
    } else if (isTiny()) {
      if (hasValues()) {
        copyBlock(Region.all(from.shape()), target, translation, meter);
      }
    } else if (hasValues()) {
      blocks()
          .map(block -> block.within(from.shape()))
          .forEachOrdered(
              block ->
                  Blocks.leased(
                      block,
                      1,
                      List.of(source, target),
                      () -> copyBlock(block, target, translation, meter)));
    }
    checkSources(); // One may have gone since the survey.
    meter.finish(source);
  }

  /** Reads a tiny dataset's values for {@link #copyValues}, and returns the bytes that it keeps. */
  long readAhead() {
    if (!isTiny() || !hasValues()) {
      return 0;
    }
    kept = Elements.allocate(from.type(), from.shape().count());
    source.transfer(Region.all(from.shape()), kept);
    return kept.bytes().capacity();
  }

  /** Tells whether the values are a few bytes in one place. */
  boolean isTiny() {
    return (from.layout() == Layout.CONTIGUOUS || from.layout() == Layout.COMPACT)
        && from.type().isPlain()
        && from.shape().count() <= TINY_BYTES / from.type().size();
  }

  private boolean hasValues() {
    return from.layout() == Layout.VIRTUAL
        ? !isVirtual()
        : dense || from.layout() == Layout.EXTERNAL || source.storedBytes().orElse(1) > 0;
  }

  private void copyBlock(
      Region block, Dataset target, UnaryOperator<Elements> translation, ProgressMeter meter) {
    for (ElementBatch batch : ElementBatch.of(source, block)) {
      Elements values = batch.elements();
      if (dense || from.layout() != Layout.VIRTUAL || !isAllFill(values)) {
        target.store(batch.region(), translation.apply(values));
      }
      meter.advance(values.bytes().capacity());
    }
  }

  private void copyEncoded(List<long[]> batch, Dataset target, ProgressMeter meter) {
    if (decodable && !filters.isEmpty() && options.checksChunks()) {
      // Decoding costs little beside encoding, and keeps a damaged chunk out of the copy.
      source.transfer(
          union(batch).within(from.shape()), (index, elements, first, step, count) -> {});
    }
    Shape own = Objects.requireNonNull(from.chunk());
    for (long[] position : batch) {
      Region cell = Blocks.cell(from.shape(), own.dims(), position).within(from.shape());
      if ((trimsEdges && cell.count() < own.count()) || !copyStored(position, own, target)) {
        ElementBatch.of(source, cell).forEach(part -> target.store(part.region(), part.elements()));
      }
      meter.advance(cell.count() * from.type().size());
    }
  }

  /** Moves a chunk as it is stored, or returns false if it is to be encoded again. */
  private boolean copyStored(long[] position, Shape own, Dataset target) {
    MemoryLease lease = MemoryLease.take(2 * Math.min(own.count(), 1 << 30) * from.type().size());
    try (lease) {
      Optional<EncodedChunk> stored = source.readChunk(position);
      if ((refilters || !masks) && stored.isPresent() && stored.get().skippedFilters() != 0) {
        return false;
      }
      stored.ifPresent(chunk -> target.writeChunk(position, chunk));
      return true;
    }
  }

  /** Returns the parts to copy: only the stored chunks if some are not, and else everything. */
  private Stream<Selection> blocks() {
    if (!dense && listsChunks() && from.shape().count() > 0) {
      List<long[]> stored = source.storedChunks();
      if (stored.size() < allChunks()) {
        return batches(stored).map(this::union);
      }
    }
    return Blocks.tiles(from.shape(), chunk != null ? chunk : from.chunk(), from.type());
  }

  private Stream<List<long[]>> batches(List<long[]> chunks) {
    int each =
        (int)
            Math.max(
                1,
                Math.min(
                    1024,
                    Blocks.usualCount(from.type()) / Objects.requireNonNull(from.chunk()).count()));
    return IntStream.iterate(0, first -> first < chunks.size(), first -> first + each)
        .mapToObj(first -> chunks.subList(first, Math.min(chunks.size(), first + each)));
  }

  private Selection union(List<long[]> chunks) {
    long[] dims = Objects.requireNonNull(from.chunk()).dims();
    return new Selection.Union(
        chunks.stream().map(position -> Blocks.cell(from.shape(), dims, position)).toList());
  }

  private boolean isAllFill(Elements values) {
    ByteBuffer bytes = values.bytes();
    int size = from.type().size();
    int rest = bytes.capacity() - size;
    return from.type().isPlain()
        && bytes.slice(0, size).equals(from.fillOrZero().bytes())
        && bytes.slice(0, rest).equals(bytes.slice(size, rest));
  }
}
