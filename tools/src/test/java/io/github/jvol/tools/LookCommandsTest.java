package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.assertFails;
import static io.github.jvol.tools.Outcome.output;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.jvol.Attributes;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.model.Reference;
import io.github.jvol.space.Selection;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code stats} and {@code plot}, and the views of a whole group. */
class LookCommandsTest {
  @TempDir Path folder;
  private Path file;

  record Hit(int n, String name) {}

  private void create(Consumer<Group> content) {
    file = folder.resolve("run.h5");
    Jvol.replace(file, content).close();
  }

  @Test
  void statsAreExactWhereDoublesAreNot() {
    create(
        root -> {
          root.createDataset(
              "big", new long[] {Long.MAX_VALUE - 1, Long.MAX_VALUE, Long.MAX_VALUE - 2});
          root.createDataset("cancel", new double[] {1e100, 3, -1e100, Double.NaN});
          root.createDataset("hits", List.of(new Hit(1, "a"), new Hit(4, "b")));
          root.createDataset("huge", new double[] {1e308, 1e308});
          Attributes packed = root.createDataset("packed", new short[] {-1, 2, 6}).attributes();
          packed.putShort("_FillValue", (short) -1);
          packed.put("scale_factor", -0.5);
          root.createDataset("sparse", DatasetSpec.of(Datatypes.INT8, 1L << 40).chunks(4).fill(3))
              .write(Selection.slice("5"), new byte[] {9});
        });
    assertEquals(
        """
        path count missing min max mean ratio
        /big 3 0 9223372036854775805 9223372036854775807 9.22337204E18 1.00
        /cancel 4 1 -1.0E100 1.0E100 1.0 1.00
        /hits 2 - - - - -
        /hits .n 2 0 1 4 2.5 -
        /huge 2 0 1.0E308 1.0E308 1.0E308 1.00
        /packed 3 1 -3.0 -1.0 -2.0 1.00
        /sparse 1099511627776 0 3 9 3.0 1.00
        """,
        output("stats", file).replaceAll(" +", " "));
    assertTrue(
        output("stats", file, "packed", "--raw", "--format", "json")
            .contains("\"missing\": 0, \"min\": -1, \"max\": 6"));
  }

  @Test
  void statsKnowUnsignedBytesAndMissingTimes() {
    create(
        root -> {
          Attributes bytes = root.createDataset("bytes", new byte[] {2, -1, -2}).attributes();
          bytes.put("_Unsigned", "true");
          bytes.put("missing_value", -1);
          root.createDataset("times", new long[] {7, Long.MIN_VALUE})
              .attributes()
              .put("numpy_dtype", "datetime64[s]");
        });
    assertEquals(
        "path count missing min max mean ratio\n/bytes 3 1 2 254 128.0 1.00\n/times 2 1 7 7 7.0 1.00\n",
        output("stats", file).replaceAll(" +", " "));
  }

  @Test
  void valuesOutsideTheValidRangeAreMissing() {
    create(
        root -> {
          Attributes bytes = root.createDataset("bytes", new byte[] {0, -3, -1}).attributes();
          bytes.put("_Unsigned", "true");
          bytes.put("valid_range", new byte[] {1, -2});
          root.createDataset("floats", new float[] {0.1f, 0.2f}).attributes().put("valid_max", 0.1);
          for (String name : List.of("packed", "unpacked")) {
            root.createDataset(name, new short[] {2, 4, 6}).attributes().put("scale_factor", -0.5);
          }
          root.get("packed").attributes().putShort("valid_min", (short) 4);
          root.get("unpacked").attributes().put("valid_min", -2.0);
        });
    assertEquals(
        """
        path count missing min max mean ratio
        /bytes 3 2 253 253 253.0 1.00
        /floats 2 1 0.1 0.1 0.100000001 1.00
        /packed 3 1 -3.0 -2.0 -2.5 1.00
        /unpacked 3 1 -2.0 -1.0 -1.5 1.00
        """,
        output("stats", file).replaceAll(" +", " "));
  }

