package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.ENCODED_CHUNKS;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Memory;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.space.Selection;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Exhibit;
import io.github.jvol.tck.model.Pipelines;
import io.github.jvol.tck.model.Specimens;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;

/** Section 20: values that are larger than a column, a message or a part of an upload. */
public abstract class LargeValueRules extends Topic {
  @Rule(value = "20.1", edits = false)
  void largeAttributesAreKept() {
    Exhibit.LARGE_ATTRIBUTES.isKept(this);
  }

  @Rule(value = "20.2", edits = false)
  void largeDatasetsAndChunksAreKept() {
    Exhibit.LARGE_DATASETS.isKept(this);
  }

  @Rule(value = "20.3", needs = ENCODED_CHUNKS, edits = false)
  void largeEncodedChunksAreKept() {
    Exhibit.LARGE_ENCODED_CHUNKS.isKept(this);
  }

  @Rule(value = "20.4", edits = false)
  void largeElementsAreKept() {
    Exhibit.LARGE_ELEMENTS.isKept(this);
  }

  @Rule(value = "20.5", needs = VARIABLE_LENGTH, edits = false)
  void longStringsAreKept() {
    Exhibit.LARGE_STRINGS.isKept(this);
  }

  @Rule(value = "20.6", needs = VARIABLE_LENGTH, edits = false)
  void longSequencesAreKept() {
    Exhibit.LARGE_SEQUENCES.isKept(this);
  }

  @Rule(value = "20.7", edits = false)
  void largeTypesAreKept() {
    Exhibit.LARGE_TYPES.isKept(this);
  }

  @Rule(value = "20.8", edits = false)
  void longNamesAndTargetsAreKept() {
    Exhibit.LONG_NAMES.isKept(this);
  }

  @Rule(value = "20.9", edits = false)
  void storedBytesAreAboutThoseOfTheElements() {
    Map<String, Integer> sizes = new TreeMap<>(Map.of("small", 3000, "large", 1_200_000));
    Map<String, Integer> written = new TreeMap<>();
    roundTrip(
        root -> {
          sizes.forEach(
              (name, size) -> {
                byte[] values = Specimens.noise(size, 0);
                DatasetSpec spec = DatasetSpec.of(INT32, size / 4);
                Memory memory = Memory.of(Elements.wrap(INT32, ByteBuffer.wrap(values)));
                Dataset dataset = root.createDataset(name, spec);
                storesBetween(dataset, 0, size + size / 4 + 4096);
                dataset.write(memory);
                storesBetween(dataset, size, size + size / 4 + 4096);
                root.createDataset(
                        name + "sparse", DatasetSpec.of(INT32, 1 << 24).chunks(size / 24))
                    .write(Selection.rows(0, size / 4), memory);
                written.putAll(Map.of(name, size, name + "sparse", size));
              });
          if (can(ENCODED_CHUNKS)) {
            Dataset encoded =
                root.createDataset("encoded", DatasetSpec.of(INT32, 8000).chunks(2000));
            for (int chunks = 0; chunks < 4; chunks++) {
              storesBetween(encoded, 8000L * chunks, 10_000L * chunks + 4096);
              encoded.writeChunk(
                  new long[] {chunks},
                  new EncodedChunk(ByteBuffer.wrap(Specimens.noise(8000, chunks)), 0));
            }
            if (can(RESIZE)) {
              storesBetween(encoded, 32_000, 44_096);
              encoded.resize(2000);
              storesBetween(encoded, 8000, 14_096);
            }
          }
          root.createDataset("unwritten", DatasetSpec.of(INT32, 1 << 20).chunks(100).fill(1));
          written.put("unwritten", 0);
          if (Pipelines.available(this).contains("deflate")) {
            root.createDataset("packed", DatasetSpec.of(INT32, 1 << 18).chunks(1 << 16).deflate(6))
                .setAll(Selection.all(), Memory.of(new int[] {1}));
          }
        },
        root -> {
          written.forEach(
              (name, size) -> storesBetween(root.dataset(name), size, size + size / 4 + 4096));
          if (root.contains("packed")) {
            storesBetween(root.dataset("packed"), 1, 1 << 16);
          }
        });
  }

  private static void storesBetween(Dataset dataset, long least, long most) {
    long stored = dataset.storedBytes().orElse(least);
    assertTrue(
        least <= stored && stored <= most,
        dataset + " reports " + stored + " stored bytes, not " + least + " to " + most);
  }
}
