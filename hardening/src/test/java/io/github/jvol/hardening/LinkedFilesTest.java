package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import io.github.jvol.Dataset;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Snapshot;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that others name change, are many, or have several names. */
class LinkedFilesTest {
  @TempDir Path top;

  private String at(String connector, String name) {
    return connector
        + ":"
        + top.resolve(name)
        + "?sync=false"
        + (connector.equals("daos-sim") ? "&pool=" + top.resolve("pool") : "");
  }

  private static void put(String location, int value) {
    Jvol.replace(location, root -> root.createDataset("d", new int[] {value})).close();
  }

  private static void set(JvolFile file, int value) {
    file.update(root -> root.dataset("d").write(new int[] {value}));
  }

  private static int read(JvolFile file, String path) {
    return file.root().dataset(path).readInts()[0];
  }

  private static long descriptors() {
    var system = ManagementFactory.getOperatingSystemMXBean();
    assumeTrue(system instanceof UnixOperatingSystemMXBean, "descriptors cannot be counted here");
    return ((UnixOperatingSystemMXBean) system).getOpenFileDescriptorCount();
  }

  @ParameterizedTest
  @ValueSource(strings = {"native", "subfiling", "folder", "daos-sim", "memory"})
  void aLinkLeadsToWhatHasTheNameNow(String connector) {
    String data = at(connector, "data");
    put(data, 1);
    try (JvolFile master =
        Jvol.create(at(connector, "master"), root -> root.createExternalLink("l", "data", "/d"))) {
      Dataset first = master.root().dataset("l");
      master.refresh();
      assertEquals(first, master.root().dataset("l"));
      try (JvolFile writer = Jvol.edit(data + "&retain=1")) {
        set(writer, 2);
        assertEquals(1, read(master, "l"));
        master.refresh();
        assertEquals(2, read(master, "l"));
      }
      put(data, 3);
      assertEquals(3, read(master, "l"));
      put(data, 4);
      master.refresh();
      assertEquals(4, read(master, "l"));
      Jvol.delete(data);
      assertThrows(NotFoundException.class, () -> read(master, "l"));
      assertEquals(1, master.refresh());
      put(data, 5);
      assertEquals(5, read(master, "l"));
    }
  }

  @Test
  void objectsOfManyLinkedFilesAreHeldWithFewDescriptors() throws Exception {
    int count = 300;
    IntStream.range(0, count).forEach(i -> put(at("native", "e" + i), i));
    Jvol.create(
            at("native", "master"),
            root ->
                IntStream.range(0, count)
                    .forEach(i -> root.createExternalLink("l" + i, "e" + i, "/d")))
        .close();
    long before = descriptors();
    List<Dataset> held;
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try (JvolFile master = Jvol.open(at("native", "master"))) {
      held = IntStream.range(0, count).mapToObj(i -> master.root().dataset("l" + i)).toList();
      try (JvolFile writer = Jvol.edit(at("native", "e0") + "&retain=1")) {
        set(writer, -1); // The held object keeps its epoch, though its file has been closed.
      }
      Callable<Long> reader =
          () -> {
            for (int i = 0; i < count; i++) {
              assertEquals(i, held.get(i).readInts()[0]);
              assertEquals(held.get(i), master.root().dataset("l" + i));
            }
            return descriptors();
          };
      for (Future<Long> used : threads.invokeAll(Collections.nCopies(8, reader))) {
        assertTrue(used.get() < before + 64, used.get() + " after " + before);
      }
      put(at("native", "e1"), -1);
      assertThrows(StaleException.class, held.get(1)::readInts);
    } finally {
      threads.shutdown();
    }
    assertThrows(ClosedException.class, held.get(2)::readInts);
    assertTrue(descriptors() < before + 8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"symbolic", "hard", "folder", "relative"})
  void twoNamesAreOneFileAndACopyIsAnother(String kind) throws IOException {
    Path file = Files.createDirectory(top.resolve("real")).resolve("a.h5");
    try (JvolFile writer =
        Jvol.create(
            file + "?retain=1&sync=false", root -> root.createDataset("d", new int[] {1}))) {
      Path alias =
          switch (kind) {
            case "symbolic" -> Files.createSymbolicLink(top.resolve("b.h5"), file);
            case "hard" -> Files.createLink(top.resolve("b.h5"), file);
            case "folder" ->
                Files.createSymbolicLink(top.resolve("b"), file.getParent()).resolve("a.h5");
            default -> Path.of("").toAbsolutePath().relativize(file);
          };
      try (JvolFile same = Jvol.open(alias);
          Snapshot kept = same.snapshot();
          JvolFile copy = Jvol.open(Files.copy(file, top.resolve("copy.h5")))) {
        IntStream.range(2, 6).forEach(value -> set(writer, value));
        assertEquals(1, kept.root().dataset("d").readInts()[0]);
        writer.update(root -> root.createHardLink("again", kept.root().dataset("d")));
        assertEquals(5, read(writer, "again"));
        assertThrows(
            InvalidException.class,
            () -> writer.update(root -> root.createHardLink("no", copy.root().dataset("d"))));
      }
    }
  }

  @Test
  @Tag("interop")
  void virtualSourcesAreFoundThroughALinkedMasterAndAgainAfterTheyChange() throws Exception {
    String script =
        """
        import h5py
        with h5py.File('master.h5', 'w') as f:
            space = h5py.h5s.create_simple((0,), (h5py.h5s.UNLIMITED,))
            space.select_hyperslab((0,), (h5py.h5s.UNLIMITED,), (1,), (1,))
            plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            plist.set_virtual(space, b's%b', b'd', h5py.h5s.create_simple((1,)))
            h5py.h5d.create(f.id, b'v', h5py.h5t.NATIVE_INT32, space, dcpl=plist)
        """;
    Process python =
        new ProcessBuilder(System.getenv().getOrDefault("JVOL_PYTHON", "python3"), "-c", script)
            .directory(top.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(python.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, python.waitFor(), output);
    put(at("native", "s0"), 1);
    Path link = Files.createDirectory(top.resolve("work")).resolve("m.h5");
    try (JvolFile master = Jvol.open(Files.createSymbolicLink(link, top.resolve("master.h5")))) {
      assertArrayEquals(new int[] {1}, master.root().dataset("v").readInts());
      put(at("native", "s0"), 2);
      put(at("native", "s1"), 3);
      assertArrayEquals(new int[] {2}, master.root().dataset("v").readInts());
      master.refresh();
      assertArrayEquals(new int[] {2, 3}, master.root().dataset("v").readInts());
      Jvol.delete(at("native", "s1"));
      master.refresh();
      assertArrayEquals(new int[] {2}, master.root().dataset("v").readInts());
    }
  }
}
