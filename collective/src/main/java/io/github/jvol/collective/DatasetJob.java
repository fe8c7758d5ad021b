package io.github.jvol.collective;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongFunction;

/** One dataset within one synchronization. */
final class DatasetJob {
  /** How values reach storage. */
  enum Route {
    /** Rank 0 writes for all, through the transaction. */
    ROOT,
    /** Aggregators write ranges of a contiguous dataset. */
    RANGES,
    /** Each rank writes its own runs of a contiguous dataset, one by one. */
    INDEPENDENT,
    /** Owners encode and write chunks. */
    CHUNKS
  }

  final SharedDataset dataset;
  final DatasetInfo info;
  final Tiling tiling;

  /** This rank's values, by part. */
  final NavigableMap<Long, List<Fragment>> fragments = new TreeMap<>();

  WriterSpans demand = WriterSpans.NONE;
  Route route = Route.ROOT;

  /** For all owners of a contiguous dataset. */
  byte[] ticket = {};

  DatasetJob(SharedDataset dataset, TwoPhaseSettings settings, List<String> nodes) {
    this.dataset = dataset;
    info = dataset.info();
    LongFunction<Shares> divider =
        elements ->
            Shares.of(elements, info.type().size(), settings, nodes, dataset.token().value());
    Shape chunk = info.chunk();
    tiling =
        chunk != null
            ? new ChunkTiling(info.shape(), chunk, divider)
            : new RangeTiling(info, divider.apply(info.shape().count()), settings);
  }

  /** Cuts the dataset's queue into fragments, and returns this rank's demand. */
  WriterSpans cut(int rank) {
    long elements = 0;
    for (QueuedWrite write : dataset.queue()) {
      Region region = write.within(info.shape());
      elements += region.count();
      tiling.cut(
          region,
          write.source(),
          (part, fragment) ->
              fragments.computeIfAbsent(part, key -> new ArrayList<>()).add(fragment));
    }
    return WriterSpans.of(rank, elements, fragments.keySet());
  }

  List<Fragment> fragmentsOf(long part) {
    return fragments.getOrDefault(part, List.of());
  }

  long bytesOf(long part) {
    return (long) tiling.count(part) * info.type().size();
  }
}
