package io.github.jvol.bench;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;

/** Commits rows of 1 KiB one at a time, each synced to the disk, in jvol and in SQLite. */
final class DurableCommits {
  static final int COMMITS = 1000;

  private DurableCommits() {}

  static Task<Long> jvol(Path file) {
    return new Task<>(
        () -> {
          try (JvolFile log =
              Jvol.create(file, root -> root.createDataset("rows", HistoryTasks.ROWS))) {
            HistoryTasks.commitRows(log, COMMITS);
            return log.root().dataset("rows").shape().dim(0);
          }
        },
        DurableCommits::check);
  }

  /** The database gets a folder of its own, for its journal's sake. */
  static Task<Long> sqlite(Path folder, String journalMode) {
    byte[] row = new byte[4 * FieldData.ROW];
    return new Task<>(
        () -> {
          Path file = Files.createDirectories(folder).resolve("rows.db");
          try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + file);
              Statement statement = db.createStatement()) {
            statement.execute("PRAGMA journal_mode=" + journalMode);
            statement.execute("PRAGMA synchronous=FULL");
            statement.execute("CREATE TABLE samples (bytes BLOB)");
            try (PreparedStatement insert = db.prepareStatement("INSERT INTO samples VALUES (?)")) {
              for (int i = 0; i < COMMITS; i++) {
                insert.setBytes(1, row);
                insert.executeUpdate();
              }
            }
            try (ResultSet count = statement.executeQuery("SELECT count(*) FROM samples")) {
              return count.getLong(1);
            }
          }
        },
        DurableCommits::check);
  }

  private static void check(long rows) {
    FieldData.require(rows == COMMITS, "the rows");
  }
}
