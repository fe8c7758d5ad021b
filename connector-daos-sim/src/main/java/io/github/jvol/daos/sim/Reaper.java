package io.github.jvol.daos.sim;

import io.github.jvol.connectors.kv.FileLocks;
import io.github.jvol.daos.store.Container;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.StorageException;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/**
 * Finishes closing handles, also those of dead processes, and frees destroyed containers. Any
 * connection may do it, and several at once.
 */
record Reaper(PoolFolder folder, Database service, Targets targets, String session) {
  private record Closing(long id, long container, long hce, boolean wrote, boolean own) {}

  void run() {
    List<Closing> handles =
        service.write(
            false,
            sql -> {
              markDead(sql);
              return sql.list(
                  row ->
                      new Closing(
                          row.getLong(1),
                          row.getLong(2),
                          row.getLong(3),
                          row.getLong(4) != Container.NO_HOLD,
                          row.getBoolean(5)),
                  "SELECT id, container, hce, lhe, session = ? FROM handle WHERE closing",
                  session);
            });
    handles.forEach(this::finish);
    service
        .read(
            sql ->
                sql.numbers(
                    "SELECT id FROM container c WHERE label IS NULL AND NOT EXISTS (SELECT 1 FROM handle WHERE container = c.id)"))
        .forEach(this::purge);
  }

  /** This runs under the service's lock, or one prober could take another for the living owner. */
  private void markDead(Sql sql) throws SQLException {
    for (String other :
        sql.list(
            row -> row.getString(1),
            "SELECT DISTINCT session FROM handle WHERE session <> ? AND NOT closing",
            session)) {
      try (Closeable free = FileLocks.tryLock(folder.session(other))) {
        if (free != null) {
          markClosing(sql, other);
        }
      } catch (IOException | IllegalArgumentException e) {
        throw new StorageException("cannot check a session of the pool: " + e, e);
      }
    }
  }

  static void markClosing(Sql sql, String session) throws SQLException {
    sql.run("UPDATE handle SET closing = 1 WHERE session = ?", session);
  }

  private void finish(Closing handle) {
    if (handle.wrote()) {
      // Another connection's writer may have asked for durability, even if this one has not.
      new Targets(targets.all(), targets.durable() || !handle.own())
          .discard(handle.container(), handle.id(), handle.hce() + 1, Container.NO_HOLD);
    }
    service.change(
        false,
        sql -> {
          sql.run("DELETE FROM handle WHERE id = ?", handle.id());
          PoolService.advance(sql, handle.container());
        });
  }

  private void purge(long container) {
    targets.purge(container);
    service.change(
        false,
        sql -> {
          sql.run("DELETE FROM snapshot WHERE container = ?", container);
          sql.run("DELETE FROM attribute WHERE container = ?", container);
          sql.run("DELETE FROM mark WHERE container = ?", container);
          sql.run("DELETE FROM container WHERE id = ?", container);
        });
  }

  /** Runs after something that has succeeded. What is left undone, the next connection does. */
  void attempt() {
    try {
      run();
    } catch (StorageException | CorruptException | StaleException e) {
      System.getLogger(Reaper.class.getPackageName())
          .log(System.Logger.Level.WARNING, "clean-up of the pool is put off: {0}", e.getMessage());
    }
  }
}
