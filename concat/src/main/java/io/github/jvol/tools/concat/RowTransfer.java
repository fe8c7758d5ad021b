package io.github.jvol.tools.concat;

import io.github.jvol.Group;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.spi.Communicator;
import io.github.jvol.spi.Filters;
import io.github.jvol.tools.concat.BatchFiller.Filled;
import io.github.jvol.tools.concat.Concat.Phase;
import io.github.jvol.tools.concat.OutputPlan.Target;
import io.github.jvol.tools.concat.WorkUnits.Unit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The second pass. Every rank reads and compresses its share of the output's chunks, a batch at a
 * time, and rank 0 stores them. It asks for one parcel at a time, which bounds its memory.
 */
final class RowTransfer {
  private static final int TAG = -80;

  private final OutputPlan plan;
  private final Communicator ranks;
  private final WorkUnits units;
  private final BatchFiller batch;
  private final PhaseMeter meter;
  private final long budget;
  private final boolean encodedChunks;
  private final Filters filters;

  RowTransfer(
      OutputPlan plan,
      Inputs inputs,
      Communicator ranks,
      PhaseMeter meter,
      long budget,
      boolean encoded,
      Filters filters) {
    this.filters = filters;
    this.plan = plan;
    this.ranks = ranks;
    this.meter = meter;
    this.budget = budget;
    encodedChunks = encoded;
    units = new WorkUnits(plan.targets, ranks.rank(), ranks.size());
    batch = new BatchFiller(plan, inputs);
    meter.expect(units.totalBytes());
  }

  /** Does rank 0's part. */
  void store(Group root) {
    Map<Integer, RowWriter.Sink> known = new ConcurrentHashMap<>();
    Function<Target, RowWriter.Sink> sinks =
        target ->
            known.computeIfAbsent(
                target.index(), absent -> RowWriter.Sink.of(root.dataset(target.path())));
    List<Integer> busy = IntStream.range(1, ranks.size()).boxed().toList();
    while (units.hasNext() || !busy.isEmpty()) {
      process(sinks);
      List<Integer> unfinished = new ArrayList<>();
      for (int rank : busy) {
        meter.begin(Phase.EXCHANGE);
        ranks.send(rank, TAG);
        List<ByteBuffer> parts = ranks.receive(rank, TAG);
        meter.begin(Phase.WRITE);
        BatchParcel.unpack(parts.subList(1, parts.size()), plan.targets, sinks);
        ByteReader state = new ByteReader(parts.get(0));
        meter.advance(state.number());
        meter.pulse();
        if (state.integer() != 0) {
          unfinished.add(rank);
        }
      }
      busy = unfinished;
    }
  }

  /** Does another rank's part. */
  void supply() {
    do {
      BatchParcel parcel = new BatchParcel();
      var state = new ByteWriter().number(process(parcel::sink));
      List<ByteBuffer> parts = new ArrayList<>(parcel.parts());
      parts.add(0, ByteBuffer.wrap(state.number(units.hasNext() ? 1 : 0).toBytes()));
      meter.begin(Phase.EXCHANGE);
      ranks.receive(0, TAG);
      ranks.send(0, TAG, parts.toArray(ByteBuffer[]::new));
    } while (units.hasNext());
  }

  /** Takes the next batch from the inputs to the sinks, and returns its size. */
  private long process(Function<Target, RowWriter.Sink> sinks) {
    meter.begin(Phase.READ);
    List<Unit> next = units.nextBatch(budget);
    List<Filled> filled = batch.read(next, units.hasNext() ? budget : 0, meter::pulse);
    meter.begin(Phase.WRITE);
    // Large chunks get fewer threads. The largest go first, so that the threads end together.
    NavigableMap<Long, List<Runnable>> bySize = new TreeMap<>();
    filled.sort(Comparator.comparingLong(one -> -one.unit().bytes()));
    for (Filled one : filled) {
      Unit unit = one.unit();
      RowWriter writer = new RowWriter(unit.target().info(), encodedChunks, filters);
      bySize
          .computeIfAbsent(
              Math.max(writer.workingBytes(), Tasks.ORDINARY_BYTES), size -> new ArrayList<>())
          .add(
              () -> {
                writer.write(unit.rows(), one.values(), sinks.apply(unit.target()));
                meter.advance(unit.bytes());
              });
    }
    bySize.forEach(
        (size, work) -> Tasks.run(size, work.size(), i -> work.get(i).run(), i -> meter.pulse()));
    meter.pulse();
    return next.stream().mapToLong(Unit::bytes).sum();
  }
}
