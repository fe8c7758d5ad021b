package io.github.jvol.collective;

import io.github.jvol.collective.DatasetJob.Route;
import io.github.jvol.collective.Round.Unit;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.Elements;
import io.github.jvol.space.RunList;
import io.github.jvol.spi.Communicator;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.PartWriter.Encoded;
import io.github.jvol.spi.PartWriter.Parcel;
import io.github.jvol.spi.PartWriter.Part;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One rank's work in the rounds of a synchronization: it ships, merges, encodes and hands on. */
final class Owner {
  private final RankSession session;
  private final Communicator ranks;
  private final Exchange exchange;

  Owner(RankSession session) {
    this.session = session;
    ranks = session.ranks;
    exchange = new Exchange(ranks, session.settings().sendqueue());
  }

  void run(List<Round> rounds) {
    for (int i = 0; i < rounds.size(); i++) {
      if (i > 0) {
        var unused = session.outlet.start(session.settings());
      }
      // The round lets go of its fragments' bookkeeping as soon as it is done.
      run(rounds.set(i, new Round()));
    }
    exchange.finish();
  }

  private void run(Round round) {
    round.lent.forEach((owner, units) -> ranks.send(owner, Exchange.TICKET, tickets(units)));
    List<Part> parts = merge(round);
    Map<DatasetJob, List<Part>> byJob = new LinkedHashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      byJob.computeIfAbsent(round.owned.get(i).job(), key -> new ArrayList<>()).add(parts.get(i));
    }
    List<Parcel> parcels = new ArrayList<>();
    List<DatasetJob> chunked = new ArrayList<>();
    byJob.forEach(
        (job, own) -> {
          if (job.route == Route.CHUNKS) {
            chunked.add(job);
          } else if (job.route == Route.RANGES) {
            PartWriter writer = session.outlet.writer();
            own.forEach(part -> parcels.addAll(writer.place(job.info, job.ticket, part)));
          } else {
            writeOnRoot(job, round.owned.stream().filter(unit -> unit.job() == job).toList(), own);
          }
        });
    List<Encoded> encoded = encode(chunked, byJob);
    round.lent.forEach(this::accept);
    if (!encoded.isEmpty()) {
      ByteReader answers = receive(0, Exchange.TICKET);
      encoded.forEach(chunks -> parcels.addAll(chunks.parcels(answers.bytes())));
    }
    deliver(round, parcels);
  }

  /** Lays each writer's values over the parts in the order of ranks, so that the highest wins. */
  private List<Part> merge(Round round) {
    List<Part> parts = new ArrayList<>();
    List<BitSet> writers = new ArrayList<>();
    BitSet senders = new BitSet();
    long held = 0;
    for (Unit unit : round.owned) {
      Tiling tiling = unit.job().tiling;
      int count = tiling.count(unit.part());
      Elements values = Elements.allocate(unit.job().info.type(), count);
      parts.add(new Part(tiling.position(unit.part()), values, new BitSet(count)));
      writers.add(unit.writers().toBits());
      senders.or(writers.get(writers.size() - 1));
      held += values.bytes().capacity() + count / 8;
    }
    BitSet targets = new BitSet();
    round.outgoing.keySet().forEach(targets::set);
    long backlog = session.outlet.heldBytes();
    long[] largest = {0};
    exchange.run(
        targets,
        owner -> pack(round.outgoing.getOrDefault(owner, List.of())),
        senders,
        (from, message) -> {
          largest[0] = Math.max(largest[0], message.stream().mapToLong(ByteBuffer::limit).sum());
          Iterator<ByteBuffer> buffers = message.iterator();
          for (int i = 0; i < parts.size(); i++) {
            Unit unit = round.owned.get(i);
            if (from == ranks.rank()) {
              Shipment.apply(unit.job().fragmentsOf(unit.part()), parts.get(i));
            } else if (writers.get(i).get(from)) {
              Shipment.unpack(buffers, parts.get(i));
            }
          }
        });
    session.file.count(new Statistics(parts.size(), 0, 0, held + largest[0] + backlog));
    return parts;
  }

  private static List<ByteBuffer> pack(List<Unit> units) {
    List<ByteBuffer> message = new ArrayList<>();
    for (Unit unit : units) {
      DatasetJob job = unit.job();
      long size = job.tiling.count(unit.part());
      Shipment.pack(job.info.type(), size, job.fragmentsOf(unit.part()), message);
    }
    return message;
  }

  private static Map<DatasetJob, List<long[]>> positions(List<Unit> units) {
    Map<DatasetJob, List<long[]>> positions = new LinkedHashMap<>();
    for (Unit unit : units) {
      positions
          .computeIfAbsent(unit.job(), key -> new ArrayList<>())
          .add(unit.job().tiling.position(unit.part()));
    }
    return positions;
  }

  private ByteBuffer tickets(List<Unit> units) {
    ByteWriter tickets = new ByteWriter();
    positions(units)
        .forEach(
            (job, chunks) ->
                tickets.bytes(
                    session.lend(
                        job.dataset, facet -> facet.lendChunks(job.dataset.token(), chunks))));
    return tickets.toBuffer();
  }

  /** Encodes this rank's chunks, and sends rank 0 the receipts. */
  private List<Encoded> encode(List<DatasetJob> jobs, Map<DatasetJob, List<Part>> parts) {
    if (jobs.isEmpty()) {
      return List.of();
    }
    ByteReader tickets = receive(0, Exchange.TICKET);
    PartWriter writer = session.outlet.writer();
    List<Encoded> encoded = new ArrayList<>();
    ByteWriter receipts = new ByteWriter();
    for (DatasetJob job : jobs) {
      Encoded chunks = writer.encode(job.info, tickets.bytes(), parts.getOrDefault(job, List.of()));
      encoded.add(chunks);
      receipts.bytes(chunks.receipt());
    }
    ranks.send(0, Exchange.RECEIPT, receipts.toBuffer());
    return encoded;
  }

  private void accept(int owner, List<Unit> units) {
    ByteReader receipts = receive(owner, Exchange.RECEIPT);
    ByteWriter answers = new ByteWriter();
    for (DatasetJob job : units.stream().map(Unit::job).distinct().toList()) {
      byte[] receipt = receipts.bytes();
      answers.bytes(session.lend(job.dataset, facet -> facet.accept(job.dataset.token(), receipt)));
    }
    ranks.send(owner, Exchange.TICKET, answers.toBuffer());
  }

  private ByteReader receive(int from, int tag) {
    return new ByteReader(ranks.receive(from, tag).get(0));
  }

  /** Makes one write of a round's parts, so that the connector can encode them on all cores. */
  private void writeOnRoot(DatasetJob job, List<Unit> units, List<Part> parts) {
    long count = parts.stream().mapToLong(part -> part.written().cardinality()).sum();
    Elements values = Elements.allocate(job.info.type(), count);
    RunList runs = new RunList(job.info.shape());
    int done = 0;
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      long number = units.get(i).part();
      int before = done;
      Shipment.forEachRun(
          part.written(),
          (index, first, step, length) -> {
            job.tiling.locate(number, (int) first, (int) length, runs);
            values.put(before + index, part.values(), (int) first, 1, (int) length);
          });
      done += part.written().cardinality();
    }
    RankSession.API.change(
        job.dataset.onRoot(),
        transaction -> {
          transaction.write(job.dataset.token(), runs.toRegion(), values);
          return true;
        });
    session.file.count(new Statistics(0, 1, values.bytes().capacity(), 0));
  }

  /** Gives each parcel to the rank that writes its lane. */
  private void deliver(Round round, List<Parcel> parcels) {
    List<Integer> lanes = session.concentrators();
    if (lanes.isEmpty()) {
      session.outlet.hold(parcels, session.settings());
      return;
    }
    int me = ranks.rank();
    Map<Integer, List<Parcel>> byRank =
        parcels.stream().collect(Collectors.groupingBy(parcel -> lanes.get(parcel.lane())));
    BitSet targets = new BitSet();
    if (round.producers.get(me)) {
      lanes.forEach(targets::set);
    }
    exchange.run(
        targets,
        to -> wrap(byRank.getOrDefault(to, List.of())),
        lanes.contains(me) ? round.producers : new BitSet(),
        (from, message) ->
            session.outlet.hold(
                from == me ? byRank.getOrDefault(me, List.of()) : unwrap(message),
                session.settings()));
  }

  private static List<ByteBuffer> wrap(List<Parcel> parcels) {
    List<ByteBuffer> message = new ArrayList<>();
    for (Parcel parcel : parcels) {
      message.add(new ByteWriter().number(parcel.lane()).toBuffer());
      message.add(parcel.address());
      message.add(parcel.bytes());
    }
    return message;
  }

  private static List<Parcel> unwrap(List<ByteBuffer> message) {
    List<Parcel> parcels = new ArrayList<>();
    for (Iterator<ByteBuffer> in = message.iterator(); in.hasNext(); ) {
      parcels.add(new Parcel(new ByteReader(in.next()).integer(), in.next(), in.next()));
    }
    return parcels;
  }
}
