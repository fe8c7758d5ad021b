package io.github.jvol.h5;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Snapshot;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.StaleException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.testing.Child;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.VariedCommits;
import io.github.jvol.h5.testing.WatchedStorage;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The HDF5 library as a SWMR writer. Each step adds five values, or a row and a column. */
@Tag("interop")
class SwmrTest {
  private static final String H5PY =
      """
      import h5py, numpy, os, sys, threading, time
      os.chdir(sys.argv[1])
      def create(**options):
          global f, steps
          f, steps = h5py.File('a.h5', 'w', libver='latest', **options), 0
          def line(name, most=None, chunk=16, **more):
              f.create_dataset(name, (0,), 'i4', maxshape=(most,), chunks=(chunk,), **more)
          line('extensible', chunk=2)
          line('deflated', compression='gzip', shuffle=True, fletcher32=True)
          line('lzf', compression='lzf')
          line('fixed', most=10**6)
          line('fixed-deflated', most=10**6, compression='gzip')
          line('single', most=10**5, chunk=10**5)
          line('huge', chunk=2**22, fill_time='never')
          for name, filter in ('square', None), ('square-deflated', 'gzip'):
              f.create_dataset(name, (0, 0), 'i4', maxshape=(None, None), chunks=(4, 4), compression=filter)
          global datasets
          datasets = [f[name] for name in sorted(f, key=lambda name: name == 'huge')]
      def step(count=1):
          global steps
          for steps in range(steps + 1, steps + count + 1):
              for d in datasets:
                  if d.ndim == 1:
                      d.resize((5 * steps,))
                      d[-5:] = numpy.arange(5 * steps - 4, 5 * steps + 1)
                  else:
                      n = min(steps, 38 + steps // 20)
                      d.resize((n, n))
                      d[-1, :] = 1000 * (n - 1) + numpy.arange(n) + 1
                      d[:, -1] = 1000 * numpy.arange(n) + n
                  d.flush()
      def race():
          start, first = time.monotonic(), steps
          while steps < 6000:
              step()
              time.sleep(max(0, start + (steps - first) / 100 - time.monotonic()))
      for line in sys.stdin:
          print(exec(line) or 'done')
      """;

  private static final List<String> LINES =
      List.of("extensible", "deflated", "lzf", "fixed", "fixed-deflated", "single", "huge");
  private static final List<String> SQUARES = List.of("square", "square-deflated");

  @TempDir Path folder;
  private Path path;
  private Child h5py;

  @BeforeEach
  void start() {
    path = folder.resolve("a.h5");
    h5py = Child.python(H5PY, folder.toString());
  }

  @AfterEach
  void kill() {
    h5py.close();
  }

  private void run(String statements) {
    assertEquals("done", h5py.ask(statements));
  }

  private void startWriter(int steps) {
    run("create(); f.swmr_mode = True; step(" + steps + ")");
  }

  private static int checkLine(Dataset line) {
    int length = (int) line.shape().dim(0);
    assertArrayEquals(IntStream.rangeClosed(1, length).toArray(), line.readInts(), line::toString);
    return length;
  }

  /** Reads the newest rows, where the writer is at work. To read all each time would never end. */
  private static void checkEnd(Dataset d) {
    int n = (int) d.shape().dim(0);
    boolean square = d.shape().rank() == 2;
    int from = Math.max(0, n - (square ? 5 : 100));
    IntStream expected =
        square
            ? IntStream.range(from * n, n * n).map(i -> 1000 * (i / n) + i % n + 1)
            : IntStream.rangeClosed(from + 1, n);
    assertArrayEquals(expected.toArray(), d.readInts(Selection.rows(from, n)), d::toString);
  }

  private static int checkSquare(Dataset square) {
    int n = (int) square.shape().dim(0);
    int[] expected = IntStream.range(0, n * n).map(i -> 1000 * (i / n) + i % n + 1).toArray();
    assertArrayEquals(expected, square.readInts(), square::toString);
    return n;
  }

  private static void check(int steps, Group root) {
    LINES.forEach(name -> assertEquals(5 * steps, checkLine(root.dataset(name)), name));
    SQUARES.forEach(name -> assertEquals(steps, checkSquare(root.dataset(name)), name));
  }

