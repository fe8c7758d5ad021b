package io.github.jvol;

import static io.github.jvol.type.Datatypes.BOOLEAN;
import static io.github.jvol.type.Datatypes.FLOAT16;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.string;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Shape;
import io.github.jvol.type.StringType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What netCDF's own tools make of such files is tested with the example programs. */
class NetcdfTest extends MemoryFiles {
  private static final Tracking BOTH = new Tracking(true, true);

  private static Netcdf sample(Group root) {
    Netcdf nc = Netcdf.create(root);
    nc.createDimension("time", Shape.UNLIMITED);
    nc.createCoordinates("x", Memory.of(new float[] {1, 2}));
    nc.createVariable("v", FLOAT32, "time", "x");
    nc.createVariable("n", INT16, spec -> spec.fill(-1), "time");
    nc.createVariable("time", FLOAT64, "time");
    nc.append(
        "time", Map.of("time", Memory.of(new int[] {6}), "v", Memory.of(new float[][] {{3, 4}})));
    return nc;
  }

  private static List<String> names(Dataset variable) {
    return IntStream.range(0, variable.shape().rank())
        .mapToObj(axis -> variable.dimensions().name(axis).orElse("?"))
        .toList();
  }

  private static int id(Group root, String dimension) {
    return root.get(dimension).attributes().get("_Netcdf4Dimid").readInt();
  }

  @Test
  void variablesGrowTogether() {
    JvolFile file = file(NetcdfTest::sample);
    file.update(
        root ->
            assertEquals(
                3, Netcdf.of(root).append("time", Map.of("n", Memory.of(new int[] {7, 8})))));
    Group root = file.root();
    Netcdf nc = Netcdf.of(root);
    assertEquals(Set.of("time", "x"), Set.copyOf(nc.dimensions()));
    assertEquals(Set.of("time", "x", "v", "n"), nc.variables().keySet());
    assertEquals(List.of(0, 1), List.of(id(root, "time"), id(root, "x")));
    assertEquals(3, nc.length("time"));
    assertArrayEquals(new int[] {-1, 7, 8}, root.dataset("n").readInts());
    assertEquals(INT16, root.get("n").attributes().get("_FillValue").type());
    assertArrayEquals(
        new double[] {6, 9.969209968386869e36, 9.969209968386869e36},
        root.dataset("time").readDoubles());
    assertEquals(Set.of("/v 0 /time", "/v 1 /x", "/n 0 /time"), DimensionsTest.attachments(root));
  }

  @Test
  void aRefusalChangesNothing() {
    file(
        root -> {
          Netcdf nc = sample(root);
          Digest before = Digest.of(root);
          Memory one = Memory.of(new int[1]);
          fails(InvalidException.class, "empty root", () -> Netcdf.create(root));
          fails(InvalidException.class, "positive", () -> nc.createDimension("y", 0));
          for (String name : List.of("a/b", "a ", "", "-a", "e\u0301", "a".repeat(257))) {
            fails(InvalidException.class, "refuses the name", () -> nc.createDimension(name, 1));
          }
          fails(AlreadyExistsException.class, "taken", () -> nc.createDimension("v", 1));
          fails(AlreadyExistsException.class, "taken", () -> nc.createVariable("x", FLOAT32, "x"));
          fails(
              NotFoundException.class,
              "no dimension 'v'",
              () -> nc.createVariable("w", FLOAT32, "v"));
          fails(InvalidException.class, "atomic", () -> nc.createVariable("w", FLOAT16, "x"));
          fails(InvalidException.class, "atomic", () -> nc.createVariable("w", BOOLEAN, "x"));
          fails(
              InvalidException.class,
              "the storage",
              () -> nc.createVariable("w", FLOAT32, spec -> spec.unlimited(0), "x"));
          fails(InvalidException.class, "not unlimited", () -> nc.append("x", Map.of("v", one)));
          fails(InvalidException.class, "whole records", () -> nc.append("time", Map.of("v", one)));
          fails(InvalidException.class, "does not grow", () -> nc.append("time", Map.of("x", one)));
          fails(
              InvalidException.class,
              "records, but",
              () -> nc.append("time", Map.of("n", one, "time", Memory.of(new int[2]))));
          fails(
              InvalidException.class,
              "99999",
              () -> nc.append("time", Map.of("time", one, "n", Memory.of(new int[] {99999}))));
          assertEquals(before, Digest.of(root));
        });
  }

