package io.github.jvol.daos.sim;

import com.google.common.base.Throwables;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnsupportedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.SQLiteOpenMode;

/**
 * One SQLite file in write-ahead mode, where readers do not wait. It is thread-safe. Transactions
 * are short, since every process of the pool shares the one write lock.
 */
final class Database implements AutoCloseable {
  static final int FORMAT = 1;
  private static final int APPLICATION = 0x6a764453; // "jvDS"
  private static final int BUSY_MILLIS = 60_000;
  private static final int LOG_BYTES = 64 << 20;

  interface Work<T> {
    T run(Sql sql) throws SQLException;
  }

  interface Action {
    void run(Sql sql) throws SQLException;
  }

  private static volatile boolean loaded;

  private final Path file;
  private final Deque<Sql> idle = new ArrayDeque<>();
  private final Object writer = new Object();
  private final Optional<Object> key;
  private boolean closed;

  private Database(Path file) {
    this.file = file;
    key = keyOf(file);
  }

  /** Without keys, as on Windows, the system refuses to replace a database that is open. */
  private static Optional<Object> keyOf(Path file) {
    try {
      return Optional.ofNullable(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  boolean isInPlace() {
    return key.equals(keyOf(file));
  }

  /** What is written to a file that has lost its name would be lost with it. */
  void checkInPlace() {
    if (!isInPlace()) {
      throw new StaleException(file + " has been replaced or deleted since the pool was opened");
    }
  }

  static void create(Path file, String schema, Action content) {
    try (Sql sql = connect(file, true)) {
      sql.script(
          "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; BEGIN;"
              + ("PRAGMA application_id = "
                  + APPLICATION
                  + "; PRAGMA user_version = "
                  + FORMAT
                  + ";")
              + schema);
      content.run(sql);
      sql.script("COMMIT");
    } catch (SQLException e) {
      throw failure(file, e);
    }
  }

  static Database open(Path file) {
    Database database = new Database(file);
    try {
      if (database.read(sql -> sql.number("PRAGMA application_id")) != APPLICATION) {
        throw new CorruptException(file + " is not a database of a daos-sim pool");
      }
      long format = database.read(sql -> sql.number("PRAGMA user_version"));
      if (format > FORMAT) {
        throw new UnsupportedException(
            file
                + " has version "
                + format
                + " of the pool format, and this release reads version "
                + FORMAT);
      }
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private static Sql connect(Path file, boolean create) throws SQLException {
    loadSqlite();
    SQLiteConfig config = new SQLiteConfig();
    if (!create) {
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    config.setBusyTimeout(BUSY_MILLIS);
    config.setGetGeneratedKeys(false);
    // Never OFF: a power loss could then ruin the containers of those who do sync.
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    // On macOS a plain sync stops at the drive's cache.
    config.enableFullSync(true);
    // Readers that overlap keep the log from being reused, and by default it never shrinks again.
    config.setJournalSizeLimit(LOG_BYTES);
    // As a URI, a question mark in the path is not taken for the start of options.
    return new Sql(config.createConnection("jdbc:sqlite:" + file.toUri()));
  }

  /** The driver would say only "Error opening connection", and on a second try throw an error. */
  private static void loadSqlite() {
    try {
      loaded = loaded || SQLiteJDBCLoader.initialize();
    } catch (Exception | LinkageError e) {
      String folder = System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"));
      throw new StorageException(
          ("cannot load SQLite's native library (%s). It is unpacked into %s, which must exist, be"
                  + " writable and not be mounted noexec; -Dorg.sqlite.tmpdir=FOLDER names another"
                  + " folder, and -Dorg.sqlite.lib.path=FOLDER one that has a build for this system")
              .formatted(Throwables.getRootCause(e).getMessage(), folder),
          e);
    }
  }

  private static JvolException failure(Path file, SQLException e) {
    return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xFF)) {
      case SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR, SQLITE_CONSTRAINT ->
          new CorruptException("the database " + file + " is damaged: " + e.getMessage(), e);
      case SQLITE_TOOBIG -> new UnsupportedException("a record is too large for SQLite", e);
      default -> new StorageException("the database " + file + " failed: " + e.getMessage(), e);
    };
  }

  /** Runs statements that each see their own moment. */
  <T> T read(Work<T> work) {
    Sql sql = null;
    try {
      sql = borrow();
      T result = work.run(sql);
      if (keep(sql)) {
        sql = null;
      }
      return result;
    } catch (SQLException e) {
      throw failure(file, e);
    } finally {
      // Closing rolls back whatever a failure left open.
      release(sql);
    }
  }

  /** Runs statements that all see one moment. */
  <T> T snapshot(Work<T> work) {
    return read(sql -> transaction(sql, "BEGIN", work));
  }

  /** Runs a transaction. A durable one also makes all earlier ones survive a power loss. */
  <T> T write(boolean durable, Work<T> work) {
    synchronized (writer) {
      checkInPlace();
      return read(
          sql -> {
            if (durable) {
              sql.script("PRAGMA synchronous = FULL");
            }
            T result = transaction(sql, "BEGIN IMMEDIATE", work);
            if (durable) {
              sql.script("PRAGMA synchronous = NORMAL");
            }
            return result;
          });
    }
  }

  void change(boolean durable, Action action) {
    write(
        durable,
        sql -> {
          action.run(sql);
          return true;
        });
  }

  private static <T> T transaction(Sql sql, String begin, Work<T> work) throws SQLException {
    sql.run(begin);
    T result = work.run(sql);
    sql.run("COMMIT");
    return result;
  }

  private Sql borrow() throws SQLException {
    synchronized (idle) {
      if (closed) {
        throw new ClosedException("the connection to the pool is closed");
      }
      if (!idle.isEmpty()) {
        return idle.pop();
      }
    }
    checkInPlace();
    return connect(file, false);
  }

  private boolean keep(Sql sql) {
    synchronized (idle) {
      if (!closed) {
        idle.push(sql);
      }
      return !closed;
    }
  }

  private void release(@Nullable Sql sql) {
    try {
      if (sql != null) {
        sql.close();
      }
    } catch (SQLException e) {
      // What was committed is safe, and a failure here must not hide an earlier one.
      System.getLogger(Database.class.getPackageName())
          .log(System.Logger.Level.WARNING, "cannot close {0}: {1}", file, e.getMessage());
    }
  }

  @Override
  public String toString() {
    return file.toString();
  }

  @Override
  public void close() {
    synchronized (idle) {
      closed = true;
      idle.forEach(this::release);
      idle.clear();
    }
  }
}