  @Test
  void aThousandReadsBesideAWriterThatFlushesAHundredTimesASecond() {
    startWriter(3);
    try (JvolFile follower = Jvol.open(path);
        Snapshot first = follower.snapshot()) {
      check(3, first.root());
      run("threading.Thread(target=race).start()");
      int length = 0;
      int growths = 0;
      for (int round = 0; round < 1000 || growths < 200; round++) {
        assertTrue(round < 20_000, "the writer has stopped");
        follower.refresh();
        try (JvolFile fresh = round % 2 == 0 ? Jvol.open(path) : null) {
          Group root = (fresh != null ? fresh : follower).root();
          root.names().forEach(name -> checkEnd(root.dataset(name)));
          if (round % 101 == 0) {
            LINES.forEach(name -> checkLine(root.dataset(name)));
            SQUARES.forEach(name -> checkSquare(root.dataset(name)));
          }
          int now = (int) root.dataset("deflated").shape().dim(0);
          assertTrue(now >= length);
          growths += now > length ? 1 : 0;
          length = now;
        }
      }
      check(3, first.root());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "userblock_size=512", "fs_strategy='page', fs_persist=True"})
  void aSnapshotKeepsItsExtentsAndRefreshMovesOnAlsoAfterTheWriterCloses(String options) {
    run("create(" + options + "); f.swmr_mode = True; step(2)");
    try (JvolFile file = Jvol.open(path);
        Snapshot first = file.snapshot()) {
      // Only the extents are seen now. The indexes and chunks are first read when they have moved.
      first.root().names().forEach(name -> first.root().dataset(name).shape());
      run("step(30)");
      check(2, first.root());
      check(2, file.root());
      file.refresh();
      check(32, file.root());
      Snapshot second = file.snapshot();
      run("step(3); f.close()");
      check(2, first.root());
      check(32, second.root());
      file.refresh();
      check(35, file.root());

      run("f = h5py.File('a.h5', 'r+'); del f['extensible']; f['x'] = numpy.zeros(99); f.close()");
      assertThrows(StaleException.class, () -> second.root().dataset("extensible").readInts());
    }
  }

  @Test
  void aKilledWritersFileHoldsAllThatItFlushed() {
    startWriter(2);
    try (JvolFile file = Jvol.open(path)) {
      check(2, file.root());
      run("step(7)");
      kill();
      check(2, file.root());
      file.refresh();
      check(9, file.root());
      try (JvolFile other = Jvol.open(path)) {
        assertEquals(file.epoch(), other.epoch());
        check(9, other.at(file.epoch()).root());
      }
    }
    assertThrows(BusyException.class, () -> Jvol.edit(path));
  }

  @Test
  void itsFileIsReplacedOrDeletedOnlyOnceTheWriterIsDead() {
    startWriter(2);
    assertThrows(BusyException.class, () -> Jvol.replace(path));
    assertThrows(BusyException.class, () -> Jvol.delete(path));
    kill();
    try (JvolFile file = Jvol.replace(path)) {
      assertEquals(0, file.root().names().size());
    }
  }

