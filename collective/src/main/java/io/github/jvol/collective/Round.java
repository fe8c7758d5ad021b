package io.github.jvol.collective;

import io.github.jvol.spi.Communicator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One rank's view of a round, in which each owner merges as many parts as its memory allows. Every
 * rank works out the same rounds from the same demands, so no plan has to be sent.
 */
final class Round {
  /** A part, and who has values for it. */
  record Unit(DatasetJob job, long part, Writers writers) {}

  /** What this rank owns. */
  final List<Unit> owned = new ArrayList<>();

  /** What this rank has values for, by owner. */
  final Map<Integer, List<Unit>> outgoing = new HashMap<>();

  /** On rank 0: the chunks that each owner needs a ticket for. */
  final Map<Integer, List<Unit>> lent = new TreeMap<>();

  /** The ranks that will have parcels. */
  final BitSet producers = new BitSet();

  /** Plans jobs, which are in the order of their datasets' addresses. */
  static List<Round> plan(List<DatasetJob> jobs, Communicator ranks, TwoPhaseSettings settings) {
    List<Round> rounds = new ArrayList<>();
    int[] chunksOwned = new int[ranks.size()];
    int[] current = new int[ranks.size()];
    long[] filled = new long[ranks.size()];
    for (DatasetJob job : jobs) {
      boolean elected = !job.info.filters().isEmpty() || settings.isOff();
      for (WriterSpans.Span span : job.demand.spans()) {
        for (long part = span.first(); part < span.end(); part++) {
          int owner =
              job.route == DatasetJob.Route.ROOT
                  ? 0
                  : elected ? span.writers().elect(chunksOwned) : job.tiling.aggregator(part);
          if (filled[owner] > 0 && filled[owner] + job.bytesOf(part) > settings.roundBytes()) {
            current[owner]++;
            filled[owner] = 0;
          }
          filled[owner] += job.bytesOf(part);
          if (current[owner] == rounds.size()) {
            rounds.add(new Round());
          }
          rounds.get(current[owner]).add(new Unit(job, part, span.writers()), owner, ranks.rank());
        }
      }
    }
    return rounds;
  }

  private void add(Unit unit, int owner, int me) {
    if (owner == me) {
      owned.add(unit);
    } else if (unit.job.fragments.containsKey(unit.part)) {
      outgoing.computeIfAbsent(owner, key -> new ArrayList<>()).add(unit);
    }
    if (me == 0 && unit.job.route == DatasetJob.Route.CHUNKS) {
      lent.computeIfAbsent(owner, key -> new ArrayList<>()).add(unit);
    }
    if (unit.job.route != DatasetJob.Route.ROOT) {
      producers.set(owner);
    }
  }
}
