package io.github.jvol.daos.sim;

import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Change;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.Extent;
import io.github.jvol.daos.store.Key;
import io.github.jvol.error.BusyException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes by one handle in one epoch, within a transaction of one target. */
record TargetWriter(Sql sql, long container, long handle, long epoch) {
  private static final byte[] ANY = {};

  private static final String OVERLAPS_WRITE =
      "SELECT 1 FROM akey k"
          + TargetDatabase.OVERLAPPING
          + " CROSS JOIN version v ON v.extent = x.id AND v.epoch = ?7 AND v.handle <> ?8"
          + " WHERE k.container = ?1 AND k.object = ?2 AND k.dkey = ?3 AND k.akey = ?4 LIMIT 1";

  private static final String OVERLAPS_PUNCH =
      "SELECT 1 FROM punch WHERE container = ?1 AND object = ?2 AND epoch = ?5 AND handle <> ?6"
          + " AND (x'' IN (dkey, ?3) OR dkey = ?3) AND (x'' IN (akey, ?4) OR akey = ?4) LIMIT 1";

  /**
   * Returns SQL for the akeys k under the punch of container ?1, object ?2, dkey ?3 and akey ?4.
   */
  static String under(byte[] dkey, byte[] akey) {
    return "k.container = ?1 AND k.object = ?2"
        + (dkey.length == 0 ? " AND ?3 = x''" : " AND k.dkey = ?3")
        + (akey.length == 0 ? " AND ?4 = x''" : " AND k.akey = ?4");
  }

  /** Returns the bytes that were written. */
  long apply(List<Change> changes) throws SQLException {
    boolean contested = isContested("version") || isContested("punch");
    long bytes = 0;
    for (Change change : changes) {
      if (change instanceof Change.Update update) {
        if (contested) {
          checkAlone(update);
        }
        update(update);
        bytes += update.data().remaining();
      } else {
        punch((Change.Punch) change, contested);
      }
    }
    return bytes;
  }

  /** Tells whether another handle has written in this epoch. If not, nothing can overlap. */
  private boolean isContested(String table) throws SQLException {
    String others =
        "EXISTS (SELECT 1 FROM " + table + " WHERE container = ?1 AND epoch = ?2 AND handle ";
    return sql.number("SELECT " + others + "< ?3) OR " + others + "> ?3)", container, epoch, handle)
        != 0;
  }

  private void refuseIf(long overlaps) {
    if (overlaps != 0) {
      throw new BusyException("another handle has changed the same records in epoch " + epoch);
    }
  }

  private void checkAlone(Change.Update update) throws SQLException {
    long object = update.address().object();
    byte[] dkey = update.address().dkey().bytes();
    byte[] akey = update.address().akey().bytes();
    refuseIf(sql.number(OVERLAPS_PUNCH, container, object, dkey, akey, epoch, handle));
    for (Extent extent : update.extents()) {
      refuseIf(
          sql.number(
              OVERLAPS_WRITE,
              container,
              object,
              dkey,
              akey,
              extent.first(),
              extent.end(),
              epoch,
              handle));
    }
  }

  private void update(Change.Update update) throws SQLException {
    Address at = update.address();
    long akey =
        idOf(
            "SELECT id FROM akey WHERE container = ? AND object = ? AND dkey = ? AND akey = ?",
            "INSERT INTO akey VALUES (NULL, ?, ?, ?, ?)",
            container,
            at.object(),
            at.dkey().bytes(),
            at.akey().bytes());
    ByteBuffer data = update.data().duplicate();
    int recordSize = (int) (data.remaining() / Container.count(update.extents()));
    long perPiece = Math.max(1, TargetDatabase.PIECE_BYTES / recordSize);
    for (Extent extent : update.extents()) {
      for (long first = extent.first(); first < extent.end(); ) {
        long count = Math.min(extent.end() - first, perPiece - first % perPiece);
        byte[] piece = new byte[(int) count * recordSize];
        data.get(piece);
        insert(akey, new Extent(first, count), piece);
        first += count;
      }
    }
  }

  /** Stores a version, in place of one for just that extent and epoch. */
  void insert(long akey, Extent extent, byte[] data) throws SQLException {
    int span =
        TargetDatabase.SPANS.stream()
            .filter(each -> each >= extent.count())
            .findFirst()
            .orElseThrow();
    long id =
        idOf(
            "SELECT id FROM extent WHERE akey = ? AND span = ? AND first = ? AND count = ?",
            "INSERT INTO extent VALUES (NULL, ?, ?, ?, ?)",
            akey,
            span,
            extent.first(),
            extent.count());
    // The new row comes last in the order of ids, and a replacement fires no trigger.
    sql.run(
        "INSERT OR REPLACE INTO version VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        id,
        epoch,
        container,
        handle,
        ExtentVersion.checksum(epoch, extent.first(), data),
        data);
  }

  private long idOf(String select, String insert, Object... values) throws SQLException {
    long id = sql.number(select, values);
    if (id != 0) {
      return id;
    }
    sql.run(insert, values);
    return sql.number("SELECT last_insert_rowid()");
  }

  /** A punch hides earlier epochs only, so the handle's writes in its own epoch are deleted. */
  private void punch(Change.Punch punch, boolean contested) throws SQLException {
    byte[] dkey = bytesOf(punch.dkey());
    byte[] akey = bytesOf(punch.akey());
    Object[] values = {container, punch.object(), dkey, akey, epoch, handle};
    String written =
        "SELECT v.id FROM akey k CROSS JOIN extent x ON x.akey = k.id CROSS JOIN version v"
            + " ON v.extent = x.id AND v.epoch = ?5 WHERE "
            + under(dkey, akey);
    if (contested) {
      refuseIf(sql.number(OVERLAPS_PUNCH, values));
      refuseIf(sql.number(written + " AND v.handle <> ?6 LIMIT 1", values));
    }
    sql.run("DELETE FROM version WHERE id IN (" + written + " AND v.handle = ?6)", values);
    sql.run("INSERT OR IGNORE INTO punch VALUES (?, ?, ?, ?, ?, ?)", values);
  }

  private static byte[] bytesOf(@Nullable Key key) {
    return key == null ? ANY : key.bytes();
  }
}
