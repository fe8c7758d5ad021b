package io.github.jvol.bench;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Options;
import io.github.jvol.type.Datatypes;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The daos-sim connector beside plain SQLite, and beside itself with a long history. */
final class DaosTasks {
  private static final int BYTES = 256 << 20;
  private static final int BLOB_BYTES = 1 << 20;
  private static final int EPOCHS = 10_000;
  private static final int READS = 20_000;

  /** What a target runs with: a commit survives the process's death, and damages nothing else. */
  private static final String LIKE_A_TARGET =
      "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";

  private DaosTasks() {}

  private static Location in(Path pool) {
    return Location.of("daos-sim", "bench").with("pool", pool.toString()).with(Options.SYNC, false);
  }

  /** Each round starts by deleting the workload's own path, so what it reads lies beside that. */
  private static Path inputOf(Path path) {
    return path.resolveSibling(path.getFileName() + "-input");
  }

  private static byte[] bytes() {
    byte[] bytes = new byte[BYTES];
    new SplittableRandom(1).nextBytes(bytes);
    return bytes;
  }

  private static void check(byte[] read) {
    FieldData.require(Arrays.equals(bytes(), read), "the bytes");
  }

  private static Path put(Path pool, byte[] bytes) {
    DatasetSpec spec = DatasetSpec.of(Datatypes.INT8, BYTES).chunks(BLOB_BYTES);
    Jvol.replace(in(pool), root -> root.createDataset("bytes", spec).write(bytes)).close();
    return pool;
  }

  private static byte[] get(Path pool, byte[] into) {
    try (JvolFile file = Jvol.open(in(pool))) {
      file.root().dataset("bytes").read(Selection.all(), Memory.of(into));
      return into;
    }
  }

  private static Path insert(Path file, byte[] bytes) {
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = sqlite.createStatement()) {
      statement.executeUpdate(
          LIKE_A_TARGET + "; DROP TABLE IF EXISTS blobs; CREATE TABLE blobs (data BLOB)");
      sqlite.setAutoCommit(false);
      try (PreparedStatement insert = sqlite.prepareStatement("INSERT INTO blobs VALUES (?)")) {
        byte[] blob = new byte[BLOB_BYTES];
        for (int at = 0; at < BYTES; at += BLOB_BYTES) {
          System.arraycopy(bytes, at, blob, 0, BLOB_BYTES);
          insert.setBytes(1, blob);
          insert.executeUpdate();
        }
      }
      sqlite.commit();
      return file;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] select(Path file, byte[] into) {
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = sqlite.createStatement();
        ResultSet rows = statement.executeQuery("SELECT data FROM blobs ORDER BY rowid")) {
      for (int at = 0; rows.next(); at += BLOB_BYTES) {
        System.arraycopy(rows.getBytes(1), 0, into, at, BLOB_BYTES);
      }
      return into;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static Task<Path> write(Path pool) {
    byte[] bytes = bytes();
    return new Task<>(() -> put(pool, bytes), written -> check(get(written, new byte[BYTES])));
  }

  static Task<Path> writeBlobs(Path file) {
    byte[] bytes = bytes();
    return new Task<>(
        () -> insert(file, bytes), written -> check(select(written, new byte[BYTES])));
  }

  static Task<byte[]> read(Path path) {
    Path pool = put(inputOf(path), bytes());
    byte[] into = new byte[BYTES];
    return new Task<>(() -> get(pool, into), DaosTasks::check);
  }

  static Task<byte[]> readBlobs(Path path) {
    Path file = insert(inputOf(path), bytes());
    byte[] into = new byte[BYTES];
    return new Task<>(() -> select(file, into), DaosTasks::check);
  }

  /** Reads one element again and again, from the store each time. Every epoch is kept. */
  static Task<Long> readElement(Path path, boolean overwritten) {
    Location location = in(inputOf(path)).with(Options.CACHE, 0L);
    Selection element = Selection.slice("500");
    try (JvolFile file =
        Jvol.replace(
            location,
            root -> root.createDataset("x", DatasetSpec.of(Datatypes.INT32, 1000).chunks(1000)))) {
      for (int value = overwritten ? 1 : EPOCHS; value <= EPOCHS; value++) {
        int[] one = {value};
        file.update(root -> root.dataset("x").write(element, one));
      }
    }
    return new Task<>(
        () -> {
          try (JvolFile file = Jvol.open(location)) {
            Dataset x = file.root().dataset("x");
            return IntStream.range(0, READS).mapToLong(i -> x.readInts(element)[0]).sum();
          }
        },
        sum -> FieldData.require(sum == (long) READS * EPOCHS, "the element's values"));
  }
}
