package io.github.jvol.examples;

import static io.github.jvol.type.Datatypes.BOOLEAN;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.string;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.Dimensions;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.Netcdf;
import io.github.jvol.Node;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Options;
import io.github.jvol.type.IntegerType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** ncdump, netCDF4, h5netcdf, xarray and h5py judge dimension scales and netCDF files. */
@Tag("interop")
class NetcdfInteropTest {
  @TempDir Path folder;
  private Judge judge;

  @BeforeEach
  void start() {
    judge = new Judge("netcdf_judge.py", folder);
  }

  private Location at(String name) {
    return Location.of(folder.resolve(name)).with(Options.SYNC, false);
  }

  private void edit(String name, Consumer<Group> change) {
    try (JvolFile file = Jvol.edit(at(name))) {
      file.update(change);
    }
  }

  private void copy(Path original, String name) throws IOException {
    Files.write(folder.resolve(name), Files.readAllBytes(original));
  }

  @Test
  void jvolAndNetcdfTakeTurnsToAppendToACfFile() throws Exception {
    String path = folder.resolve("cf.nc").toString();
    CfSeries.main(new String[] {path, "0"});
    CfSeries.main(new String[] {path, "6"});
    judge.run("cf([0, 6])");
    CfSeries.main(new String[] {path, "18"});
    judge.run("cf([0, 6, 12, 18])");
  }

  @Test
  void netcdfReadsEveryKindOfVariable() throws Exception {
    Jvol.create(at("kinds.nc"), NetcdfInteropTest::defineKinds).close();
    judge.run("kinds()");
  }

  private static void defineKinds(Group root) {
    Netcdf nc = Netcdf.create(root);
    nc.createDimension("x", 2);
    nc.createCoordinates("y", Memory.of(new String[] {"a", "b", "c"}));
    for (int size = 1; size <= 8; size *= 2) {
      nc.createVariable("i" + size, IntegerType.of(size, true), "x");
      nc.createVariable("u" + size, IntegerType.of(size, false), "x");
    }
    root.get("i1").attributes().putByte("valid_min", (byte) 0);
    root.get("i2").attributes().putShort("valid_min", (short) 0);
    nc.createVariable("f4", FLOAT32, "x");
    nc.createVariable("f8", FLOAT64, "x");
    nc.createVariable("x", INT32, "y", "x");
    nc.createVariable("scalar", INT32).write(new int[] {3});
    nc.createVariable("words", STRING, "x").write(Selection.index(0), List.of("één"));
    nc.createVariable("letters", string(1), spec -> spec.fill("-"), "x")
        .write(Selection.index(0), List.of("a"));
    root.createNamedType("boolean", BOOLEAN);
    nc.createVariable("flag", BOOLEAN, "x");
    root.attributes().put("empty", "");
    root.attributes().put("unit", "°C");
    root.attributes().put("long", "x".repeat(70_000));
    nc.createDimension("t", Shape.UNLIMITED);
    Netcdf inner = Netcdf.of(root.createGroup("g"));
    inner.createDimension("u", Shape.UNLIMITED);
    inner.createVariable("both", INT32, "t", "u");
    inner.createVariable("u", INT32, "u");
    inner.append("u", Map.of("u", Memory.of(new int[] {0})));
    nc.append("t", Map.of("g/both", Memory.of(new int[] {1})));
    inner.append("u", Map.of("u", Memory.of(new int[] {1})));
    inner.append("t", Map.of("both", Memory.of(new int[] {2, 3})));
  }

  @Test
  void h5pyAndJvolShareScales() throws Exception {
    judge.run("make_scales()");
    edit(
        "scales.h5",
        root -> {
          Dimensions v = root.dataset("v").dimensions();
          assertEquals(Optional.of("down"), v.label(0));
          assertEquals(Optional.of("depth"), v.scales(0).get(0).dimensions().scaleName());
          v.attach(1, root.createDataset("y", new int[] {1, 2, 3}));
          v.setLabel(1, "across");
          root.delete("w");
          root.copy(root.get("v"), "twin");
          Jvol.create(at("alone.h5"), other -> other.copy(root.get("v"), "v")).close();
        });
    judge.run("scales()");
  }

