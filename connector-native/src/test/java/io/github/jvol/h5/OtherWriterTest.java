package io.github.jvol.h5;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Snapshot;
import io.github.jvol.Transaction;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.StaleException;
import io.github.jvol.h5.testing.Child;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.VariedCommits;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The HDF5 library as the other writer, changing values in place so that the file does not grow. It
 * takes no lock, so only its traces tell.
 */
@Tag("interop")
class OtherWriterTest {
  private static final int LENGTH = 50_000; // More than the library buffers, so it writes at once.

  private static final String H5PY =
      """
      import h5py, numpy, sys
      for line in sys.stdin:
          print(repr(eval(line)) if line[0] == '(' else exec(line) or 'done')
      """;

  @TempDir Path folder;
  private Path path;
  private Child h5py;

  @BeforeEach
  void start() {
    path = folder.resolve("a.h5");
    h5py = Child.python(H5PY, path.toString());
  }

  @AfterEach
  void kill() {
    h5py.close();
  }

  private void run(String statements) {
    assertEquals("done", h5py.ask(statements));
  }

  private void create(String format) {
    run("f = h5py.File(sys.argv[1], 'w', libver=('" + format + "', 'latest'))");
    run("f['a'] = numpy.full(" + LENGTH + ", 1, 'i4'); f.close()");
  }

  private void overwrite(int value, boolean killed) {
    run(
        "f = h5py.File(sys.argv[1], 'r+', locking=False); f['a'][:] = "
            + value
            + (killed ? "" : "; f.close()"));
    if (killed) {
      kill();
      start();
    }
  }

  private static void setFirst(JvolFile file, int value) {
    file.update(root -> root.dataset("a").write(Selection.slice(":1"), new int[] {value}));
  }

  private static int first(Group root) {
    return root.dataset("a").readInts(Selection.slice(":1"))[0];
  }

  @ParameterizedTest
  @CsvSource({"earliest, false", "earliest, true", "v108, false", "v108, true", "latest, false"})
  void itsWriteEndsTheHistoryEachTime(String format, boolean killed) {
    create(format);
    try (JvolFile file = Jvol.edit(path)) {
      for (int round = 1; round <= 3; round++) {
        setFirst(file, -round);
        Snapshot old = file.at(0);
        overwrite(10 * round, killed);

        assertThrows(StaleException.class, () -> old.root().dataset("a").readInts());
        assertEquals(0, file.refresh());
        assertThrows(StaleException.class, () -> file.at(old.epoch()));
        assertEquals(10 * round, first(file.root()));
        try (JvolFile other = Jvol.open(path)) {
          assertEquals(List.of(file.epoch()), other.epochs());
        }
      }
    }
  }

  /** It writes the very bytes that the patch would replace, so only its marks can tell. */
  @ParameterizedTest
  @CsvSource({"earliest, false", "earliest, true", "v108, false", "v108, true", "latest, false"})
  void aDeadWritersPatchIsNotRedoneOverItsWrite(String format, boolean killed) throws IOException {
    create(format);
    SimulatedMachine machine = new SimulatedMachine().put("f", Files.readAllBytes(path));
    List<byte[]> moments = new ArrayList<>();
    try (JvolFile file = Jvol.edit(VariedCommits.locationOf(() -> machine.open("f")))) {
      machine.observe(() -> moments.add(machine.get("f")));
      setFirst(file, 2);
    }
    for (byte[] moment : moments) {
      try (JvolFile file = Jvol.open(Files.write(path, moment))) {
        if (first(file.root()) == 2) {
          break; // The writer dies right after its commit point.
        }
      }
    }
    try (JvolFile file = Jvol.open(path)) {
      assertEquals(1, file.epoch().number());
    }
    assertEquals("1", h5py.ask("(int(h5py.File(sys.argv[1])['a'][0]))"));

    overwrite(1, killed);
    try (JvolFile file = Jvol.edit(path)) {
      assertEquals(0, file.epoch().number());
      file.update(root -> root.createGroup("g"));
      assertEquals(1, first(file.root()));
    }
    assertEquals("1", h5py.ask("(int(h5py.File(sys.argv[1])['a'][0]))"));
  }

  @Test
  void aVersion3FileThatItLeftOpenCanOnlyBeRead() {
    create("latest");
    Jvol.edit(path).close();
    overwrite(7, true);
    assertThrows(BusyException.class, () -> Jvol.edit(path));
    try (JvolFile file = Jvol.open(path)) {
      assertEquals(7, first(file.root()));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitFailsIfItWroteDuringTheTransaction(boolean killed) {
    create("v108");
    try (JvolFile file = Jvol.edit(path)) {
      setFirst(file, 2);
      Transaction transaction = file.begin();
      transaction.root().dataset("a").write(Selection.slice(":1"), new int[] {3});
      overwrite(4, killed);
      assertThrows(BusyException.class, transaction::commit);
      file.refresh();
      assertEquals(4, first(file.root()));
    }
  }

  @Test
  void itsReadingKeepsTheHistory() {
    create("v108");
    try (JvolFile file = Jvol.edit(path)) {
      setFirst(file, 2);
      assertEquals("['a']", h5py.ask("(list(h5py.File(sys.argv[1])))"));
      assertEquals(1, first(file.at(0).root()));
    }
    assertEquals(1, Objects.requireNonNull(folder.toFile().list()).length, "no side files");
  }
}
