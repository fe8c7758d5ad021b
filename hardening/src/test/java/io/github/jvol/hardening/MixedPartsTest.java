package io.github.jvol.hardening;

import static io.github.jvol.hardening.Backups.check;
import static io.github.jvol.hardening.Backups.copy;
import static io.github.jvol.hardening.Backups.write;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Transaction;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.StaleException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One of a pool's databases, or of a set's subfiles, comes from another time or place. */
class MixedPartsTest {
  @TempDir Path top;
  private Path live;

  @BeforeEach
  void makeFolder() throws IOException {
    live = Files.createDirectory(top.resolve("live"));
  }

  private static List<Path> parts(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().matches(".*(\\.db|_of_3)")).sorted().toList();
    }
  }

  /** Puts each part of one folder, in turn, among the other parts of another. */
  private void checkEachMix(String connector, Path most, Path one) throws IOException {
    List<Path> strangers = parts(one);
    assertTrue(strangers.size() >= 3);
    for (int i = 0; i < strangers.size(); i++) {
      Path mixed = copy(most, Files.createTempDirectory(top, "mixed"));
      Files.write(parts(mixed).get(i), Files.readAllBytes(strangers.get(i)));
      String location = Backups.in(mixed, connector);
      assertThrows(CorruptException.class, () -> Jvol.open(location), strangers.get(i).toString());
    }
  }

  /** With {@code retain} a set stops growing, so that no length gives an old subfile away. */
  @ParameterizedTest
  @CsvSource({"daos-sim,0", "daos-sim,1", "subfiling,0", "subfiling,1"})
  void anOlderNewerOrDivergedPartIsRefused(String connector, int retain) throws IOException {
    String location = Backups.in(live, connector) + "&retain=" + retain;
    Backups.create(location, 1).close();
    write(location, 2, 3, 4, 5, 6);
    Path older = copy(live, top.resolve("older"));
    Path sibling = copy(live, top.resolve("sibling"));
    write(location, 7);
    write(Backups.in(sibling, connector), 17);
    checkEachMix(connector, live, older);
    checkEachMix(connector, live, sibling);
    if (connector.equals("subfiling") || retain == 1) {
      checkEachMix(connector, older, live);
    }
    check(6, Backups.in(older, connector));
    check(7, location);
  }

  @ParameterizedTest
  @ValueSource(strings = {"daos-sim", "subfiling"})
  void swappedPartsAndThoseOfAnotherFileAreRefused(String connector) throws IOException {
    Path other = Files.createDirectory(top.resolve("other"));
    Backups.create(Backups.in(live, connector), 1).close();
    Backups.create(Backups.in(other, connector), 2).close();
    checkEachMix(connector, live, other);
    List<Path> parts = parts(live);
    byte[] second = Files.readAllBytes(parts.get(1));
    Files.write(parts.get(1), Files.readAllBytes(parts.get(2)));
    Files.write(parts.get(2), second);
    assertThrows(CorruptException.class, () -> Jvol.open(Backups.in(live, connector)));
  }

  @Test
  void aWriterDoesNotSealAMixAsWhole() throws IOException {
    try (JvolFile file = Backups.create(Backups.in(live, "subfiling") + "&retain=1", 1)) {
      write(file, 2, 3, 4, 5, 6);
      byte[] old = Files.readAllBytes(parts(live).get(1));
      write(file, 7);
      Files.write(parts(live).get(1), old);
      assertThrows(CorruptException.class, file::begin);
    }
  }

  @Test
  void aServiceFromBeforeTheFileIsNotTakenForItsAbsence() throws IOException {
    String location = Backups.in(live, "daos-sim").replace("sync=false", "sync=true");
    Jvol.create(location.replace(":f?", ":first?")).close();
    byte[] old = Files.readAllBytes(live.resolve("pool.db"));
    Backups.create(location, 1).close();
    byte[] right = Files.readAllBytes(live.resolve("pool.db"));
    Files.write(live.resolve("pool.db"), old);
    assertThrows(CorruptException.class, () -> Jvol.open(location));
    assertThrows(CorruptException.class, () -> Jvol.create(location));
    Files.write(live.resolve("pool.db"), right);
    check(1, location);
  }

  @Test
  void nothingIsCommittedToATargetThatHasLostItsName() throws IOException {
    try (JvolFile file = Backups.create(Backups.in(live, "daos-sim"), 1)) {
      Path target = live.resolve("target-1.db");
      Files.move(Files.copy(target, top.resolve("t")), target, StandardCopyOption.ATOMIC_MOVE);
      assertThrows(StaleException.class, () -> write(file, 2));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"daos-sim", "subfiling"})
  void whatAnAbortOrAKillLeavesIsNoMix(String connector) throws IOException {
    String location = Backups.in(live, connector);
    try (JvolFile file = Backups.create(location, 1)) {
      Transaction open = file.begin();
      open.root().createDataset("large", new int[3 << 20]);
      check(1, location);
      String killed = Backups.in(copy(live, top.resolve("killed")), connector);
      open.abort();
      check(1, location);
      check(1, killed);
      write(killed, 2);
      check(2, killed);
    }
  }

  @Test
  void sqliteThatCannotLoadSaysWhereAndWhatToDo() throws Exception {
    Backups.create(Backups.in(top, "native"), 1).close();
    Path missing = top.resolve("missing");
    Process child =
        Java.with(
                List.of(
                    "-Dorg.sqlite.tmpdir=" + missing,
                    "io.github.jvol.tools.Main",
                    "copy",
                    top.resolve("f").toString(),
                    Backups.in(live, "daos-sim")))
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertTrue(child.waitFor() != 0, output);
    assertTrue(output.contains("unpacked into " + missing), output);
  }
}