  @Test
  void diffShowsWhereLongValuesAndReferencesDiffer() {
    record Link(Reference to) {}
    for (String name : List.of("a", "b")) {
      Jvol.create(
              folder.resolve(name),
              root -> {
                root.createGroup("a");
                root.createGroup("b");
                root.attributes().put("long", "x".repeat(99) + name);
                root.createDataset("r", List.of(new Link(root.get(name).reference())));
              })
          .close();
    }
    assertEquals(
        "~ / @long: ...%1$sa' became ...%1$sb'\n".formatted("x".repeat(30))
            + "~ /r: 1 of 1 elements differ; at [0] {to=a reference to /a} became {to=a reference to /b}\n",
        Outcome.of("diff", folder.resolve("a"), folder.resolve("b")).out());
  }

  private BufferedImage plot(Object... arguments) throws IOException {
    Path png = folder.resolve("plot.png");
    output(Stream.concat(Stream.of("plot", file, "-o", png), Stream.of(arguments)).toArray());
    return ImageIO.read(png.toFile());
  }

  @Test
  @Tag("interop") // It needs fonts.
  void aHeatMapPutsEachValueInItsPlace() throws IOException {
    create(
        root -> {
          root.createDataset("image", Memory.grid(new double[][] {{0, 1}, {Double.NaN, 0}}));
          root.copy(root.get("image"), "map");
          Dataset north = root.createDataset("north", new double[] {10, 20});
          north.dimensions().makeScale("north");
          root.dataset("map").dimensions().attach(0, north);
        });
    BufferedImage image = plot("image");
    assertEquals(
        List.of(0x2A0A55, 0xFBE92E, 0xD0D0D0),
        Stream.of(image.getRGB(300, 200), image.getRGB(700, 200), image.getRGB(300, 500))
            .map(rgb -> rgb & 0xFFFFFF)
            .toList());
    assertEquals(image.getRGB(700, 200), plot("map").getRGB(700, 500));
  }

  @Test
  @Tag("interop") // It needs fonts.
  void aLineKeepsOneSpikeInAMillion() throws IOException {
    float[] values = new float[1_000_000];
    values[500_000] = 1;
    create(root -> root.createDataset("line", values));
    BufferedImage image = plot("line");
    int[] drawn =
        IntStream.range(140, 880)
            .filter(x -> (image.getRGB(x, 150) & 0xFF0000) < 0xC00000)
            .toArray();
    assertTrue(
        drawn.length > 0 && IntStream.of(drawn).allMatch(x -> Math.abs(x - 510) <= 2),
        Arrays.toString(drawn));
  }

  @Test
  void plotSaysWhatItNeeds() {
    create(
        root -> {
          root.createDataset("cube", DatasetSpec.of(Datatypes.INT8, 2, 2, 2));
          root.createDataset("hits", List.of(new Hit(1, "a")));
        });
    Path png = folder.resolve("plot.png");
    assertFails("--slice 0,:,:", "plot", file, "cube", "-o", png);
    assertFails("--member with one of n", "plot", file, "hits", "-o", png);
    assertFails("must end in .png", "plot", file, "cube", "-o", file);
    assertFalse(Files.exists(png));
  }

