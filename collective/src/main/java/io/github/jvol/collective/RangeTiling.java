package io.github.jvol.collective;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSource;
import io.github.jvol.space.Region;
import io.github.jvol.space.RunList;
import java.util.function.BiConsumer;

/** Row-major ranges: each share is cut into windows that fit an aggregator's round. */
final class RangeTiling implements Tiling {
  private final long elements;
  private final Shares shares;
  private final long window;
  private final long perShare;

  RangeTiling(DatasetInfo info, Shares shares, TwoPhaseSettings settings) {
    this.shares = shares;
    elements = info.shape().count();
    long room = settings.roundBytes();
    long aligned = room < settings.alignment() ? room : room - room % settings.alignment();
    window = Math.max(1, aligned / info.type().size());
    perShare = Shares.over(shares.share(), window);
  }

  long first(long part) {
    return part / perShare * shares.share() + part % perShare * window;
  }

  @Override
  public long[] position(long part) {
    return new long[] {first(part)};
  }

  @Override
  public int count(long part) {
    long inShare = shares.share() - part % perShare * window;
    return (int) Math.min(window, Math.min(inShare, elements - first(part)));
  }

  @Override
  public int aggregator(long part) {
    return shares.ownerOf(first(part));
  }

  @Override
  public void locate(long part, int first, int count, RunList into) {
    into.add(first(part) + first, count);
  }

  @Override
  public void cut(Region region, ElementSource source, BiConsumer<Long, Fragment> visitor) {
    for (long index = 0; index < region.count(); ) {
      long offset = offsetOf(region, index);
      long part = offset / shares.share() * perShare + offset % shares.share() / window;
      long start = first(part);
      long first = index;
      long count = endOfStay(region, index, start, start + count(part)) - index;
      visitor.accept(
          part,
          new Fragment(
              source,
              count,
              runs ->
                  region.forEachRun(
                      first, count, (at, from, step, n) -> runs.run(at, from - start, step, n))));
      index += count;
    }
  }

  /** Finds the first element after an index that lies outside a range. */
  private static long endOfStay(Region region, long index, long start, long end) {
    long low = index + 1;
    if (!region.isAscending()) {
      while (low < region.count()
          && offsetOf(region, low) >= start
          && offsetOf(region, low) < end) {
        low++;
      }
      return low;
    }
    long high = Math.min(region.count(), index + end - start);
    if (offsetOf(region, high - 1) < end) {
      return high;
    }
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (offsetOf(region, middle) < end) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long offsetOf(Region region, long index) {
    long[] found = {0};
    region.forEachRun(index, 1, (at, offset, step, count) -> found[0] = offset);
    return found[0];
  }
}
