package io.github.jvol;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT8;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.UINT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.InvalidException;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.SequenceType;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Java's own shapes and widths. */
class GridTest extends MemoryFiles {
  private static final float[][] MATRIX = {{1, 2, 3}, {4, 5, 6}};

  record Point(int x, String name) {}

  @Test
  void nestedArraysAgreeWithFlatOnesOverChunksStridesAndConversions() {
    Random random = new Random(17);
    for (int round = 0; round < 40; round++) {
      int a = 1 + random.nextInt(5);
      int b = 1 + random.nextInt(40);
      int c = 1 + random.nextInt(20);
      int[] flat = random.ints((long) a * b * c, -999, 999).toArray();
      int[][][] cube = new int[a][b][c];
      for (int i = 0; i < flat.length; i++) {
        cube[i / c / b][i / c % b][i % c] = flat[i];
      }
      DatasetSpec spec =
          DatasetSpec.of(round % 2 == 0 ? INT32 : INT16, a, b, c)
              .chunks(1 + random.nextInt(a), 1 + random.nextInt(b), 1 + random.nextInt(c));
      Dataset data = file(root -> root.createDataset("d", spec).write(cube)).root().dataset("d");
      assertArrayEquals(flat, data.readInts(), "round " + round);
      assertArrayEquals(cube, data.readGrid(int[][][].class));
      Selection plane = Selection.slice("0, ::" + (1 + random.nextInt(3)) + ", ::2");
      assertArrayEquals(
          data.readDoubles(plane),
          Stream.of(data.readGrid(double[][].class, plane))
              .flatMapToDouble(Arrays::stream)
              .toArray());
      long[][] wide = new long[b][2 * c];
      data.read(Selection.index(0), Memory.of(wide).select(Selection.slice(":, 1::2")));
      for (int i = 0; i < b * c; i++) {
        assertEquals(flat[i], wide[i / c][i % c * 2 + 1]);
        assertEquals(0, wide[i / c][i % c * 2]);
      }
    }
  }

  @Test
  void aGridGivesItsTypeAndShape() {
    String[][] words = {{"a", "b"}, {"c", "é"}};
    Point[][] points = {{new Point(1, "p")}, {new Point(2, "q")}};
    boolean[][] flags = {{true, false}};
    Group root =
        file(top -> {
              top.createDataset("m", Memory.grid(MATRIX))
                  .attributes()
                  .put("m", Memory.grid(MATRIX));
              top.createDataset("words", Memory.grid(words));
              top.createDataset("points", Memory.grid(points));
              top.createDataset("flags", Memory.grid(flags));
              top.createDataset("pixels", Memory.grid(new byte[][] {{-1, 2}}).unsigned());
              top.createDataset("none", Memory.grid(new int[2][0]));
            })
            .root();
    Dataset matrix = root.dataset("m");
    assertEquals(FLOAT32, matrix.type());
    assertEquals(Shape.of(2, 3), matrix.shape());
    assertArrayEquals(MATRIX, matrix.attributes().get("m").readGrid(float[][].class));
    assertArrayEquals(MATRIX[1], matrix.readGrid(float[].class, Selection.index(1)));
    assertEquals(0, matrix.readGrid(float[][].class, Selection.rows(0, 0)).length);
    assertEquals(STRING, root.dataset("words").type());
    assertArrayEquals(words, root.dataset("words").readGrid(String[][].class));
    assertArrayEquals(new byte[] {'b'}, root.dataset("words").readGrid(byte[][][].class)[0][1]);
    assertArrayEquals(points, root.dataset("points").readGrid(Point[][].class));
    assertArrayEquals(
        new int[][] {{1}, {2}}, root.dataset("points").member("x").readGrid(int[][].class));
    assertArrayEquals(flags, root.dataset("flags").readGrid(boolean[][].class));
    assertEquals(UINT8, root.dataset("pixels").type());
    assertArrayEquals(new int[] {255, 2}, root.dataset("pixels").readInts());
    assertArrayEquals(new int[2][0], root.dataset("none").readGrid(int[][].class));
  }

  @Test
  void innerLevelsBelongToElementsThatAreArrays() {
    file(
        root -> {
          Dataset vectors =
              root.createDataset(
                  "v", DatasetSpec.of(new ArrayType(FLOAT32, List.of(3)), 0, 2).unlimited(0));
          vectors.append(MATRIX);
          vectors.append(new float[][][] {MATRIX, MATRIX});
          assertArrayEquals(
              new float[][][] {MATRIX, MATRIX, MATRIX}, vectors.readGrid(float[][][].class));
          int[][][] ragged = {{{1}, {}}, {{2, 3}, {4}}};
          Dataset lists = root.createDataset("r", DatasetSpec.of(new SequenceType(INT32), 2, 2));
          lists.write(ragged);
          assertArrayEquals(ragged, lists.readGrid(int[][][].class));
        });
  }

  @Test
  void arraysOfAnotherShapeChangeNothing() {
    file(
        root -> {
          Dataset data = root.createDataset("d", DatasetSpec.of(INT8, 0, 3).unlimited(0));
          data.append(MATRIX);
          fails(InvalidException.class, "shape", () -> data.write(new float[3][2]));
          fails(InvalidException.class, "shape", () -> data.append(new float[3][2]));
          fails(
              InvalidException.class,
              "shape",
              () -> data.read(Selection.all(), Memory.of(new float[3][2])));
          fails(
              InvalidException.class,
              "lengths 4 and 2",
              () -> data.write(new int[][] {new int[4], new int[2]}));
          fails(InvalidException.class, "null", () -> Memory.grid(new int[2][]));
          fails(
              InvalidException.class,
              "300",
              () -> data.append(new int[][] {{0, 0, 0}, {0, 0, 300}}));
          fails(InvalidException.class, "do not make a int[]", () -> data.readGrid(int[].class));
          fails(InvalidException.class, "readGrid", () -> data.readOne(float[][].class));
          fails(InvalidException.class, "unsigned", () -> Memory.grid(MATRIX).unsigned());
          assertArrayEquals(MATRIX, data.readGrid(float[][].class));
        });
  }

  @Test
  void untypedNestedArraysStaySequencesAndWarnIfRectangular() {
    List<String> warnings =
        Warnings.during(
            () ->
                file(
                    root -> {
                      assertEquals(
                          new SequenceType(FLOAT32), root.createDataset("m", MATRIX).type());
                      root.attributes().put("a", MATRIX);
                      root.createDataset("ragged", new int[][] {{1}, {2, 3}});
                      root.createDataset("grid", Memory.grid(MATRIX));
                      root.createDataset("meant", DatasetSpec.of(new SequenceType(FLOAT32), 2))
                          .write(MATRIX);
                    }));
    assertEquals(2, warnings.size(), warnings::toString);
    assertTrue(warnings.get(0).contains("/m: ") && warnings.get(0).contains("Memory.grid"));
    assertTrue(warnings.get(1).contains("/@a: "));
  }

  @Test
  void bytesAndShortsKeepTheirWidthOnRequest() {
    file(
        root -> {
          Attributes attributes = root.attributes();
          attributes.putByte("b", (byte) -3);
          attributes.putShort("s", (short) -999);
          attributes.put("widened", (short) 7);
          assertEquals(
              List.of(INT8, INT16, INT32), attributes.stream().map(Attribute::type).toList());
          assertEquals(List.of(-3, -999, 7), attributes.stream().map(Attribute::readInt).toList());
          assertEquals(Shape.SCALAR, attributes.get("s").shape());
        });
  }
}
