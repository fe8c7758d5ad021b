package io.github.jvol.h5.write;

import io.github.jvol.connectors.chunk.ChunkWriter;
import io.github.jvol.h5.btree1.BTree1Editor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Elements in chunks, under a version 1 B-tree. */
final class ChunkedData implements RawData {
  private final DraftSpace space;
  private final Shape chunk;
  private final int elementSize;
  private final BTree1Editor tree;
  private final DraftChunks store;
  private final ChunkWriter writer;

  /** Opens chunks of a dataset whose type is that of the stored bytes, which may be pointers. */
  ChunkedData(Workspace work, DatasetInfo raw, boolean pointers, BTree1Editor tree) {
    this.tree = tree;
    space = work.space();
    chunk = Objects.requireNonNull(raw.chunk());
    elementSize = raw.type().size();
    store = new DraftChunks(work, tree, raw, pointers);
    writer = work.edits.writer(raw, store);
  }

  DraftChunks store() {
    return store;
  }

  ChunkWriter writer() {
    return writer;
  }

  @Override
  public void read(Region region, ElementSink sink) {
    writer.read(region, sink);
  }

  @Override
  public void write(Region region, ElementSource source) {
    writer.write(region, source);
  }

  @Override
  public long storedBytes() {
    writer.flush();
    long[] bytes = {0};
    tree.forEach((position, entry) -> bytes[0] += entry.size());
    return bytes[0];
  }

  @Override
  public void forEachStored(Shape shape, Consumer<Region> visitor) {
    forEachCut(shape, Shape.of(new long[shape.rank()]), visitor);
  }

  /** Visits the stored elements that one shape has and another lacks, a chunk at a time. */
  void forEachCut(Shape from, Shape to, Consumer<Region> visitor) {
    writer.flush();
    tree.forEachBeyond(
        firstCut(from, to),
        (position, entry) -> {
          Selection cut = box(position).intersect(whole(from)).minus(whole(to));
          visit(cut.within(cover(position, from, to)), visitor);
        });
  }

  /** Visits the elements outside a shape of each stored chunk that shrinking to it has cut. */
  void forEachMargin(Shape from, Shape to, Consumer<Region> visitor) {
    writer.flush();
    List<long[]> cut = new ArrayList<>();
    tree.forEachBeyond(firstCut(from, to), (position, entry) -> cut.add(position));
    for (long[] position : cut) {
      Selection kept = whole(from).intersect(whole(to));
      visit(box(position).minus(kept).within(cover(position, from, to)), visitor);
    }
  }

  private static void visit(Region region, Consumer<Region> visitor) {
    if (region.count() > 0) {
      visitor.accept(region);
    }
  }

  private long[] firstCut(Shape from, Shape to) {
    long[] first = new long[chunk.rank()];
    Arrays.setAll(first, d -> to.dim(d) < from.dim(d) ? to.dim(d) / chunk.dim(d) : -1);
    return first;
  }

  private Selection box(long[] position) {
    long[] start = new long[position.length];
    Arrays.setAll(start, d -> position[d] * chunk.dim(d));
    return Selection.box(start, chunk.dims());
  }

  private static Selection whole(Shape shape) {
    return Selection.box(new long[shape.rank()], shape.dims());
  }

  /** Returns a shape that holds a whole chunk and two other shapes. */
  private Shape cover(long[] position, Shape one, Shape other) {
    long[] dims = new long[position.length];
    Arrays.setAll(
        dims, d -> Math.max((position[d] + 1) * chunk.dim(d), Math.max(one.dim(d), other.dim(d))));
    return Shape.of(dims);
  }

  @Override
  public void allocate(Region region, ElementSource fill) {
    region.forEachPiece(
        chunk.dims(),
        piece -> {
          long[] position = piece.chunk();
          if (!piece.fills(chunk.count()) && store.find(position) == null) {
            write(box(position).within(cover(position, chunk, chunk)), fill);
          }
        });
  }

  void resize(Shape from, Shape to) {
    store.beyond(firstCut(from, to), () -> writer.resize(from, to));
  }

  @Override
  public HeaderMessage flush() {
    writer.flush();
    return LayoutMessage.encodeChunked(space.sizes(), store.flush(), chunk, elementSize);
  }

  @Override
  public void free() {
    writer.discard();
    tree.forEach((position, entry) -> space.free(entry.address(), entry.size()));
    tree.free();
  }
}