  @Test
  void aGroupIsDumpedAndListedAsJson() throws IOException {
    create(
        root -> {
          root.createDataset("g/\"a\u001b", new double[] {1, Double.NaN})
              .attributes()
              .put("m", Memory.grid(new int[][] {{1}, {2}}));
          root.createDataset("g/b", new String[] {"=1", "y"});
          root.createSoftLink("s", "g");
        });
    JsonNode dump = new ObjectMapper().readTree(output("dump", file, "--format", "json"));
    assertEquals(
        "{\"kind\":\"dataset\",\"type\":\"float64\",\"shape\":[2],\"attributes\":{\"m\":[[1],[2]]},\"values\":[1.0,\"NaN\"]}",
        dump.get("/g/\"a\u001b").toString());
    assertEquals("g", dump.get("/s").get("target").asText());
    assertEquals(
        "\"\"\"a\\u001b\",\"b\"\n1.0,\"'=1\"\nNaN,\"y\"\n",
        output("dump", file, "g", "--format", "csv"));
    assertFails("1-D datasets", "dump", file, "--format", "csv");

    JsonNode listing = new ObjectMapper().readTree(output("ls", file, "--format", "json"));
    assertEquals(5, listing.size());
    assertEquals(16, listing.get("/g/\"a\u001b").get("storedBytes").asInt());
    assertEquals("[[1],[2]]", listing.get("/g/\"a\u001b").at("/attributes/m/value").toString());
    assertEquals("/  group\n/g  group\n/s  soft link to g\n", output("ls", file, "--depth", 1));
    assertEquals("/g  group\n", output("ls", file, "g", "--depth", 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "csv"})
  void manyNumbersArePrintedInOrder(String format) {
    float[] values = new float[30_000];
    Random random = new Random(22);
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) Math.scalb(random.nextGaussian(), random.nextInt(80) - 40);
    }
    create(root -> root.createDataset("d", Memory.of(values).shaped(100, 300)));
    String text =
        output("dump", file, "d", "--format", format).replaceAll("(?m)^\\[\\d+, \\d+] ", "");
    assertEquals(
        IntStream.range(0, values.length).mapToObj(i -> Float.toString(values[i])).toList(),
        Pattern.compile("[\\[\\],\\s]+")
            .splitAsStream(text)
            .filter(word -> !word.isEmpty())
            .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "csv"})
  void manyNumbersAreLaidOutAsOtherElementsAre(String format) {
    int[] values = new Random(22).ints(9240, 0, 1 << 30).toArray();
    for (long[] dims : new long[][] {{9240}, {4620, 2}, {9240, 1}, {4, 30, 77}}) {
      create(
          root -> {
            root.createDataset("plain", Memory.of(values).shaped(dims));
            root.createDataset(
                    "bits", DatasetSpec.of(new BitfieldType(4, Endian.LITTLE, 0, 32), dims))
                .write(values);
          });
      for (String slice : List.of(":", "1::2", dims.length == 3 ? "1:,::2,3::3" : "3:")) {
        assertEquals(
            output("dump", file, "bits", "--format", format, "--slice", slice),
            output("dump", file, "plain", "--format", format, "--slice", slice));
      }
    }
  }

  @Test
  void diffTakesAPartAndATolerance() {
    create(
        root -> {
          root.createDataset("g/d", new double[] {1, 2, 3, 4, 0.0});
          root.createDataset("g/n", new long[] {Long.MAX_VALUE});
          root.createDataset("hits", List.of(new Hit(1, "a"), new Hit(2, "b")));
        });
    try (JvolFile edited = Jvol.edit(file)) {
      edited.update(
          root -> {
            root.dataset("g/d").write(new double[] {1.25, 2, 3.5, 6, -0.0});
            root.dataset("g/n").write(new long[] {Long.MAX_VALUE - 2});
            root.dataset("hits").write(List.of(new Hit(2, "a"), new Hit(2, "c")));
            root.createGroup("new");
          });
    }
    assertEquals(
        "~ /g/d: 4 of 5 elements differ; at [0] 1.0 became 1.25; at [2] 3.0 became 3.5; at [3] 4.0 became 6.0; the largest difference is 2.0, at [3]\n",
        Outcome.of("diff", file, "--from", "/g/d").out());
    assertEquals(
        "~ /g/n: 1 of 1 elements differ; at [0] 9223372036854775807 became 9223372036854775805; the largest difference is 2, at [0]\n",
        Outcome.of("diff", file, "--from", "g/n", "--atol", 1).out());
    assertEquals("", output("diff", file, "--from", "g", "--rtol", 0.34));
    assertEquals(
        "~ /hits: 1 of 2 elements differ; at [1] {n=2, name='b'} became {n=2, name='c'}\n",
        Outcome.of("diff", file, "--from", "hits", "--atol", 1).out());
    assertEquals(new Outcome(1, "+ /new: group\n", ""), Outcome.of("diff", file, "--from", "new"));
    assertFails("neither side has none", "diff", file, "--from", "none");
    assertFails("tolerance", "diff", file, "--atol", -1);
  }
}