  @Test
  void randomChangesAndPartialCopiesLeaveEachVariableItsDimensions() throws Exception {
    judge.run("make_originals()");
    Random random = new Random(17);
    int rounds = Integer.getInteger("jvol.netcdf.rounds", 10);
    try (JvolFile other = Jvol.open(at("enhanced.h5"))) {
      for (String kind : List.of("enhanced", "classic", "old", "h5netcdf")) {
        for (int round = 0; round < rounds; round++) {
          String name = "changed-" + kind + round + ".h5";
          copy(folder.resolve(kind + ".h5"), name);
          for (int commit = 0; commit < 2; commit++) {
            String prefix = "n" + commit;
            edit(name, root -> change(root, other.root(), prefix, !kind.equals("classic"), random));
          }
        }
      }
      for (String path : List.of("v", "y", "s", "g", "g/h")) {
        Node part = other.root().get(path);
        Jvol.create(at("part-" + part.name() + ".h5"), root -> root.copy(part, part.name()))
            .close();
      }
      Jvol.create(
              at("part-content.h5"),
              root -> root.copyContent(other.root().group("g"), CopyOptions.defaults()))
          .close();
      Jvol.create(
              at("part-twice.h5"),
              root -> {
                Netcdf.create(root);
                root.copy(other.root(), "a");
                root.copy(other.root(), "b");
              })
          .close();
    }
    assertEquals(
        4 * rounds + 7,
        judge.run("each(sorted(glob.glob('changed-*') + glob.glob('part-*')), changed)").size());
  }

  private static void change(
      Group root, Group other, String prefix, boolean groups, Random random) {
    for (int step = 0; step < 3; step++) {
      String fresh = prefix + step;
      String path = pick(root, random);
      String place = groups && random.nextBoolean() ? "to" + fresh + "/" + fresh : fresh;
      Node foreign = other.get(pick(other, random));
      switch (path.isEmpty() ? 3 : random.nextInt(4)) {
        case 0 -> root.delete(path);
        case 1 -> root.move(path, place);
        case 2 -> root.copy(root.get(path), place);
        default ->
            root.copy(groups || foreign instanceof Dataset ? foreign : other.get("x"), place);
      }
    }
  }

  private static String pick(Group root, Random random) {
    List<String> paths = new ArrayList<>();
    root.visit(entry -> paths.add(entry.path()));
    return paths.isEmpty() ? "" : paths.get(random.nextInt(paths.size()));
  }

  /** Each file is changed twice: first its ordinary variables are picked, then its coordinates. */
  @Test
  void ordinaryChangesKeepEachFileOfTheCorpusValid() throws Exception {
    String reference = System.getProperty("jvol.reference", "");
    assumeTrue(!reference.isEmpty(), "-Djvol.reference=DIR names the folder of the corpus");
    Path corpus = Path.of(reference, "corpus").toAbsolutePath();
    List<String> edits = new ArrayList<>();
    for (String file : judge.run("corpus(r'" + corpus + "')")) {
      for (boolean coordinates : List.of(false, true)) {
        String name = (coordinates ? "coordinates-" : "plain-") + Path.of(file).getFileName();
        copy(corpus.resolve(file), name);
        edit(
            name,
            root ->
                change(root, coordinates)
                    .ifPresent(
                        paths -> edits.add(name + "\t" + corpus.resolve(file) + "\t" + paths)));
      }
    }
    assertTrue(edits.size() > 30, edits::toString);
    Files.write(folder.resolve("edits.tsv"), edits);
    assertEquals(edits.size(), judge.run("all_edited()").size());
  }

  /** Returns the paths that were renamed and deleted, unless there are no coordinates to pick. */
  private static Optional<String> change(Group root, boolean coordinates) {
    Netcdf nc = Netcdf.of(root);
    List<Dataset> variables = new ArrayList<>(nc.variables().values());
    variables.removeIf(variable -> variable.name().startsWith("_nc4_"));
    variables.sort(Comparator.comparing(each -> each.dimensions().isScale() != coordinates));
    if (coordinates && variables.stream().noneMatch(each -> each.dimensions().isScale())) {
      return Optional.empty();
    }
    if (coordinates) {
      root.createGroup("results");
      nc.createDimension("pair", 2);
      nc.createVariable("added", INT32, "pair").write(new int[] {1, 2});
    } else {
      root.createDataset("results/mean", new double[] {1.5});
      root.createDataset("added", new int[] {1, 2});
    }
    root.attributes().put("title", "first");
    root.attributes().put("title", "edited by jvol, at some length");
    while (variables.size() < 2) {
      variables.add(root.createDataset("spare" + variables.size(), new int[1]));
    }
    String deleted = variables.get(0).path();
    String renamed = variables.get(1).path();
    root.move(renamed, renamed + "_2");
    root.delete(deleted);
    return Optional.of(renamed + "\t" + deleted);
  }
}
