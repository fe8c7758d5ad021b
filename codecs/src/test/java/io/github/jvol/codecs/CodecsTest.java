package io.github.jvol.codecs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.luben.zstd.Zstd;
import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Entry;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Plugins;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.spi.Filter;
import io.github.jvol.type.Datatypes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files are those of samples.py. */
class CodecsTest {
  private static JvolFile samples;

  @TempDir Path folder;

  private record Call(FilterSpec spec, int chunkBytes, int maxBytes) implements Filter.Call {
    @Override
    public ByteBuffer allocate(int bytes) {
      assertTrue(bytes <= 5 * maxBytes, () -> bytes + " bytes were asked for");
      byte[] used = new byte[bytes + 3];
      Arrays.fill(used, (byte) 0xA5);
      return ByteBuffer.wrap(used, 0, bytes);
    }
  }

  @BeforeAll
  static void open() throws Exception {
    samples = Jvol.open(resource("samples.h5"));
  }

  @AfterAll
  static void close() {
    samples.close();
  }

  private static Path resource(String name) throws Exception {
    return Path.of(CodecsTest.class.getResource(name).toURI());
  }

  private static List<Dataset> stored(Group root) {
    List<Dataset> datasets = new ArrayList<>();
    root.group("stored").entries().forEach(entry -> datasets.add((Dataset) entry.node()));
    return datasets;
  }

  private static FilterSpec codec(Dataset dataset) {
    return dataset.filters().get(dataset.filters().size() - 1);
  }

  private static byte[] firstChunk(Dataset dataset) {
    ByteBuffer chunk = dataset.readChunk(new long[dataset.shape().rank()]).orElseThrow().bytes();
    byte[] bytes = new byte[chunk.remaining()];
    chunk.get(bytes);
    return bytes;
  }

  /** Decodes bytes that lie in the middle of their array. */
  private static ByteBuffer decode(FilterSpec spec, byte[] stored, int chunkBytes) {
    ByteBuffer input = ByteBuffer.allocate(stored.length + 9).put(5, stored);
    return Plugins.installed()
        .filters()
        .require(spec)
        .decode(
            input.slice(2, stored.length + 5).position(3).limit(3 + stored.length),
            new Call(spec, chunkBytes, 2 * chunkBytes + 4096));
  }

  private static int bytes(Dataset dataset) {
    return (int) dataset.shape().count() * dataset.type().size();
  }

  /** Returns how many datasets each filter has. */
  private static Map<Integer, Integer> assertReadsAsTheLibrary(Group root) {
    Map<Integer, Integer> counts = new TreeMap<>();
    for (Dataset dataset : stored(root)) {
      assertArrayEquals(
          root.dataset(dataset.path().replace("stored", "plain")).readBytes(),
          dataset.readElements().toBytes(),
          () -> dataset.path() + " " + dataset.type() + dataset.chunk() + dataset.filters());
      counts.merge(codec(dataset).id(), 1, Integer::sum);
    }
    return counts;
  }

  @Test
  void readsWhatTheRealCodecsWrote() {
    assertEquals(Map.of(305, 6, 32013, 28, 32020, 12), assertReadsAsTheLibrary(samples.root()));
  }

  @Tag("interop")
  @Test
  void readsRandomDataBitForBit() throws Exception {
    Path file = folder.resolve("many.h5");
    python(Stream.of("many", file, Long.getLong("jvol.seed", 2)));
    try (JvolFile many = Jvol.open(file)) {
      assertEquals(Map.of(305, 150, 32013, 449, 32020, 72), assertReadsAsTheLibrary(many.root()));
    }
  }

  @Tag("interop")
  @Test
  void readsTheCorpusAsTheRealCodecsDo() throws Exception {
    Path corpus = Path.of(System.getProperty("jvol.reference", "none"), "corpus");
    assumeTrue(Files.isDirectory(corpus), "-Djvol.reference names no folder with a corpus");
    Path file = folder.resolve("plain.h5");
    python(
        Stream.concat(
            Stream.of("read", file),
            Files.readAllLines(corpus.resolve("MANIFEST.tsv")).stream()
                .filter(line -> line.matches(".*filter:(lzo|vbz).*"))
                .map(line -> corpus.resolve(line.substring(0, line.indexOf('\t'))))));
    try (JvolFile plain = Jvol.open(file)) {
      assertTrue(plain.root().names().size() > 10);
      for (Entry entry : plain.root().entries()) {
        Dataset expected = (Dataset) entry.node();
        String name = expected.attributes().get("file").readString();
        try (JvolFile real = Jvol.open(Path.of(name))) {
          Dataset dataset = real.root().dataset(expected.attributes().get("path").readString());
          assertArrayEquals(expected.readBytes(), dataset.readElements().toBytes(), name);
        }
      }
    }
  }

