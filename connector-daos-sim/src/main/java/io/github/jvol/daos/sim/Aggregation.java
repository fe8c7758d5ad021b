package io.github.jvol.daos.sim;

import com.google.common.collect.Lists;
import io.github.jvol.daos.store.Extent;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Merges the versions between two epochs that stay readable. Such a version is needed only as far
 * as it can be seen at the later one.
 *
 * @param after the readable epoch before them, or 0
 * @param unmerged the first epoch whose changes may hide something that has not been merged yet
 * @param upTo the readable epoch that ends them
 */
record Aggregation(long container, long after, long unmerged, long upTo) {
  private static final int AKEYS_AT_ONCE = 256;

  /** The handle of what aggregation writes, which is no handle. */
  private static final long NOBODY = 0;

  private static final String VERSIONS =
      "SELECT "
          + ExtentVersion.COLUMNS
          + " FROM extent x CROSS JOIN version v ON v.extent = x.id"
          + " WHERE x.akey = ? AND v.epoch > ? AND v.epoch <= ?";
  private static final String PUNCHED =
      "SELECT " + TargetDatabase.punchedAt("?1") + " FROM akey k WHERE k.id = ?2";

  /** Merges on one target; {@code marked} is the epoch of the mark that the service names. */
  void run(TargetDatabase target, long marked) {
    for (List<Long> akeys : Lists.partition(target.read(this::touched), AKEYS_AT_ONCE)) {
      target.write(
          sql -> {
            // A service from before these epochs must no longer be taken for this target's.
            CommitMarks.dropBefore(sql, container, marked);
            for (long akey : akeys) {
              merge(sql, akey);
            }
            return akeys;
          });
    }
    if (after == 0) {
      // Nothing older is left for these punches to hide.
      target.write(
          sql ->
              sql.run(
                  "DELETE FROM punch INDEXED BY punch_by_epoch WHERE container = ? AND epoch <= ?",
                  container,
                  upTo));
    }
  }

  /** Returns the akeys that were written or punched. */
  List<Long> touched(Sql sql) throws SQLException {
    Set<Long> akeys =
        new TreeSet<>(
            sql.numbers(
                "SELECT DISTINCT x.akey FROM version v CROSS JOIN extent x ON x.id = v.extent"
                    + " WHERE v.container = ? AND v.epoch BETWEEN ? AND ?",
                container,
                unmerged,
                upTo));
    List<List<Long>> punched =
        sql.list(
            row ->
                sql.numbers(
                    "SELECT k.id FROM akey k WHERE "
                        + TargetWriter.under(row.getBytes(2), row.getBytes(3)),
                    container,
                    row.getLong(1),
                    row.getBytes(2),
                    row.getBytes(3)),
            "SELECT object, dkey, akey FROM punch INDEXED BY punch_by_epoch WHERE container = ? AND epoch > ? AND epoch <= ?",
            container,
            after,
            upTo);
    punched.forEach(akeys::addAll);
    return List.copyOf(akeys);
  }

  List<ExtentVersion> versions(Sql sql, long akey) throws SQLException {
    return sql.list(ExtentVersion::read, VERSIONS, akey, after, upTo);
  }

  /** Returns what the later epoch sees of an akey's versions. */
  List<ExtentVersion.Part> seen(Sql sql, long akey, List<ExtentVersion> versions)
      throws SQLException {
    long punched = sql.number(PUNCHED, upTo, akey);
    return ExtentVersion.visible(
        versions.stream().filter(version -> version.epoch() >= punched).toList(), Extent.ALL);
  }

  private void merge(Sql sql, long akey) throws SQLException {
    // A rival aggregation may have freed the akey's number for another container's use.
    if (sql.number("SELECT container FROM akey WHERE id = ?", akey) != container) {
      return;
    }
    List<ExtentVersion> versions = versions(sql, akey);
    Map<ExtentVersion, List<ExtentVersion.Part>> seen =
        seen(sql, akey, versions).stream()
            .collect(Collectors.groupingBy(ExtentVersion.Part::version));
    // Hidden versions go first, since a trimmed one may take the place of one of them.
    for (ExtentVersion version : versions) {
      if (!seen.containsKey(version)) {
        sql.run("DELETE FROM version WHERE id = ?", version.id());
      }
    }
    for (ExtentVersion version : versions) {
      List<ExtentVersion.Part> parts = seen.get(version);
      if (parts != null
          && 2 * parts.stream().mapToLong(part -> part.extent().count()).sum()
              < version.extent().count()) {
        trim(sql, akey, version, parts);
      }
    }
  }

  private void trim(Sql sql, long akey, ExtentVersion version, List<ExtentVersion.Part> parts)
      throws SQLException {
    byte[] data = version.load(sql);
    TargetWriter writer = new TargetWriter(sql, container, NOBODY, version.epoch());
    for (ExtentVersion.Part part : parts) {
      Extent extent = part.extent();
      writer.insert(
          akey,
          extent,
          Arrays.copyOfRange(
              data, version.offsetOf(extent.first()), version.offsetOf(extent.end())));
    }
    sql.run("DELETE FROM version WHERE id = ?", version.id());
  }
}
