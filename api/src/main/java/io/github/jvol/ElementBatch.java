package io.github.jvol;

import io.github.jvol.model.Elements;
import io.github.jvol.space.Region;
import io.github.jvol.spi.MemoryShare;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Elements that were read together. How large variable-length values are shows only as they arrive,
 * so a read that grows too heavy is given up and made in halves.
 *
 * @param first the index of the first element in the block that this is part of
 */
record ElementBatch(long first, Region region, Elements elements) {
  private record Part(long first, Region region) {}

  private static final class TooHeavy extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooHeavy() {
      super(null, null, false, false);
    }
  }

  /** Reads one of the {@link Blocks} lazily and in order. */
  static Iterable<ElementBatch> of(Values values, Region block) {
    return () -> of(values, List.of(block).iterator(), null);
  }

  /**
   * Reads several, one after another.
   *
   * @param share is charged with the latest batch, and makes batches smaller when memory is scarce;
   *     null if the caller has a lease
   */
  static Iterator<ElementBatch> of(
      Values values, Iterator<Region> blocks, @Nullable MemoryShare share) {
    Deque<Part> waiting = new ArrayDeque<>();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        boolean more = !waiting.isEmpty() || blocks.hasNext();
        if (!more && share != null) {
          share.hold(0);
        }
        return more;
      }

      @Override
      public ElementBatch next() {
        Part part = waiting.isEmpty() ? new Part(0, blocks.next()) : waiting.pop();
        Elements elements;
        while ((elements = readIfLight(values, part.region(), share)) == null) {
          long half = part.region().count() / 2;
          long rest = part.region().count() - half;
          waiting.push(new Part(part.first() + half, Blocks.part(part.region(), half, rest)));
          part = new Part(part.first(), Blocks.part(part.region(), 0, half));
        }
        return new ElementBatch(part.first(), part.region(), elements);
      }
    };
  }

  private static @Nullable Elements readIfLight(
      Values values, Region region, @Nullable MemoryShare share) {
    if (region.count() <= 1) {
      return values.readElements(region);
    }
    if (values.type().isPlain()) {
      long bytes = region.count() * values.type().size();
      return share == null || reserve(share, bytes) == bytes ? values.readElements(region) : null;
    }
    long most = share == null ? Blocks.usualBytes() : reserve(share, Blocks.usualBytes());
    Elements elements = Elements.allocate(values.type(), region.count());
    AtomicLong bytes = new AtomicLong();
    try {
      return values.guarded(
          () -> {
            values.transfer(
                region,
                (index, from, first, step, count) -> {
                  if (bytes.addAndGet(from.heapBytes(first, step, count)) > most) {
                    throw new TooHeavy();
                  }
                  elements.put(index, from, first, step, count);
                });
            return elements;
          });
    } catch (TooHeavy e) {
      return null;
    }
  }

  /**
   * Holds up to so many bytes, and returns how many. The reader still has the last batch while the
   * next is read, so among others it takes half its limit.
   */
  private static long reserve(MemoryShare share, long wanted) {
    synchronized (ElementBatch.class) {
      long limit = share.limit();
      long bytes = limit > MemoryShare.capacity() / 3 ? wanted : Math.min(wanted, limit / 2);
      share.hold(bytes);
      return bytes;
    }
  }
}