  private static void python(Stream<?> arguments) throws Exception {
    String python = System.getenv().getOrDefault("JVOL_PYTHON", "python3");
    List<String> command =
        Stream.concat(Stream.of(python, resource("samples.py")), arguments)
            .map(String::valueOf)
            .toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), output);
  }

  @Test
  void damageGivesOurErrorOrABoundedResult() {
    Random random = new Random(1);
    for (Dataset dataset : stored(samples.root())) {
      byte[] whole = firstChunk(dataset);
      String name = Plugins.installed().filters().require(codec(dataset)).name();
      for (int round = 0; round < 200; round++) {
        byte[] stored = whole.clone();
        int[] parameters = codec(dataset).parameters().stream().mapToInt(p -> p).toArray();
        switch (round % 3) {
          case 0 -> stored = Arrays.copyOf(stored, random.nextInt(stored.length));
          case 1 -> parameters[random.nextInt(parameters.length)] ^= 1 << random.nextInt(32);
          default -> stored[random.nextInt(stored.length)] ^= (byte) (1 + random.nextInt(255));
        }
        try {
          int bytes = bytes(dataset);
          int decoded =
              decode(codec(dataset).withParameters(parameters), stored, bytes).remaining();
          assertTrue(decoded <= 2 * bytes + 4096, dataset.path());
          assertTrue(round % 3 != 0 || decoded < bytes, () -> dataset.path() + " was cut short");
        } catch (CorruptException | UnsupportedException e) {
          assertTrue(e.getMessage().contains(name), e::getMessage);
        }
      }
    }
  }

  /** VBZ's library has this form, but its HDF5 plugin cannot write it. */
  @Test
  void vbzWithoutIntegersHoldsTheBytesAsTheyAre() {
    ByteBuffer plain = ByteBuffer.wrap(new byte[] {7, 8, 9});
    byte[] frame = Zstd.compress(new byte[] {7, 8, 9});
    byte[] framed = ByteBuffer.allocate(4 + frame.length).put((byte) 3).put(4, frame).array();
    assertEquals(plain, decode(FilterSpec.of(32020, "", 0, 0, 0), framed, 3));
    assertEquals(
        plain, decode(FilterSpec.of(32020, "", 0, 0, 0, 0), new byte[] {3, 0, 0, 0, 7, 8, 9}, 3));
  }

  /** Such a machine stores the same stream, and the header's bytes as its own integers. */
  @Test
  void zfpFromABigEndianMachineGivesBigEndianValues() {
    Dataset dataset = samples.root().dataset("stored/1");
    assertEquals(Datatypes.INT32, dataset.type());
    int[] parameters = codec(dataset).parameters().stream().mapToInt(p -> p).toArray();
    Arrays.setAll(parameters, i -> i == 0 ? parameters[i] : Integer.reverseBytes(parameters[i]));
    int[] values = new int[bytes(dataset) / 4];
    decode(codec(dataset).withParameters(parameters), firstChunk(dataset), bytes(dataset))
        .order(ByteOrder.BIG_ENDIAN)
        .asIntBuffer()
        .get(values);
    assertArrayEquals(dataset.readInts(), values);
  }

  @Test
  void aCopyKeepsTheChunksUnlessTheyMustChange() {
    Dataset source = samples.root().dataset("stored/1");
    try (JvolFile file =
        Jvol.create(
            folder.resolve("copy.h5"),
            root -> {
              root.copy(source, "same");
              root.copy(source, "cut", CopyOptions.defaults().chunks(1));
            })) {
      assertEquals(source.filters(), file.root().dataset("same").filters());
      assertArrayEquals(firstChunk(source), firstChunk(file.root().dataset("same")));
      assertEquals(List.of(), file.root().dataset("cut").filters());
      assertArrayEquals(source.readInts(), file.root().dataset("cut").readInts());
    }
  }

  @Test
  void zfpTakesEncodedChunksUnderTheRightHeaderOnly() {
    Dataset source = samples.root().dataset("stored/1");
    long count = source.shape().count();
    DatasetSpec spec = DatasetSpec.of(Datatypes.INT32, count);
    try (JvolFile file =
        Jvol.create(
            folder.resolve("new.h5"),
            root -> {
              root.createDataset("d", spec.filter(codec(source)))
                  .writeChunk(
                      new long[1], new EncodedChunk(ByteBuffer.wrap(firstChunk(source)), 0));
              for (DatasetSpec wrong :
                  List.of(
                      spec.chunks(count - 1).filter(codec(source)),
                      spec.filter(FilterSpec.of(32013, "", 5, 0, 0, 0, 0, 0)))) {
                assertThrows(InvalidException.class, () -> root.createDataset("e", wrong));
              }
            })) {
      assertArrayEquals(source.readInts(), file.root().dataset("d").readInts());
    }
  }
}
