package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.connectors.kv.KeyValueConnector;
import io.github.jvol.connectors.kv.KeyValueStore;
import io.github.jvol.connectors.kv.StoreTraits;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Request;
import io.github.jvol.type.Datatypes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.example.folder.FolderConnector;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The key-value base's checksums of blocks, which it writes only to a store that has ranges. */
class FrozenBlockSumsTest {
  private static final Path FROZEN = Path.of("src/test/frozen-stores/block-sums-2.zip");

  /** Chunks whose blocks have the least size, and a 128th of the chunk's. */
  private static final List<Integer> LENGTHS = List.of(32 << 10, 1_100_000);

  private final AtomicInteger ranges = new AtomicInteger();

  @TempDir Path folder;

  private static int[] values(int length) {
    return IntStream.range(0, length).map(i -> i / 1000).toArray();
  }

  private Location location() {
    return Location.of(new RangedFolders(), folder + "/frozen");
  }

  @Test
  void everyBlockIsReadAloneAndMatchesItsChecksum() throws IOException {
    FrozenFilesTest.unpack(FROZEN, folder);
    for (int length : LENGTHS) {
      int[] expected = values(length);
      for (int at = 0; at < length; at += 8192) {
        int end = Math.min(length, at + 8192);
        ranges.set(0);
        // A handle that goes on reading a chunk fetches it whole.
        try (JvolFile file = Jvol.open(location())) {
          assertArrayEquals(
              Arrays.copyOfRange(expected, at, end),
              file.root().dataset("x" + length).readInts(Selection.rows(at, end)));
        }
        assertTrue(ranges.get() > 0, "only a range at " + at + " of " + length);
      }
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "jvol.freeze", matches = "block-sums-2")
  void freeze() throws IOException {
    assertFalse(Files.exists(FROZEN), FROZEN + " is frozen");
    try (JvolFile file = Jvol.create(location())) {
      for (int length : LENGTHS) {
        DatasetSpec spec = DatasetSpec.of(Datatypes.INT32, length).chunks(length);
        file.update(root -> root.createDataset("x" + length, spec).write(values(length)));
      }
    }
    FrozenFilesTest.pack(folder, FROZEN);
  }

  private final class RangedFolders extends KeyValueConnector {
    private final FolderConnector folders = new FolderConnector();

    @Override
    public Descriptor descriptor() {
      return folders.descriptor();
    }

    @Override
    protected KeyValueStore store(Request request) throws IOException {
      return new Ranged(storeOf(folders, request), ranges);
    }
  }

  private record Ranged(KeyValueStore below, AtomicInteger ranges) implements KeyValueStore {
    @Override
    public StoreTraits storeTraits() {
      return StoreTraits.UNKNOWN.withRequests(1).withRanges();
    }

    @Override
    public byte @Nullable [] getRange(String key, int offset, int length) throws IOException {
      ranges.incrementAndGet();
      return below.getRange(key, offset, length);
    }

    @Override
    public byte @Nullable [] get(String key) throws IOException {
      return below.get(key);
    }

    @Override
    public void put(String key, byte[] value) throws IOException {
      below.put(key, value);
    }

    @Override
    public void delete(String key) throws IOException {
      below.delete(key);
    }

    @Override
    public Collection<String> list() throws IOException {
      return below.list();
    }

    @Override
    public void sync() throws IOException {
      below.sync();
    }

    @Override
    public @Nullable Closeable tryLock(String name) throws IOException {
      return below.tryLock(name);
    }
  }
}
