package io.github.jvol.daos.sim;

import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.EpochState;
import io.github.jvol.daos.store.Mode;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.Text;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;

/**
 * The pool's own database: containers, handles and snapshots. One transaction here is a commit for
 * all targets.
 */
final class PoolService {
  private static final String SCHEMA =
      """
      CREATE TABLE pool (uuid TEXT NOT NULL, targets INTEGER NOT NULL);
      CREATE TABLE counters (target INTEGER PRIMARY KEY, updates INTEGER NOT NULL DEFAULT 0,
        written INTEGER NOT NULL DEFAULT 0, fetches INTEGER NOT NULL DEFAULT 0,
        read INTEGER NOT NULL DEFAULT 0);
      -- Without a label, a container is new or destroyed, and goes once it has no handle.
      -- highest: the highest HCE that any handle has had. merged: aggregation is done below it.
      -- thinned: how often snapshots were destroyed.
      CREATE TABLE container (id INTEGER PRIMARY KEY AUTOINCREMENT, label BLOB UNIQUE,
        uuid TEXT UNIQUE, hce INTEGER NOT NULL DEFAULT 0, highest INTEGER NOT NULL DEFAULT 0,
        merged INTEGER NOT NULL DEFAULT 0, thinned INTEGER NOT NULL DEFAULT 0);
      -- A closing handle keeps its hold until its uncommitted writes are gone.
      CREATE TABLE handle (id INTEGER PRIMARY KEY AUTOINCREMENT, container INTEGER NOT NULL,
        session TEXT NOT NULL, mode TEXT NOT NULL, hce INTEGER NOT NULL, lhe INTEGER NOT NULL,
        lre INTEGER NOT NULL, closing INTEGER NOT NULL DEFAULT 0);
      CREATE INDEX handle_by_container ON handle (container);
      CREATE TABLE snapshot (container INTEGER NOT NULL, epoch INTEGER NOT NULL,
        PRIMARY KEY (container, epoch)) WITHOUT ROWID;
      CREATE TABLE attribute (container INTEGER NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL,
        PRIMARY KEY (container, name)) WITHOUT ROWID;
      """;

  private static final String STATE =
      """
      SELECT h.hce, h.lhe, h.lre, c.hce, (SELECT min(lre) FROM handle WHERE container = c.id),
        coalesce((SELECT min(epoch) FROM snapshot WHERE container = c.id), -1)
      FROM handle h JOIN container c ON c.id = h.container WHERE h.id = ? AND h.session = ? AND NOT h.closing
      """;

  private PoolService() {}

  static void create(Path file, String uuid, int targets) {
    Database.create(
        file,
        SCHEMA,
        sql -> {
          sql.run("INSERT INTO pool VALUES (?, ?)", uuid, targets);
          for (int index = 0; index < targets; index++) {
            sql.run("INSERT INTO counters (target) VALUES (?)", index);
          }
        });
  }

  static StaleException closed() {
    return new StaleException("the container has been destroyed or replaced, or its handle closed");
  }

  static EpochState state(Sql sql, long handle, String session) throws SQLException {
    return sql.find(
            row ->
                new EpochState(
                    row.getLong(1),
                    row.getLong(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6) < 0 ? OptionalLong.empty() : OptionalLong.of(row.getLong(6))),
            STATE,
            handle,
            session)
        .orElseThrow(PoolService::closed);
  }

  /** Raises a container's HCE as far as its handles' commits and holds now allow. */
  static void advance(Sql sql, long container) throws SQLException {
    sql.run(
        "UPDATE container SET hce = max(hce, min(highest,"
            + " coalesce((SELECT min(lhe) - 1 FROM handle WHERE container = ?1), highest))) WHERE id = ?1",
        container);
  }

  /** Returns the container of a label, or 0. */
  static long labelled(Sql sql, String label) throws SQLException {
    return sql.number("SELECT id FROM container WHERE label = ?", Text.encode(label));
  }

  static long openHandle(Sql sql, long container, String session, Mode mode) throws SQLException {
    if (mode != Mode.READ_ONLY) {
      List<String> writers = writers(sql, container);
      if (mode == Mode.SOLE_WRITER
          ? !writers.isEmpty()
          : writers.contains(Mode.SOLE_WRITER.name())) {
        throw busy();
      }
    }
    return sql.number(
        "INSERT INTO handle (container, session, mode, hce, lhe, lre) SELECT id, ?, ?, hce, ?, hce FROM container WHERE id = ? RETURNING id",
        session,
        mode.name(),
        Container.NO_HOLD,
        container);
  }

  /** Takes a container's name and handles away, which leaves it to be collected. */
  static void destroy(Sql sql, long container) throws SQLException {
    if (!writers(sql, container).isEmpty()) {
      throw busy();
    }
    sql.run("UPDATE container SET label = NULL, uuid = NULL WHERE id = ?", container);
    sql.run("DELETE FROM handle WHERE container = ?", container);
  }

  private static List<String> writers(Sql sql, long container) throws SQLException {
    return sql.list(
        row -> row.getString(1),
        "SELECT mode FROM handle WHERE container = ? AND mode <> ?",
        container,
        Mode.READ_ONLY.name());
  }

  private static BusyException busy() {
    return new BusyException("another writer has the container open");
  }
}