  /** Some file systems count whole seconds, and a step within a chunk adds nothing to the file. */
  @Test
  void refreshMovesOnThoughTheLengthAndTimeOfTheFileStay() throws IOException {
    run("create(); datasets = [f['fixed']]; f.swmr_mode = True; step()");
    FileTime time = Files.getLastModifiedTime(path);
    long size = Files.size(path);
    try (JvolFile file = Jvol.open(path)) {
      assertEquals(5, checkLine(file.root().dataset("fixed")));
      run("step()");
      assertEquals(size, Files.size(Files.setLastModifiedTime(path, time)));
      file.refresh();
      assertEquals(10, checkLine(file.root().dataset("fixed")));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWriterMayStartAfterTheFileWasOpened(boolean closedBetween) {
    run("create(); step(2); f.flush()" + (closedBetween ? "; f.close()" : ""));
    try (JvolFile file = Jvol.open(path)) {
      check(2, file.root());
      if (closedBetween) {
        run("f = h5py.File('a.h5', 'r+', libver='latest'); datasets = list(f.values())");
      }
      run("f.swmr_mode = True; step(3)");
      // Before SWMR began, that writer could have changed anything.
      assertThrows(StaleException.class, () -> file.root().dataset("extensible").readInts());
      file.refresh();
      check(5, file.root());
      run("step()");
      check(5, file.root());
    }
  }

  @Test
  void aFileThatIsWrittenAnewEndsTheSnapshot() {
    startWriter(30);
    try (JvolFile file = Jvol.open(path)) {
      check(30, file.root());
      run("f.close(); create(); f.swmr_mode = True");
      assertThrows(StaleException.class, () -> file.root().dataset("extensible").readInts());
      run("step(35)");
      assertThrows(StaleException.class, () -> file.root().dataset("extensible").readInts());
      file.refresh();
      check(35, file.root());
    }
  }

  @Test
  void aMasterFileFollowsItsLiveSources() {
    run("m = h5py.File('master.h5', 'w', libver='latest')");
    run("m['link'] = h5py.ExternalLink('a.h5', 'deflated')");
    run("U = h5py.h5s.UNLIMITED; s = h5py.h5s.create_simple((0,), (U,))");
    run("s.select_hyperslab((0,), (U,), (1,), (1,)); p = h5py.h5p.create(h5py.h5p.DATASET_CREATE)");
    run("p.set_virtual(s, b'a.h5', b'deflated', s)");
    run("h5py.h5d.create(m.id, b'virtual', h5py.h5t.STD_I32LE, s, p); m.close()");
    startWriter(1);
    try (JvolFile master = Jvol.open(folder.resolve("master.h5"))) {
      for (int steps = 1; steps < 6; steps++) {
        for (String name : List.of("link", "virtual")) {
          assertEquals(5 * steps, checkLine(master.root().dataset(name)), name);
        }
        run("step()");
        for (String name : List.of("link", "virtual")) {
          assertEquals(5 * steps, checkLine(master.root().dataset(name)), name);
        }
        master.refresh();
      }
      run("threading.Thread(target=race).start()");
      for (int round = 0; round < 200; round++) {
        master.refresh();
        checkLine(master.root().dataset("link"));
        checkLine(master.root().dataset("virtual"));
      }
    }
  }

  @Test
  void stringsThatJoinAHeapAlreadyReadAreFound() {
    run("create(); f.attrs['title'] = 'run'");
    run("s = f.create_dataset('s', (0,), h5py.string_dtype(), maxshape=(None,))");
    run("f.swmr_mode = True");
    try (JvolFile file = Jvol.open(path)) {
      assertEquals("run", file.root().attributes().get("title").readString());
      run("s.resize((1,)); s[0] = 'late'; f.flush()");
      assertArrayEquals(new String[] {"late"}, file.root().dataset("s").readStrings());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed", "deflated"})
  void aCopyTakesNothingFromBeyondTheExtent(String name) {
    startWriter(1);
    try (JvolFile file = Jvol.open(path);
        JvolFile copy = Jvol.create(folder.resolve("copy.h5"))) {
      Dataset source = file.root().dataset(name);
      source.shape();
      run("step()");
      copy.update(root -> root.copy(source, "d"));
      copy.update(root -> root.dataset("d").resize(7));
      assertArrayEquals(new int[] {1, 2, 3, 4, 5, 0, 0}, copy.root().dataset("d").readInts());
    }
  }

  /** The first reads of each range find it half written, and the first two of them alike. */
  @Test
  void tornStructuresAndChunksAreReadAgain() throws IOException {
    run("create(); datasets = [f['deflated'], f['fixed-deflated'], f['square-deflated']]");
    run("f.swmr_mode = True; step(39)");
    SimulatedMachine machine = new SimulatedMachine().put("f", Files.readAllBytes(path));

    Map<Object, Integer> reads = new ConcurrentHashMap<>();
    Storage torn =
        WatchedStorage.of(
            machine.open("f"),
            (written, position, into) -> {
              if (position > 0 && reads.merge(position, 1, Integer::sum) <= 2) {
                for (int i = 20; i < into.limit(); i++) {
                  into.put(i, (byte) ~into.get(i));
                }
              }
            });
    try (JvolFile file = Jvol.open(VariedCommits.locationOf(() -> torn))) {
      assertEquals(9, file.root().names().size());
      assertEquals(195, checkLine(file.root().dataset("deflated")));
      assertEquals(195, checkLine(file.root().dataset("fixed-deflated")));
      assertEquals(39, checkSquare(file.root().dataset("square-deflated")));
    }
  }

  @Test
  void damageThatStaysIsReported() throws IOException {
    startWriter(9);
    kill();
    byte[] bytes = Files.readAllBytes(path);
    bytes[new String(bytes, 0, 1 << 16, ISO_8859_1).indexOf("EAHD") + 20] ^= 1;
    try (JvolFile file = Jvol.open(Files.write(path, bytes))) {
      Dataset damaged = file.root().dataset("deflated");
      String reason = assertThrows(CorruptException.class, damaged::readInts).reason();
      assertTrue(reason.contains("checksum"), reason);
    }
  }

  @Test
  void valuesPastTheEndAreZerosUnlessTheFileWasCut() throws IOException {
    run("f = h5py.File('a.h5', 'w', libver='latest'); d = f.create_dataset('d', (10**5,), 'i4')");
    run("f.swmr_mode = True; d[:20000] = 7; d.flush()");
    assertTrue(Files.size(path) < 400_000);
    try (JvolFile file = Jvol.open(path)) {
      int[] values = file.root().dataset("d").readInts(Selection.slice("19999:"));
      assertEquals(7, values[0]);
      assertEquals(7, Arrays.stream(values).sum());
    }
    run("f.flush()");
    kill();
    Files.write(path, Arrays.copyOf(Files.readAllBytes(path), 40_000));
    try (JvolFile file = Jvol.open(path)) {
      assertThrows(CorruptException.class, () -> file.root().dataset("d").readInts());
    }
  }
}