  @Test
  void onlyNetcdfFilesAreTreatedSo() {
    file(root -> {
          root.track(BOTH);
          root.createDataset("v", new int[2])
              .dimensions()
              .attach(0, root.createDataset("x", new int[2]));
          root.attributes().put("title", string(3), Shape.SCALAR, Memory.of(List.of("old")));
        })
        .update(
            root -> {
              root.attributes().put("title", "new");
              assertEquals(STRING, root.attributes().get("title").type());
              assertEquals(Tracking.NONE, root.createGroup("g").tracking());
              fails(InvalidException.class, "not netCDF's", () -> Netcdf.of(root));
            });
    JvolFile old = file(NetcdfTest::sample);
    old.update(root -> root.attributes().delete("_NCProperties"));
    old.update(
        root -> {
          root.createDataset("a/b/c", new int[1]);
          root.copy(file(plain -> plain.createGroup("g/h")).root().get("g"), "g");
          for (String path : List.of("a", "a/b", "g", "g/h")) {
            assertEquals(BOTH, root.get(path).tracking(), path);
          }
          Attributes attributes = root.attributes();
          attributes.put("string", STRING, Shape.of(1), Memory.of(List.of("old")));
          for (String text : List.of("some", "longer, and in °C", "")) {
            attributes.put("title", text);
            attributes.put("string", text);
            assertInstanceOf(StringType.Fixed.class, attributes.get("title").type());
            assertEquals(text, attributes.get("title").readString());
            assertEquals(STRING, attributes.get("string").type());
          }
        });
  }

  @Test
  void aDimensionOutlivesItsCoordinates() {
    JvolFile file = file(NetcdfTest::sample);
    file.update(root -> root.delete("x"));
    Dataset v = file.root().dataset("v");
    assertEquals(List.of("time", "x"), names(v));
    assertEquals(Optional.empty(), v.dimensions().coordinates(1));
    assertFalse(Netcdf.of(file.root()).variables().containsKey("x"));
    file.update(
        root -> {
          fails(AlreadyExistsException.class, "taken", () -> root.createDataset("x", new int[3]));
          fails(AlreadyExistsException.class, "taken", () -> root.createGroup("x"));
          Dataset x = root.createDataset("x", new int[] {5, 6});
          assertEquals(Optional.of(x), root.dataset("v").dimensions().coordinates(1));
          root.move("time", "away/time");
          assertEquals(
              Set.of("/v 0 /time", "/v 1 /x", "/n 0 /time"), DimensionsTest.attachments(root));
          assertEquals(
              Set.of(0, 1, 2), Set.of(id(root, "time"), id(root, "x"), id(root, "away/time")));
          root.move("x", "y");
          assertEquals(Optional.of("y"), x.dimensions().scaleName());
        });
  }

  @Test
  void whatWasDeletedCanBeMadeAgainInTheSameTransaction() {
    JvolFile file = file(NetcdfTest::sample);
    List<String> warnings =
        Warnings.during(
            () ->
                file.update(
                    root -> {
                      root.delete("x");
                      root.createDataset("x", new int[5]);
                      assertEquals(List.of("time", "x_1"), names(root.dataset("v")));
                      List.of("time", "x", "v", "n").forEach(root::delete);
                      assertEquals(List.of(), root.names());
                    }));
    assertEquals(1, warnings.size(), warnings::toString);
    assertTrue(warnings.get(0).contains("now x_1"));
  }

  @Test
  void aCopiedVariableFindsOrBringsItsDimensions() {
    Dataset v = file(NetcdfTest::sample).root().dataset("v");
    file(
        root -> {
          sample(root);
          assertEquals(List.of("time", "x"), names((Dataset) root.copy(v, "same")));
          root.dataset("x").write(new float[] {8, 9});
          assertEquals(List.of("time", "x_1"), names((Dataset) root.copy(v, "other")));
          root.copy(v.root(), "all");
          assertEquals(
              Set.of(0, 1, 2, 3, 4),
              Set.of(
                  id(root, "time"),
                  id(root, "x"),
                  id(root, "x_1"),
                  id(root, "all/time"),
                  id(root, "all/x")));
          assertEquals(10, DimensionsTest.attachments(root).size());
        });
  }

