package io.github.jvol.collective;

import io.github.jvol.collective.DatasetJob.Route;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Layout;
import io.github.jvol.space.RunList;
import io.github.jvol.spi.Communicator;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.PartWriter.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One collective shipping of queued writes: the ranks agree on extents and owners, then move. */
final class Synchronization {
  private final RankSession session;
  private final Communicator ranks;
  private final List<SharedDataset> open;

  /** The list has the transaction's datasets, in the same order on all ranks. */
  Synchronization(RankSession session, List<SharedDataset> open) {
    this.session = session;
    this.open = open;
    ranks = session.ranks;
  }

  /**
   * Ships this rank's writes to some datasets. Other ranks may have writes to others.
   *
   * @return whether any rank had one
   */
  boolean run(String call, Collection<SharedDataset> pending) {
    List<DatasetJob> jobs = grow(call, pending);
    if (jobs.isEmpty()) {
      return false;
    }
    // An owner reads what it merges with, so earlier writes to the dataset must have arrived.
    if (jobs.stream().anyMatch(job -> job.dataset.inFlight)) {
      session.outlet.drain();
      open.forEach(dataset -> dataset.inFlight = false);
    }
    agreeOnDemands(jobs);
    Map<Boolean, List<DatasetJob>> independent =
        jobs.stream().collect(Collectors.partitioningBy(job -> job.route == Route.INDEPENDENT));
    independent.getOrDefault(true, List.of()).forEach(this::writeIndependently);
    new Owner(session)
        .run(Round.plan(independent.getOrDefault(false, List.of()), ranks, session.settings()));
    // All queues are emptied first, since what waits on a future may add to any of them.
    List<QueuedWrite> shipped = new ArrayList<>();
    for (DatasetJob job : jobs) {
      job.dataset.inFlight = job.route != Route.ROOT;
      shipped.addAll(job.dataset.takeQueue());
    }
    shipped.forEach(write -> write.complete(null));
    return true;
  }

  /** Finds the datasets that any rank writes to, and grows each to hold all writes. */
  private List<DatasetJob> grow(String call, Collection<SharedDataset> pending) {
    Map<Integer, long[]> mine = new TreeMap<>();
    for (SharedDataset dataset : pending) {
      dataset
          .queue()
          .forEach(
              write -> mine.merge(dataset.index(), write.shape().dims(), Synchronization::cover));
    }
    Table<long[]> extents =
        new Table<>(ByteWriter::numbers, ByteReader::numbers, Synchronization::cover);
    byte[] agreed =
        ranks.combine(
            call,
            extents.encode(mine),
            extents::merge,
            all -> {
              extents.decode(all).forEach((index, dims) -> open.get(index).onRoot().resize(dims));
              return all;
            });
    List<DatasetJob> jobs = new ArrayList<>();
    extents
        .decode(agreed)
        .forEach(
            (index, dims) -> {
              open.get(index).resized(dims);
              jobs.add(new DatasetJob(open.get(index), session.settings(), session.file.nodes()));
            });
    jobs.sort((a, b) -> Long.compareUnsigned(a.dataset.token().value(), b.dataset.token().value()));
    return jobs;
  }

  private static long[] cover(long[] one, long[] other) {
    Arrays.setAll(one, d -> Math.max(one[d], other[d]));
    return one;
  }

  private void agreeOnDemands(List<DatasetJob> jobs) {
    Map<Integer, WriterSpans> mine = new TreeMap<>();
    for (int i = 0; i < jobs.size(); i++) {
      if (!jobs.get(i).dataset.queue().isEmpty()) {
        mine.put(i, jobs.get(i).cut(ranks.rank()));
      }
    }
    Table<WriterSpans> demands =
        new Table<>((out, demand) -> demand.write(out), WriterSpans::read, WriterSpans::and);
    byte[] agreed =
        ranks.combine(
            "plan",
            demands.encode(mine),
            demands::merge,
            all -> {
              ByteWriter answer = new ByteWriter().bytes(all);
              demands
                  .decode(all)
                  .forEach((i, demand) -> answer.optional(lend(jobs.get(i), demand)));
              return answer.toBytes();
            });
    ByteReader in = new ByteReader(agreed);
    demands
        .decode(in.bytes())
        .forEach(
            (i, demand) -> {
              DatasetJob job = jobs.get(i);
              job.demand = demand;
              in.optional().ifPresent(ticket -> route(job, ticket));
            });
  }

