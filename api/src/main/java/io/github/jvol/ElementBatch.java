package io.github.jvol;

import io.github.jvol.model.Elements;
import io.github.jvol.space.Region;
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
    return () -> of(values, List.of(block).iterator());
  }

  /** Reads several, one after another. */
  static Iterator<ElementBatch> of(Values values, Iterator<Region> blocks) {
    Deque<Part> waiting = new ArrayDeque<>();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return !waiting.isEmpty() || blocks.hasNext();
      }

      @Override
      public ElementBatch next() {
        Part part = waiting.isEmpty() ? new Part(0, blocks.next()) : waiting.pop();
        Elements elements;
        while ((elements = readIfLight(values, part.region())) == null) {
          long half = part.region().count() / 2;
          long rest = part.region().count() - half;
          waiting.push(new Part(part.first() + half, Blocks.part(part.region(), half, rest)));
          part = new Part(part.first(), Blocks.part(part.region(), 0, half));
        }
        return new ElementBatch(part.first(), part.region(), elements);
      }
    };
  }

  private static @Nullable Elements readIfLight(Values values, Region region) {
    if (region.count() <= 1 || values.type().isPlain()) {
      return values.readElements(region);
    }
    Elements elements = Elements.allocate(values.type(), region.count());
    AtomicLong bytes = new AtomicLong();
    try {
      return values.guarded(
          () -> {
            values.transfer(
                region,
                (index, from, first, step, count) -> {
                  if (bytes.addAndGet(from.heapBytes(first, step, count)) > Blocks.USUAL_BYTES) {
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
}