  @Test
  void wholeFilesAreCopiedExactlyIntoAnotherKindOfFile() {
    Group source = file(NetcdfTest::sample).root();
    file(
        root -> {
          for (String name : List.of("a", "b")) {
            Group copy = (Group) root.copy(source, name);
            assertEquals(source.names(), copy.names());
            assertEquals(List.of(0, 1), List.of(id(copy, "time"), id(copy, "x")));
          }
        });
  }

  @Test
  void aCopyIntoAnotherKindOfFileLeavesItsScalesAlone() {
    Group source =
        file(root -> {
              sample(root);
              Netcdf inner = Netcdf.of(root.createGroup("g"));
              inner.createDimension("z", 3);
              inner.createVariable("w", INT16, "x", "z");
            })
            .root();
    file(
        root -> {
          Dataset scale = root.createDataset("axes/s", new int[2]);
          Dataset data = root.createDataset("data/d", new int[2]);
          data.dimensions().attach(0, scale);
          List<String> attributes = scale.attributes().names();
          root.copy(source, "whole");
          root.copy(source.get("g"), "part");
          assertEquals(List.of("x", "z"), names(root.dataset("part/w")));
          assertEquals(List.of(scale), data.dimensions().scales(0));
          assertEquals(List.of("d"), root.group("data").names());
          assertEquals(attributes, scale.attributes().names());
        });
  }

  @Test
  void aScaleThatWasOutOfSightStaysAttachedThroughOtherChanges() {
    file(
        root -> {
          Netcdf nc = sample(root);
          Dataset scale = root.createDataset("axes/s", new int[2]);
          Dataset data = root.createDataset("data/d", new int[2]);
          data.dimensions().attach(0, scale);
          nc.createDimension("y", 1);
          root.move("x", "lon");
          assertEquals(List.of(scale), data.dimensions().scales(0));
        });
  }

  @Test
  void dimensionsOfOneTransactionAreNumberedWithoutGaps() {
    file(
        root -> {
          Netcdf nc = Netcdf.create(root);
          List.of("a", "b", "c").forEach(name -> nc.createCoordinates(name, Memory.of(new int[1])));
          root.delete("a");
          nc.createDimension("d", 1);
          root.copy(root.get("b"), "e");
          nc.createDimension("f", 1);
          assertEquals(
              List.of(0, 1, 2, 3, 4),
              nc.dimensions().stream().sorted().map(name -> id(root, name)).toList());
        });
  }

  @Test
  void aCopyBesideItsOriginalSharesItsDimensions() {
    file(
        root -> {
          sample(root);
          root.copy(root.get("v"), "w");
          assertEquals(
              Set.of("/v 0 /time", "/v 1 /x", "/n 0 /time", "/w 0 /time", "/w 1 /x"),
              DimensionsTest.attachments(root));
        });
  }

  @Test
  void aClassicFileStaysSoUntilItHoldsMore() {
    JvolFile file = file(NetcdfTest::sample);
    file.update(root -> root.attributes().put("_nc3_strict", 1));
    file.update(
        root -> {
          root.attributes().put("title", new String[] {"one"});
          Netcdf.of(root).createVariable("w", INT16, "x").attributes().put("scale", 0.5);
        });
    assertTrue(file.root().attributes().contains("_nc3_strict"));
    assertEquals(
        1, Warnings.during(() -> file.update(root -> root.attributes().put("n", 1L))).size());
    assertFalse(file.root().attributes().contains("_nc3_strict"));
    file.update(root -> root.attributes().put("_nc3_strict", 1));
    assertEquals(1, Warnings.during(() -> file.update(root -> root.move("w", "g/w"))).size());
    assertFalse(file.root().attributes().contains("_nc3_strict"));
  }
}
