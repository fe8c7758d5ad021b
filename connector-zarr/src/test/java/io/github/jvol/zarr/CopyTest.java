package io.github.jvol.zarr;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Dimensions;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.Netcdf;
import io.github.jvol.Plugins;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.testing.Warnings;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Options;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.SequenceType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest {
  private static final CopyOptions USUAL = CopyOptions.defaults();

  @TempDir Path folder;
  private final Warnings warnings = new Warnings();

  @AfterEach
  void restoreLog() {
    warnings.close();
  }

  private Location hdf5(String name) {
    return Location.of("native", folder.resolve(name).toString()).with(Options.SYNC, false);
  }

  private Location zarr(String name) {
    return Samples.at(folder.resolve(name));
  }

  private static List<String> names(Dataset dataset) {
    return IntStream.range(0, dataset.shape().rank())
        .mapToObj(axis -> dataset.dimensions().name(axis).orElse(""))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"format=2", "format=3", "shards=1MiB"})
  void chunksMoveBothWaysWithoutBeingEncodedAgain(String option) {
    // Our encoder would shrink these further, so equal bytes show that it has not run.
    int[] values = IntStream.range(0, 4000).map(i -> i * i % 1001).toArray();
    Jvol.create(
            hdf5("a.h5"),
            root -> {
              for (String name : List.of("deflate", "zstd", "blosc", "bzip2", "lz4")) {
                Dataset weak =
                    root.createDataset(
                        "weak",
                        DatasetSpec.of(INT32, 4000)
                            .chunks(4000)
                            .filter(
                                name.equals("lz4")
                                    ? FilterSpec.of(32004, name, 0)
                                    : Plugins.installed()
                                        .filters()
                                        .named(name)
                                        .spec(OptionalInt.of(1))));
                weak.write(values);
                DatasetSpec spec = DatasetSpec.of(INT32, 4000).chunks(4000);
                root.createDataset(
                        name, name.equals("lz4") ? spec.filter(name) : spec.filter(name, 9))
                    .writeChunk(new long[1], weak.readChunk(0).orElseThrow());
                root.delete("weak");
              }
              root.createDataset(
                      "three",
                      DatasetSpec.of(INT32, 4000).chunks(900).shuffle().deflate(2).fletcher32())
                  .write(values);
            })
        .close();
    String[] setting = option.split("=", -1);
    Samples.copy(hdf5("a.h5"), zarr("z").with(setting[0], setting[1]), USUAL);
    Samples.copy(zarr("z"), hdf5("b.h5"), USUAL);
    Function<Group, List<Object>> chunks =
        root ->
            root.names().stream()
                .map(root::dataset)
                .<Object>map(each -> List.of(each.filters(), each.readChunk(0)))
                .toList();
    assertEquals(Samples.read(hdf5("a.h5"), chunks), Samples.read(hdf5("b.h5"), chunks));
    assertEquals(Samples.digest(hdf5("a.h5")), Samples.digest(zarr("z")));
  }

  @Test
  void filterThatZarrLacksBecomesDeflateAndSkippedOnesAreApplied() {
    Jvol.create(
            hdf5("a.h5"),
            root -> {
              root.createDataset(
                      "lzf", DatasetSpec.of(INT32, 900).chunks(100).shuffle().filter("lzf"))
                  .write(Samples.ramp(900));
              root.createDataset("noise", DatasetSpec.of(INT32, 900).chunks(100).filter("blosc"))
                  .write(new Random(1).ints(900).toArray());
              assertEquals(1, root.dataset("noise").readChunk(0).orElseThrow().skippedFilters());
            })
        .close();
    Samples.copy(hdf5("a.h5"), zarr("z"), USUAL);
    assertEquals(
        List.of("not copied: a filter that the connector lacks, at /lzf"),
        warnings.messages().stream()
            .map(line -> line.substring(line.indexOf("not copied")))
            .toList());
    assertEquals(
        List.of(2, 1),
        Samples.read(
            zarr("z"),
            root -> root.dataset("lzf").filters().stream().map(FilterSpec::id).toList()));
    assertEquals(Samples.digest(hdf5("a.h5")), Samples.digest(zarr("z")));
  }

  @Test
  void whatZarrCannotHoldIsListedOrLeftOut() throws IOException {
    Jvol.create(
            hdf5("a.h5"),
            root -> {
              Dataset good = root.createDataset("g/good", new int[] {7});
              good.attributes().put("fine", 1);
              good.attributes().put("pointer", Memory.of(List.of(good.reference())));
              root.createLink("g/second", new Link.Hard(good.token()));
              root.createLink("soft", new Link.Soft(Name.of("g")));
              root.createDataset("ragged", DatasetSpec.of(new SequenceType(INT32), 2));
              root.createDataset("zarr.json/below", new int[] {1});
              root.createDataset("typed", DatasetSpec.of(root.createNamedType("type", INT16), 2));
            })
        .close();
    List<String> refused =
        List.of("/g/good@pointer", "/g/second", "/soft", "/ragged", "/zarr.json", "/type");
    String list =
        assertThrows(UnsupportedException.class, () -> Samples.copy(hdf5("a.h5"), zarr("z"), USUAL))
            .reason();
    assertTrue(
        list.startsWith("6 things")
            && refused.stream().allMatch(path -> list.contains(path + ": ")),
        list);
    assertEquals(List.of("a.h5"), Samples.names(folder));

    Samples.copy(hdf5("a.h5"), zarr("z"), USUAL.skipUnsupported());
    refused.forEach(path -> assertTrue(warnings.mention("left out " + path + ": "), path));
    assertEquals(Set.of("/", "/g", "/g/good", "/typed"), Samples.digest(zarr("z")).keySet());
    assertEquals(
        List.of("fine"), Samples.read(zarr("z"), root -> root.get("g/good").attributes().names()));
  }

  @Test
  void unsupportedSourceIsLeftOutButADamagedOneIsNot() throws IOException {
    Samples.put(folder, "z/zarr.json", Samples.GROUP);
    Samples.put(folder, "z/good/zarr.json", Samples.array("'int8'", "1", Samples.BYTES));
    Samples.put(folder, "z/odd/zarr.json", Samples.array("'int8'", "1", "'pcodec'"));
    Samples.copy(zarr("z"), hdf5("a.h5"), USUAL.skipUnsupported());
    assertEquals(List.of("good"), Samples.read(hdf5("a.h5"), Group::names));
    Samples.put(folder, "z/odd/zarr.json", "{");
    assertThrows(
        CorruptException.class,
        () -> Samples.copy(zarr("z"), hdf5("b.h5"), USUAL.skipUnsupported()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void scalesBecomeNamesAndNamesScales(String format) {
    Jvol.create(
            hdf5("a.nc"),
            root -> {
              Netcdf nc = Netcdf.create(root);
              nc.createDimension("time", Shape.UNLIMITED);
              nc.createDimension("x", 2);
              nc.createCoordinates("lat", Memory.of(new float[] {-30, 30}));
              nc.createVariable("t", FLOAT32, spec -> spec.fill(-1f), "time", "lat");
              nc.createVariable("short", INT32, spec -> spec.fill(9), "time");
              nc.createVariable("x", INT32, "lat", "x");
              Netcdf.of(root.createGroup("g")).createVariable("v", INT8, "lat");
              nc.append("time", Map.of("t", Memory.of(new float[] {1, 2, 3, 4})));
              root.dataset("short").resize(1);
            })
        .close();
    Samples.copy(hdf5("a.nc"), zarr("z").with("format", format), USUAL);
    try (JvolFile file = Jvol.open(zarr("z"))) {
      Group root = file.root();
      assertEquals(List.of("g", "lat", "short", "t", "x"), root.names());
      assertEquals(List.of("time", "lat"), names(root.dataset("t")));
      assertEquals(List.of("DIMENSION_LABELS", "_FillValue"), root.get("t").attributes().names());
      assertArrayEquals(new int[] {9, 9}, root.dataset("short").readInts());
      assertEquals("/lat", root.dataset("g/v").dimensions().coordinates(0).orElseThrow().path());
      assertEquals(Optional.empty(), root.dataset("x").dimensions().coordinates(1));
    }
    Samples.copy(zarr("z"), hdf5("b.h5"), USUAL);
    try (JvolFile file = Jvol.open(hdf5("b.h5"))) {
      Netcdf nc = Netcdf.of(file.root());
      assertEquals(Set.of("time", "lat", "x"), Set.copyOf(nc.dimensions()));
      assertEquals(Set.of("lat", "short", "t", "x"), nc.variables().keySet());
      assertEquals(List.of("lat", "x"), names(nc.variables().get("x")));
      assertEquals(2, nc.length("time"));
      assertEquals(
          "/lat", file.root().dataset("g/v").dimensions().coordinates(0).orElseThrow().path());
    }
  }

  @Test
  void namesThatNetcdfCannotHaveStayAsLabels() {
    Map<String, List<String>> labels = Map.of("a", List.of("x", ""), "b", List.of("p/q", "x"));
    Jvol.create(
            zarr("z"),
            root ->
                labels.forEach(
                    (name, own) -> {
                      Dimensions dimensions =
                          root.createDataset(name, DatasetSpec.of(INT8, 2, 3)).dimensions();
                      IntStream.range(0, 2)
                          .forEach(axis -> dimensions.setLabel(axis, own.get(axis)));
                    }))
        .close();
    Samples.copy(zarr("z"), hdf5("a.h5"), USUAL);
    try (JvolFile file = Jvol.open(hdf5("a.h5"))) {
      assertEquals(
          Set.of("x", "x_1", "p_q", "phony_dim_3"),
          Set.copyOf(Netcdf.of(file.root()).dimensions()));
      assertEquals(labels.get("b"), names(file.root().dataset("b")));
    }
  }

  @Test
  void aCopyFromZarrAvoidsWhatNetcdfCannotOpen() {
    Jvol.create(
            zarr("z"),
            root -> {
              Dataset names =
                  root.createDataset("names", DatasetSpec.of(Datatypes.string(2), 3).fill(""));
              names.dimensions().setLabel(0, "x");
              names
                  .attributes()
                  .put(
                      "matrix",
                      Datatypes.INT64,
                      Shape.of(2, 2),
                      Memory.of(new long[] {1, 2, 3, 4}));
              root.createDataset("waves", DatasetSpec.of(new ComplexType(Datatypes.FLOAT32), 3));
            })
        .close();
    Samples.copy(zarr("z"), hdf5("a.h5"), USUAL);
    try (JvolFile file = Jvol.open(hdf5("a.h5"))) {
      Dataset names = file.root().dataset("names");
      assertEquals(Optional.empty(), names.fill());
      assertEquals(Shape.of(4), names.attributes().get("matrix").shape());
      assertEquals(List.of(1L, 2L, 3L, 4L), names.attributes().get("matrix").read(Long.class));
    }
    String said = warnings.messages().toString();
    assertTrue(said.contains("flat, at /names") && said.contains("values), at /waves"), said);
  }

  @Test
  void fillOfFixedBytesIsStoredUnlessTheArrayIsLargeAndSparse() {
    Map<String, Integer> lengths = Map.of("full", 2, "part", 5, "none", 3, "sparse", 10_000);
    Jvol.create(
            zarr("z"),
            root ->
                lengths.forEach(
                    (name, length) -> {
                      Dataset array =
                          root.createDataset(
                              name,
                              DatasetSpec.of(Datatypes.string(2), length).chunks(2).fill("ab"));
                      array.dimensions().setLabel(0, "x" + length);
                      if (!name.equals("none")) {
                        array.write(
                            Selection.box(new long[] {0}, new long[] {2}), new String[] {"p", "q"});
                      }
                    }))
        .close();
    Samples.copy(zarr("z"), hdf5("a.h5"), USUAL);
    try (JvolFile file = Jvol.open(hdf5("a.h5"));
        JvolFile store = Jvol.open(zarr("z"))) {
      for (String name : lengths.keySet()) {
        Dataset copy = file.root().dataset(name);
        assertEquals(name.equals("sparse"), copy.fill().isPresent(), name);
        assertEquals(store.root().dataset(name).read(String.class), copy.read(String.class));
      }
      assertEquals(
          List.of("p", "q", "ab", "ab", "ab"), file.root().dataset("part").read(String.class));
    }
    String said = warnings.messages().toString();
    assertTrue(said.contains("and 2 more") && said.contains("fill value), at /sparse"), said);
  }

  @Test
  void reservedAttributeKeepsScalesAwayWithAWarning() {
    Jvol.create(
            zarr("z"),
            root -> {
              Dataset array = root.createDataset("v", DatasetSpec.of(INT8, 3));
              array.dimensions().setLabel(0, "x");
              array.attributes().put("NAME", "mine");
            })
        .close();
    Samples.copy(zarr("z"), hdf5("a.h5"), USUAL);
    try (JvolFile file = Jvol.open(hdf5("a.h5"))) {
      assertEquals(List.of("x"), names(file.root().dataset("v")));
    }
    String said = warnings.messages().toString();
    assertTrue(said.contains("reserves the attribute NAME, at /v"), said);
  }
}
