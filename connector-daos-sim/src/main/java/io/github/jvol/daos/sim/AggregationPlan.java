package io.github.jvol.daos.sim;

import io.github.jvol.daos.store.EpochState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The stretches of epochs that have something to merge, as of one moment. It stays safe to run,
 * since no later handle or snapshot can reach below the limit.
 */
record AggregationPlan(long container, long limit, long thinned, List<Aggregation> stretches) {
  static AggregationPlan read(Sql sql, long container, EpochState state) throws SQLException {
    long limit = Math.min(state.containerLre(), state.containerHce());
    long merged = sql.number("SELECT merged FROM container WHERE id = ?", container);
    long after =
        sql.number(
            "SELECT max(epoch) FROM snapshot WHERE container = ? AND epoch < ?", container, merged);
    List<Long> readable =
        sql.numbers(
            "SELECT epoch FROM snapshot WHERE container = ? AND epoch >= ? AND epoch < ? ORDER BY 1",
            container,
            merged,
            limit);
    readable.add(limit);
    List<Aggregation> stretches = new ArrayList<>();
    for (long upTo : readable) {
      if (upTo > after + 1 && upTo > merged) {
        stretches.add(new Aggregation(container, after, Math.max(after + 1, merged), upTo));
      }
      after = upTo;
    }
    return new AggregationPlan(
        container,
        limit,
        sql.number("SELECT thinned FROM container WHERE id = ?", container),
        stretches);
  }

  void run(Database service, Targets targets) {
    if (stretches.isEmpty()) {
      return;
    }
    long marked = service.read(sql -> CommitMarks.namedEpoch(sql, container));
    Targets.inParallel(
        targets.all(), target -> stretches.forEach(stretch -> stretch.run(target, marked)));
    targets.flush();
    service.change(
        false,
        sql ->
            sql.run(
                "UPDATE container SET merged = ? WHERE id = ? AND thinned = ?",
                limit,
                container,
                thinned));
  }
}
