package io.github.jvol.h5.write;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.jvol.CopyOptions;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.h5.testing.Samples;
import io.github.jvol.model.Name;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.model.VirtualMapping.Side;
import io.github.jvol.space.Hyperslab;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Virtual datasets that jvol makes or copies, as three versions of the library read them. */
@Tag("interop")
class VirtualWritingTest {
  @AutoClose private static final Hdf5Library LIBRARY = new Hdf5Library();

  @TempDir Path folder;

  /** Returns the values that h5dump prints. */
  private String dumped(String program, Path file, String dataset) throws Exception {
    Path values = folder.resolve("values.txt");
    Process dump =
        new ProcessBuilder(program, "-y", "-o", values.toString(), "-d", dataset, file.toString())
            .directory(folder.toFile())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertEquals(0, dump.waitFor(), program);
    return "[" + Files.readString(values).replaceAll("\\s+", "").replace(",", ", ") + "]";
  }

  private void allRead(Path file, String dataset, int... expected) throws Exception {
    String text = Arrays.toString(expected);
    try (JvolFile own = Jvol.open(file)) {
      assertArrayEquals(expected, own.root().dataset(dataset).readInts());
    }
    assertEquals(
        text, LIBRARY.with(file, "r", "result = f['" + dataset + "'][...].ravel().tolist()"));
    assertEquals(text, dumped(System.getenv("JVOL_H5DUMP"), file, dataset));
    assertEquals(text, dumped(System.getenv("JVOL_HDF5_HOME") + "/bin/h5dump", file, dataset));
  }

  private void source(String name, int first, int rows) {
    Jvol.replace(
            TestFiles.at(folder.resolve(name)),
            root ->
                root.createDataset("d", DatasetSpec.of(INT32, 0, 2).unlimited(0))
                    .append(IntStream.range(first, first + 2 * rows).toArray()))
        .close();
  }

  private static Hyperslab rows(long start, long stride, long count, long block) {
    return Selection.hyperslab(
        new long[] {start, 0},
        new long[] {stride, 1},
        new long[] {count, 1},
        new long[] {block, 2});
  }

  @ParameterizedTest
  @ValueSource(strings = {"earliest", "offsets-4", "user-block", "shared"})
  void everyFormOfMappingIsReadAlike(String kind) throws Exception {
    Path file = folder.resolve("v.h5");
    LIBRARY.create(file, kind, "f['own'] = np.int32(9)");
    source("a0.h5", 0, 2);
    source("a1.h5", 10, 2);
    source("5%.h5", 20, 3);
    DatasetSpec open = DatasetSpec.of(INT32, 0, 2).unlimited(0).fill(-1);
    TestFiles.edit(
        file,
        root -> {
          root.createDataset(
              "fixed",
              DatasetSpec.of(INT32, 5, 2)
                  .fill(-1)
                  .virtual(
                      VirtualMapping.of("a1.h5", "d", Selection.all(), Selection.slice("0:4, 1")),
                      VirtualMapping.of(
                          "5%.h5",
                          "/d",
                          rows(0, 2, 2, 1).minus(Selection.box(new long[2], new long[] {1, 1})),
                          Selection.slice("3").union(Selection.slice("1, 0")))));
          root.createDataset(
              "scalar",
              DatasetSpec.of(INT32)
                  .virtual(VirtualMapping.of(".", "own", Selection.all(), Selection.all())));
          root.createDataset("empty", DatasetSpec.of(INT32, 2).fill(4).virtual());
          root.createDataset(
              "numbered", open.virtual(VirtualMapping.numbered("a%b.h5", "d", 2, 2)));
          root.createDataset("growing", open.virtual(VirtualMapping.growing("5%.h5", "d", 2)));
          root.createDataset(
              "spread",
              open.virtual(
                  new VirtualMapping(
                      Name.of("5%%.h5"),
                      Name.of("d"),
                      new Side(rows(1, 1, 1, 1), 0, true),
                      Side.repeating(rows(0, 2, 1, 1), 0))));
          root.createDataset("doomed", open.virtual(VirtualMapping.growing("none.h5", "d", 2)));
        });
    TestFiles.edit(file, root -> root.delete("doomed"));
    allRead(file, "fixed", -1, 10, 21, 11, -1, 12, 24, 25, -1, -1);
    allRead(file, "scalar", 9);
    allRead(file, "empty", 4, 4);
    allRead(file, "spread", 22, 23, -1, -1, 24, 25);
    source("a2.h5", 30, 2);
    source("5%.h5", 40, 4);
    LIBRARY.with(file, "r+", "f['numbered'].attrs['seen'] = f['numbered'].shape");
    allRead(file, "numbered", 0, 1, 2, 3, 10, 11, 12, 13, 30, 31, 32, 33);
    allRead(file, "growing", 40, 41, 42, 43, 44, 45, 46, 47);
  }

  @Test
  void theLibrarysMappingsSurviveACopy() throws IOException {
    Samples.unpack(folder);
    List<Path> samples;
    try (Stream<Path> all = Files.list(folder)) {
      samples = all.filter(path -> path.getFileName().toString().matches("virtual.*h5")).toList();
    }
    assertFalse(samples.isEmpty());
    for (Path sample : samples) {
      Path copy = folder.resolve("copy.h5");
      try (JvolFile source = Jvol.open(sample)) {
        Jvol.replace(
                TestFiles.at(copy),
                root -> root.copyContent(source.root(), CopyOptions.defaults().keepVirtual()))
            .close();
      }
      LIBRARY.with(
          copy,
          "r",
          """
          with h5py.File(%s) as original:
            names = [n for n, d in original.items() if getattr(d, 'is_virtual', False)]
            assert names
            for name in names:
              assert mappings(original[name]) == mappings(f[name]), name
              assert original[name].shape == f[name].shape, name
          """
              .formatted(Hdf5Library.quote(sample)));
    }
  }
}
