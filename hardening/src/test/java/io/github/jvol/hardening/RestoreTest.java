package io.github.jvol.hardening;

import static io.github.jvol.hardening.Backups.check;
import static io.github.jvol.hardening.Backups.copy;
import static io.github.jvol.hardening.Backups.write;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Snapshot;
import io.github.jvol.Transaction;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.Epoch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups are made beside a writer, and put back under open handles. */
class RestoreTest {
  @TempDir Path top;
  private Path live;

  @BeforeEach
  void makeFolder() throws IOException {
    live = Files.createDirectory(top.resolve("live"));
  }

  static List<Arguments> cases() {
    List<Arguments> cases = new ArrayList<>();
    for (String connector : List.of("native", "subfiling", "folder", "daos-sim")) {
      for (int commits : new int[] {0, 3, 5}) {
        for (boolean renamed : List.of(false, true)) {
          // SQLite forbids overwriting a database that is open.
          if (renamed || !connector.equals("daos-sim")) {
            cases.add(Arguments.of(connector, renamed, commits, 0));
            cases.add(Arguments.of(connector, renamed, commits, 2));
          }
        }
      }
    }
    return cases;
  }

  private void putBack(Path backup, boolean renamed) throws IOException {
    if (renamed) {
      Files.move(live, Files.createTempDirectory(top, "old").resolve("live"));
      Files.move(backup, live);
    } else {
      copy(backup, live);
    }
  }

  private static void holdsOrIsStale(int generation, Snapshot snapshot) {
    try {
      check(generation, snapshot.root());
    } catch (StaleException gone) {
      // Anything but other values.
    }
  }

  /** The file has 3 commits after the backup, which has fewer, as many or more of its own. */
  @ParameterizedTest
  @MethodSource("cases")
  void handlesFollowABackup(String connector, boolean renamed, int commits, int retain)
      throws IOException {
    String location = Backups.in(live, connector) + "&retain=" + retain;
    Backups.create(location, 1).close();
    Path backup = copy(live, top.resolve("backup"));
    write(
        Backups.in(backup, connector) + "&retain=0",
        IntStream.range(0, commits).map(i -> 21 + i).toArray());
    int restored = commits == 0 ? 1 : 20 + commits;
    try (JvolFile writer = Jvol.edit(location)) {
      write(writer, 2, 3, 4);
      try (JvolFile reader = Jvol.open(location)) {
        check(4, reader.root());
        Snapshot unread = writer.at(3);
        Epoch undone = writer.epoch();
        putBack(backup, renamed);

        check(restored, location);
        holdsOrIsStale(3, unread);
        for (JvolFile file : List.of(reader, writer)) {
          assertEquals(1 + commits, file.refresh());
          check(restored, file.root());
        }
        try (Snapshot common = reader.at(1)) {
          check(1, common.root());
        }
        write(writer, 31, 32, 33);
        check(33, writer.root());
        assertEquals(4 + commits, reader.refresh());
        check(33, reader.root());
        holdsOrIsStale(3, unread);
        assertThrows(StaleException.class, () -> reader.at(undone));
      }
    }
    check(33, location);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 5})
  void aSnapshotFromBeforeTheBackupForgetsTheCommitsThatItUndid(int commits) throws IOException {
    String location = Backups.in(live, "native");
    try (JvolFile file = Backups.create(location + "&cache=0", 1);
        Snapshot first = file.snapshot()) {
      Path backup = copy(live, top.resolve("backup"));
      try (JvolFile other = Jvol.edit(Backups.in(backup, "native"))) {
        for (int i = 0; i < commits; i++) {
          other.update(root -> root.createDataset("d" + root.names().size(), Backups.values(9)));
        }
      }
      write(file, 2, 3, 4);
      check(1, first.root());
      putBack(backup, false);
      check(1, first.root());
      write(file, 5); // With no refresh.
      check(5, file.root());
      check(1, first.root());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"native", "folder"})
  void anObjectOfAnUndoneEpochCannotBeLinked(String connector) throws IOException {
    try (JvolFile file = Backups.create(Backups.in(live, connector), 1)) {
      Path backup = copy(live, top.resolve("backup"));
      file.update(root -> root.createDataset("undone", new int[] {1}));
      Dataset undone = file.root().dataset("undone");
      putBack(backup, false);
      file.update(root -> root.createDataset("other!", new int[] {2}));
      assertThrows(
          InvalidException.class, () -> file.update(root -> root.createHardLink("l", undone)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"native", "subfiling", "folder", "daos-sim"})
  void aCopyBesideAWriterIsOneWholeEpoch(String connector) {
    String location = Backups.in(live, connector);
    AtomicBoolean done = new AtomicBoolean();
    try (JvolFile writer = Backups.create(location, 1)) {
      CompletableFuture<Void> writing =
          CompletableFuture.runAsync(
              () -> {
                for (int next = 2; next < 500 && !done.get(); next++) {
                  write(writer, next);
                }
              });
      try {
        for (int i = 0; i < 10; i++) {
          try (JvolFile source = Jvol.open(location);
              JvolFile backup =
                  Jvol.replace(
                      Backups.in(top, "native"),
                      root -> root.copyContent(source.root(), CopyOptions.defaults()))) {
            check((int) source.epoch().number(), backup.root());
          }
        }
      } finally {
        done.set(true);
        writing.join();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"native", "subfiling", "folder"})
  void filesCopiedDuringAnEmptyTransactionHaveTheWholeHistory(String connector) throws IOException {
    String location = Backups.in(live, connector);
    try (JvolFile writer = Backups.create(location, 1);
        JvolFile holder = Jvol.edit(location)) {
      write(writer, 2, 3);
      Transaction pause = holder.begin();
      assertThrows(BusyException.class, () -> write(writer, 4));
      Path backup = copy(live, top.resolve("backup"));
      pause.abort();
      write(writer, 4);
      try (JvolFile kept = Jvol.open(Backups.in(backup, connector))) {
        assertTrue(kept.epochs().size() == 4 && kept.epoch().number() == 3);
        IntStream.of(1, 2, 3).forEach(epoch -> check(epoch, kept.at(epoch).root()));
      }
    }
  }
}
