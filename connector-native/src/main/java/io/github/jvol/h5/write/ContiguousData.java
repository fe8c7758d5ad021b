package io.github.jvol.h5.write;

import io.github.jvol.connectors.chunk.FlatArrays;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Elements in one block, which is allocated by the first write. The fill value goes only where no
 * write does, as long as the writes come in order, and zeros cost nothing at the end of the file.
 */
final class ContiguousData implements RawData {
  private static final int TINY_BYTES = 512;

  private final DraftSpace space;
  private final Elements fill;
  private final Datatype type;
  private final long size;
  private long address;

  /** The bytes from here on are neither written nor filled yet. */
  private long defined;

  private long patched;

  /** All of a tiny new block. It goes out with its header, so that the writes come in order. */
  private @Nullable Elements waiting;

  ContiguousData(DraftSpace space, Elements fill, long address, long size) {
    this.space = space;
    this.fill = fill;
    this.address = size == 0 ? Sizes.UNDEFINED : address;
    this.size = size;
    type = fill.type();
    defined = size;
  }

  @Override
  public void read(Region region, ElementSink sink) {
    settle();
    if (address == Sizes.UNDEFINED) {
      FlatArrays.repeat(fill, 0, region.count(), sink);
    } else {
      fillUpTo(size);
      FlatArrays.read(type, new RawBlock(space, address), region, sink);
    }
  }

  @Override
  public void write(Region region, ElementSource source) {
    settle();
    if (address != Sizes.UNDEFINED && !space.isFresh(address)) {
      patched += region.count() * type.size();
      if (RawBlock.isWorthMoving(patched, size)) {
        address = region.isAll() ? replaceBlock() : space.relocate(address, size);
      }
    } else if (address == Sizes.UNDEFINED && region.isAll()) {
      address = space.allocateToFill(size);
      if (size <= TINY_BYTES) {
        Elements all = Elements.allocate(type, region.count());
        source.get(0, all, 0, 1, all.count());
        waiting = all;
        return;
      }
    } else if (address == Sizes.UNDEFINED) {
      boolean zero = RawBlock.isZero(fill);
      address = zero ? space.allocateZeroed(size) : space.allocate(size);
      defined = zero ? size : 0;
    }
    if (defined < size) {
      fillBefore(region);
    }
    FlatArrays.write(type, new RawBlock(space, address), region, source);
  }

  boolean isWaiting() {
    return waiting != null;
  }

  private void settle() {
    if (waiting != null) {
      space.write(address, waiting.bytes().array());
      waiting = null;
    }
  }

  long address() {
    return address;
  }

  /**
   * Makes the block fresh, with every element in place but those of some ranges, which other ranks
   * will write.
   *
   * @return the address of the block that has the ranges' old elements, or {@link
   *     SpaceLender#NOWHERE} if they are the fill value; empty if patches would be cheaper than a
   *     new block
   */
  OptionalLong lend(Region ranges, long elements) {
    settle();
    long old = address;
    if (old == Sizes.UNDEFINED && RawBlock.isZero(fill)) {
      address = ranges.isAll() ? space.allocate(size) : space.allocateZeroed(size);
      return OptionalLong.of(ranges.isAll() ? SpaceLender.NOWHERE : address);
    } else if (old == Sizes.UNDEFINED) {
      address = space.allocate(size);
      forEachGap(ranges, (at, bytes) -> space.fill(address + at, bytes, fill));
      return OptionalLong.of(SpaceLender.NOWHERE);
    } else if (space.isFresh(old)) {
      fillUpTo(size);
    } else if (!RawBlock.isWorthMoving(patched + elements * type.size(), size)) {
      return OptionalLong.empty();
    } else if (space.isPatched(old, size)) {
      address = space.relocate(old, size);
    } else {
      address = space.allocate(size);
      forEachGap(ranges, (at, bytes) -> space.copy(old + at, address + at, bytes));
      space.free(old, size);
      return OptionalLong.of(old);
    }
    return OptionalLong.of(address);
  }

  /** Visits the offset and length, in bytes, of what lies between ascending ranges. */
  private void forEachGap(Region ranges, BiConsumer<Long, Long> visitor) {
    long[] end = {0};
    ranges.forEachRun(
        (index, offset, step, count) -> {
          long length = step == 1 ? count : 1;
          for (long done = 0; done < count; done += length) {
            long start = (offset + done * step) * type.size();
            visitor.accept(end[0], start - end[0]);
            end[0] = start + length * type.size();
          }
        });
    visitor.accept(end[0], size - end[0]);
  }

  private long replaceBlock() {
    space.free(address, size);
    return space.allocateToFill(size);
  }

  private void fillBefore(Region region) {
    long first = offsetOf(region, 0);
    long end = offsetOf(region, region.count() - 1) + type.size();
    if (region.isAscending() && end - first == region.count() * type.size()) {
      fillUpTo(first);
      defined = Math.max(defined, end);
    } else {
      fillUpTo(region.isAscending() ? end : size);
    }
  }

  private long offsetOf(Region region, long index) {
    long[] found = {0};
    region.forEachRun(index, 1, (at, offset, step, count) -> found[0] = offset);
    return found[0] * type.size();
  }

  private void fillUpTo(long end) {
    if (defined < end) {
      space.fill(address + defined, end - defined, fill);
      defined = end;
    }
  }

  @Override
  public long storedBytes() {
    return address == Sizes.UNDEFINED ? 0 : size;
  }

  @Override
  public void forEachStored(Shape shape, Consumer<Region> visitor) {
    if (address != Sizes.UNDEFINED) {
      visitor.accept(Region.all(shape));
    }
  }

  @Override
  public void allocate(Region region, ElementSource others) {
    if (address == Sizes.UNDEFINED && !region.isAll()) {
      write(Region.all(region.shape()), others);
    }
  }

  @Override
  public HeaderMessage flush() {
    settle();
    fillUpTo(size);
    patched = 0;
    return LayoutMessage.encodeContiguous(space.sizes(), address, size);
  }

  @Override
  public void free() {
    waiting = null;
    space.free(address, size);
  }
}
