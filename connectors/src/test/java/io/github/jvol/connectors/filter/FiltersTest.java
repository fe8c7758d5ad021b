package io.github.jvol.connectors.filter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.MissingFilterException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Filter;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FiltersTest {
  @Test
  void decodesWhatTheLibraryWrote() throws IOException {
    Set<String> seen = new TreeSet<>();
    for (Sample sample : Sample.committed()) {
      assertArrayEquals(sample.plain(), sample.decode(sample.stored()), sample.name());
      seen.add(sample.filter().name());
    }
    assertEquals(
        "bitshuffle blosc blosc2 bzip2 deflate fletcher32 lz4 lzf nbit scaleoffset shuffle szip zstd",
        String.join(" ", seen));
  }

  @Test
  void encodesWithTheLibrarysParametersAndAboutItsSize() throws IOException {
    Map<String, long[]> sizes = new TreeMap<>();
    for (Sample theirs : Sample.committed()) {
      if (theirs.filter().canEncode(theirs.spec())) {
        assertEquals(theirs.spec(), theirs.configured().spec(), theirs.name());
        Optional<Sample> ours = theirs.encoded();
        ours.ifPresent(s -> assertArrayEquals(s.plain(), s.decode(s.stored()), s.name()));
        byte[] stored = ours.map(Sample::stored).orElse(theirs.plain());
        if (theirs.name().matches("(shuffle|fletcher32|bitshuffle .*\\(0, 0\\)).*")) {
          assertArrayEquals(theirs.stored(), stored, theirs.name());
        }
        long[] sums = sizes.computeIfAbsent(theirs.filter().name(), name -> new long[2]);
        sums[0] += stored.length;
        sums[1] += theirs.stored().length;
      }
    }
    assertEquals(11, sizes.size());
    sizes.forEach((name, s) -> assertTrue(s[0] < 1.15 * s[1], name + Arrays.toString(s)));
  }

  @Test
  void damageGivesOurErrorOrABoundedResult() throws IOException {
    Random random = new Random(1);
    for (Sample sample : Sample.committed()) {
      for (int round = 0; round < 40; round++) {
        byte[] stored = sample.stored().clone();
        int[] parameters = sample.spec().parameters().stream().mapToInt(p -> p).toArray();
        if (round % 4 == 0) {
          stored = Arrays.copyOf(stored, random.nextInt(stored.length));
        } else if (round % 4 == 1 && parameters.length > 0) {
          parameters[random.nextInt(Math.min(12, parameters.length))] =
              random.nextInt() >> random.nextInt(32);
        } else {
          int reach = round % 4 == 2 ? Math.min(24, stored.length) : stored.length;
          stored[random.nextInt(reach)] ^= (byte) (1 + random.nextInt(255));
        }
        Sample damaged = sample.with(sample.spec().withParameters(parameters));
        try {
          assertTrue(damaged.decode(stored).length <= sample.maxBytes(), sample.name());
        } catch (CorruptException | UnsupportedException e) {
          assertTrue(
              e.getMessage().matches("(?i).*(fletcher-32|" + sample.filter().name() + ").*"),
              e::getMessage);
        }
      }
    }
  }

  @Test
  void aChunkCutInHalfNeverDecodesToItsFullSize() throws IOException {
    for (Sample sample : Sample.committed()) {
      byte[] half = Arrays.copyOf(sample.stored(), sample.stored().length / 2);
      try {
        assertTrue(sample.decode(half).length < sample.plain().length, sample.name());
      } catch (CorruptException e) {
        assertFalse(e.getMessage().contains("null"), e::getMessage);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"deflate", "lzf", "lz4", "zstd", "bzip2", "blosc", "blosc2", "bitshuffle", "szip"})
  void outputGrowsUpToTheLimitAndNoFurther(String name) {
    FilterSpec spec = Sample.FILTERS.named(name).spec(OptionalInt.empty());
    Sample small = new Sample(name, spec, 4, new byte[64], new byte[0]).configured();
    for (int bytes : new int[] {small.maxBytes(), small.maxBytes() + 4}) {
      byte[] stored =
          new Sample(name, small.spec(), 4, new byte[bytes], new byte[0])
              .encoded()
              .orElseThrow()
              .stored();
      if (bytes > small.maxBytes()) {
        assertThrows(CorruptException.class, () -> small.decode(stored));
      } else {
        assertArrayEquals(new byte[bytes], small.decode(stored));
      }
    }
  }

  @Test
  void variableLengthChunksOfAnySizeAreFiltered() {
    for (Filter filter : Sample.FILTERS.all()) {
      FilterSpec spec =
          filter.configure(filter.spec(OptionalInt.empty()), Datatypes.STRING, Shape.of(10));
      for (int bytes = 1000; filter.canEncode(spec) && bytes < 1017; bytes++) {
        byte[] plain = Arrays.copyOf("some text".getBytes(StandardCharsets.UTF_8), bytes);
        Sample ours = new Sample(filter.name(), spec, 16, plain, plain).encoded().orElseThrow();
        assertArrayEquals(plain, ours.decode(ours.stored()), filter.name());
      }
    }
  }

  @Test
  void fletcherAcceptsTheByteOrderOfEarlyLibrariesAndNoOther() {
    byte[] plain = {1, 2, 3, 4};
    Sample sample = new Sample("", FilterSpec.of(3, ""), 1, plain, plain);
    assertArrayEquals(plain, sample.decode(new byte[] {1, 2, 3, 4, 6, 4, 8, 5}));
    assertArrayEquals(plain, sample.decode(new byte[] {1, 2, 3, 4, 4, 6, 5, 8}));
    assertThrows(CorruptException.class, () -> sample.decode(new byte[] {1, 2, 3, 4, 5, 8, 4, 6}));
  }

  private static List<Integer> configured(int id, String name, int... given) {
    FilterSpec spec = FilterSpec.of(id, name, given);
    FilterSpec once = Sample.FILTERS.require(spec).configure(spec, Datatypes.INT32, Shape.of(100));
    assertEquals(
        once, Sample.FILTERS.require(spec).configure(once, Datatypes.INT32, Shape.of(100)));
    return once.parameters();
  }

  @Test
  void bitshuffleTakesAnAuthorsValuesAndStoredOnes() {
    assertEquals(List.of(0, 4, 4), configured(32008, ""));
    assertEquals(List.of(0, 4, 4, 0, 2), configured(32008, "", 0, 2));
    assertEquals(List.of(0, 4, 4, 0, 3, 5), configured(32008, "", 0, 3, 5));
    assertEquals(List.of(0, 4, 4, 0, 3, 4), configured(32008, "bitshuffle", 0, 3, 4));
    assertEquals(List.of(0, 4, 4, 64, 2, 0), configured(32008, "", 64, 2, 0));
    assertEquals(List.of(0, 4, 4), configured(32008, "", 0, 5, 8));
    assertEquals(List.of(0, 4, 4), configured(32008, "bitshuffle; see", 0, 3, 4));
    assertEquals(List.of(0, 4, 4, 0, 2), configured(32008, "", 0, 3, 2, 0, 2));
  }

  @Test
  void parametersThatAPluginRejectsAreNeverStored() {
    assertEquals(List.of(9), configured(307, "", 12));
    assertEquals(List.of(2, 2, 4, 400, 9, 1, 5), configured(32001, "", 0, 0, 0, 0, 12, 7, 5));
    assertEquals(List.of(169, 16, 32, 100), configured(4, "", 32, 16));
    for (int[] bad :
        new int[][] {
          {1, 10},
          {4, 32, 7},
          {4, 32, 64},
          {32008, 0, 1},
          {32008, 12, 2},
          {32008, 8, 7, 1},
          {32001, 0, 0, 0, 0, 5, 1, 6},
          {32026, 0, 0, 0, 0, 5, 1, 3},
          {32026, 0, 0, 0, 0, 10}
        }) {
      assertThrows(
          InvalidException.class,
          () -> configured(bad[0], "", Arrays.copyOfRange(bad, 1, bad.length)),
          Arrays.toString(bad));
    }
  }

  @Test
  void aFilterOfTheOtherArtifactIsNamedWithIt() {
    for (Executable use :
        List.<Executable>of(
            () -> Sample.FILTERS.require(FilterSpec.of(32013, "")),
            () -> Sample.FILTERS.named("vbz"))) {
      String message = assertThrows(MissingFilterException.class, use).getMessage();
      assertTrue(message.endsWith("io.github.jvol:jvol-codecs"), message);
    }
  }

  @Test
  void aLevelOutOfRangeIsRefused() {
    for (Filter filter : Sample.FILTERS.all()) {
      String message =
          assertThrows(InvalidException.class, () -> filter.spec(OptionalInt.of(23))).getMessage();
      assertTrue(message.contains(filter.name()), message);
    }
  }

  @Test
  void bothZlibsReadEachOtherAndTheLibrary() throws Exception {
    List<Codec> codecs = List.of(new JdkZlib(), Zlib.BEST);
    for (Sample sample : Sample.committed()) {
      for (Codec reader : sample.spec().id() == 1 ? codecs : List.<Codec>of()) {
        List<ByteBuffer> streams = new ArrayList<>(List.of(ByteBuffer.wrap(sample.stored())));
        for (Codec writer : codecs) {
          streams.add(
              writer.encodeChunk(
                  ByteBuffer.wrap(sample.plain()), sample.spec().parameter(0, 0), sample));
        }
        for (ByteBuffer stream : streams) {
          ByteBuffer exact = ByteBuffer.allocate(sample.plain().length);
          reader.fill(stream.duplicate(), exact);
          assertArrayEquals(sample.plain(), exact.array());
          assertFalse(reader.decompress(stream, ByteBuffer.allocate(exact.limit() - 1)));
        }
      }
    }
  }
}