  /** Returns, on rank 0, what lets owners write a dataset themselves, if they can. */
  private Optional<byte[]> lend(DatasetJob job, WriterSpans demand) {
    if (!session.ownersWrite()
        || !job.info.type().isPlain()
        || job.info.layout() == Layout.COMPACT) {
      return Optional.empty();
    } else if (job.info.layout() == Layout.CHUNKED) {
      return Optional.of(new byte[0]);
    }
    RunList ranges = new RunList(job.info.shape());
    for (WriterSpans.Span span :
        session.settings().isOff() ? List.<WriterSpans.Span>of() : demand.spans()) {
      for (long part = span.first(); part < span.end(); part++) {
        job.tiling.locate(part, 0, job.tiling.count(part), ranges);
      }
    }
    return session.lend(
        job.dataset,
        facet -> facet.lendRanges(job.dataset.token(), ranges.toRegion(), demand.elements()));
  }

  private void route(DatasetJob job, byte[] ticket) {
    job.ticket = ticket;
    job.route =
        job.info.layout() == Layout.CHUNKED
            ? Route.CHUNKS
            : session.settings().isOff() ? Route.INDEPENDENT : Route.RANGES;
  }

  /** The writers of one part take turns, so that the highest rank still wins. */
  private void writeIndependently(DatasetJob job) {
    for (WriterSpans.Span span : job.demand.spans()) {
      BitSet writers = span.writers().toBits();
      int before = writers.previousSetBit(ranks.rank() - 1);
      int after = writers.nextSetBit(ranks.rank() + 1);
      job.fragments
          .subMap(span.first(), span.end())
          .forEach(
              (part, fragments) -> {
                if (before >= 0) {
                  ranks.receive(before, Exchange.TURN);
                }
                fragments.forEach(
                    fragment -> writeRuns(job, job.tiling.position(part)[0], fragment));
                if (after >= 0) {
                  ranks.send(after, Exchange.TURN);
                }
              });
    }
  }

  private void writeRuns(DatasetJob job, long start, Fragment fragment) {
    PartWriter writer = session.outlet.writer();
    fragment
        .runs()
        .accept(
            (index, offset, step, count) -> {
              int length = step == 1 ? (int) count : 1;
              for (long done = 0; done < count; done += length) {
                long[] position = {start + offset + done * step};
                Part run =
                    new Part(position, Elements.allocate(job.info.type(), length), new BitSet());
                fragment.source().get(index + done, run.values(), 0, 1, length);
                run.written().set(0, length);
                session.outlet.write(writer.place(job.info, job.ticket, run));
              }
            });
  }

  /** A value for each of some datasets, as it is merged over the ranks. */
  private record Table<T>(
      BiConsumer<ByteWriter, T> writer, Function<ByteReader, T> reader, BinaryOperator<T> merger) {
    byte[] encode(Map<Integer, T> values) {
      ByteWriter out = new ByteWriter();
      values.forEach((key, value) -> writer.accept(out.number(key), value));
      return out.toBytes();
    }

    Map<Integer, T> decode(byte[] bytes) {
      Map<Integer, T> values = new TreeMap<>();
      for (ByteReader in = new ByteReader(bytes); in.hasMore(); ) {
        values.put(in.integer(), reader.apply(in));
      }
      return values;
    }

    byte[] merge(byte[] low, byte[] high) {
      Map<Integer, T> values = decode(low);
      decode(high).forEach((key, value) -> values.merge(key, value, merger));
      return encode(values);
    }
  }
}
