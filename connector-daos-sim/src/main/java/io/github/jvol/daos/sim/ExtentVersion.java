package io.github.jvol.daos.sim;

import io.github.jvol.daos.store.Extent;
import io.github.jvol.error.CorruptException;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * One stored write to an extent, without its bytes.
 *
 * @param id its row, which also orders the writes of one epoch
 */
record ExtentVersion(long id, long epoch, Extent extent, int recordSize) {
  /** The columns that {@link #read} takes, of an extent x and its version v. */
  static final String COLUMNS = "v.id, v.epoch, x.first, x.count, length(v.data)";

  /** The records of a version that no newer one hides. */
  record Part(ExtentVersion version, Extent extent) {}

  static ExtentVersion read(ResultSet row) throws SQLException {
    long first = row.getLong(3);
    long count = row.getLong(4);
    long bytes = row.getLong(5);
    if (first < 0 || count < 1 || first + count < 0 || bytes < count || bytes % count != 0) {
      throw new CorruptException(
          "a target has " + bytes + " bytes for " + count + " records at " + first);
    }
    return new ExtentVersion(
        row.getLong(1), row.getLong(2), new Extent(first, count), (int) (bytes / count));
  }

  /** Returns what can be seen of some versions within an extent, the newest first. */
  static List<Part> visible(List<ExtentVersion> versions, Extent within) {
    List<ExtentVersion> newestFirst = new ArrayList<>(versions);
    newestFirst.sort(
        Comparator.comparingLong(ExtentVersion::epoch)
            .thenComparingLong(ExtentVersion::id)
            .reversed());
    // The runs that no version has covered yet, each from its key up to its value.
    TreeMap<Long, Long> open = new TreeMap<>(Map.of(within.first(), within.end()));
    List<Part> parts = new ArrayList<>();
    for (ExtentVersion version : newestFirst) {
      Extent extent = version.extent;
      Map.Entry<Long, Long> run;
      while ((run = open.lowerEntry(extent.end())) != null && run.getValue() > extent.first()) {
        long first = Math.max(run.getKey(), extent.first());
        long end = Math.min(run.getValue(), extent.end());
        parts.add(new Part(version, new Extent(first, end - first)));
        if (run.getKey() < first) {
          open.put(run.getKey(), first);
        } else {
          open.remove(first);
        }
        if (end < run.getValue()) {
          open.put(end, run.getValue());
        }
      }
    }
    return parts;
  }

  /** SQLite checks its structure but not its content. The sum also ties bytes to their place. */
  static int checksum(long epoch, long first, byte[] data) {
    CRC32C crc = new CRC32C();
    crc.update(ByteBuffer.allocate(16).putLong(epoch).putLong(first).flip());
    crc.update(data);
    return (int) crc.getValue();
  }

  byte[] load(Sql sql) throws SQLException {
    return sql.find(
            row -> {
              byte[] data = row.getBytes(1);
              if (data == null || row.getInt(2) != checksum(epoch, extent.first(), data)) {
                throw new CorruptException(
                    "records from index "
                        + extent.first()
                        + " fail their checksum: a target's database is damaged");
              }
              return data;
            },
            "SELECT data, checksum FROM version WHERE id = ?",
            id)
        .orElseThrow(() -> new CorruptException("a target's index names records that it lacks"));
  }

  /** Returns where a record starts in the version's bytes. */
  int offsetOf(long index) {
    return (int) (index - extent.first()) * recordSize;
  }
}
