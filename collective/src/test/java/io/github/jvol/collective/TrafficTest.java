package io.github.jvol.collective;

import static io.github.jvol.type.Datatypes.INT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.collective.testing.Storages;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Communicator;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Counts the traffic of creating, writing and committing a dataset that every rank has pieces of
 * all over. With {@code -Djvol.traffic} it prints the counts for more ranks and sizes.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write fails the update.
class TrafficTest {
  private static final int PIECE = 8;
  private static final int CHUNKS = 32;

  @TempDir Path folder;
  private int files;

  private record Count(long messages, long rootBytes, long writes) {}

  /** Rank 0 has no values and no share, so that all its traffic is the cost of its role. */
  private Count count(Storages storage, int size, int mebibytes, boolean compressed) {
    Location plain = storage.at(folder, "f" + files++);
    Location location =
        plain.options().containsKey("stripe") ? plain.with("stripe", "1MiB") : plain;
    long elements = (long) mebibytes << 17;
    DatasetSpec flat = DatasetSpec.of(INT64, elements);
    DatasetSpec spec = compressed ? flat.chunks(elements / CHUNKS).deflate(1) : flat;
    long stride = (long) PIECE * (size - 1);
    List<Count> each =
        ThreadRanks.call(
            size,
            ranks -> {
              long start = (long) PIECE * Math.max(0, ranks.rank() - 1);
              long pieces = ranks.rank() == 0 ? 0 : (elements - start + stride - 1) / stride;
              Selection mine =
                  Selection.hyperslab(
                      new long[] {start},
                      new long[] {stride},
                      new long[] {pieces},
                      new long[] {PIECE});
              long[] values = new Random(start).longs(pieces * PIECE, 0, 1000).toArray();
              try (SharedFile file = SharedFile.create(ranks, location)) {
                file.configure("aggbase=1");
                file.update(tx -> tx.createDataset("d", spec).write(mine, Memory.of(values)));
                Communicator.Traffic traffic = ranks.traffic();
                long bytes = traffic.bytesSent() + traffic.bytesReceived();
                return new Count(traffic.messagesSent(), bytes, file.statistics().storageWrites());
              }
            });
    Jvol.delete(location);
    return new Count(
        each.stream().mapToLong(Count::messages).sum(),
        each.get(0).rootBytes(),
        each.stream().mapToLong(Count::writes).sum());
  }

  @ParameterizedTest
  @EnumSource
  void rankZerosTrafficGrowsNeitherWithTheDataNorWithTheSquareOfTheRanks(Storages storage) {
    for (boolean compressed : new boolean[] {false, true}) {
      long base = count(storage, 16, 1, compressed).rootBytes();
      long moreData = count(storage, 16, 8, compressed).rootBytes();
      long moreRanks = count(storage, 128, 1, compressed).rootBytes();
      String counts = base + ", " + moreData + ", " + moreRanks;
      assertTrue(base > 0 && moreData < 1.25 * base, counts);
      assertTrue(moreRanks < 8 * base, counts);
    }
  }

  @Test
  void onSubfilingTheConcentratorsWriteEqualPartsOfTheData() {
    Location location = Storages.SUBFILING.at(folder, "set").with("stripe", "1KiB");
    DatasetSpec spec = DatasetSpec.of(INT64, 3 << 10);
    assertEquals(
        List.of(0L, 0L, 8192L, 0L, 8192L, 0L, 8192L),
        ThreadRanks.call(
            7,
            ranks -> {
              Selection mine = ranks.rank() == 1 ? Selection.all() : Selection.none();
              Memory values = Memory.of(new long[ranks.rank() == 1 ? 3 << 10 : 0]);
              try (SharedFile file =
                  SharedFile.create(
                      ranks, location, tx -> tx.createDataset("d", spec).write(mine, values))) {
                return file.statistics().bytesWritten();
              }
            }));
  }

  @ParameterizedTest
  @EnumSource
  @EnabledIfSystemProperty(named = "jvol.traffic", matches = ".*")
  void table(Storages storage) {
    for (boolean compressed : new boolean[] {false, true}) {
      for (int size : new int[] {4, 64, 1024}) {
        Count count = count(storage, size, 64, compressed);
        assertTrue(count.rootBytes() < 1 << 20);
        System.out.printf(
            Locale.ROOT,
            "| %s | %s | %,d | %,d | %,d | %,d |%n",
            storage.name().toLowerCase(Locale.ROOT).replace('_', '-'),
            compressed ? "compressed" : "contiguous",
            size,
            count.messages(),
            count.rootBytes(),
            count.writes());
      }
    }
  }
}
