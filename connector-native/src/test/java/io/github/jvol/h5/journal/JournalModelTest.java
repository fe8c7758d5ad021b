package io.github.jvol.h5.journal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.error.StaleException;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.Warnings;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random commits, aborts, prunes and reopenings on two handles, against a list of copies. */
class JournalModelTest {
  @ParameterizedTest
  @CsvSource({
    // seed, superblock version, address size, user block, stale flags, largest blob, steps
    "1, 2, 8, 0, 0, 3000, 1200",
    "2, 0, 8, 512, 3, 3000, 600",
    "3, 1, 4, 1024, 0, 40000, 300",
    "4, 3, 16, 0, 0, 300, 600",
    "5, 2, 4, 512, 1, 900000, 80"
  })
  void everyKeptEpochReadsAsItWasCommitted(
      long seed, int version, int offsets, int userBlock, int flags, int scale, int steps) {
    Random random = new Random(seed);
    SimulatedMachine machine =
        new SimulatedMachine()
            .put("f", RawFiles.file(version, offsets, userBlock, Blobs.FILE_BYTES, flags));
    Journal[] handles = {open(machine), open(machine)};
    List<List<ByteBuffer>> model = new ArrayList<>(List.of(Blobs.read(handles[0].latest())));
    List<EpochImage> snapshots = new ArrayList<>(List.of(handles[1].latest()));
    int oldest = 0;
    try (Warnings warnings = new Warnings()) {
      for (int step = 0; step < steps; step++) {
        int handle = random.nextInt(5) == 0 ? 1 : 0;
        Journal journal = handles[handle];
        int action = random.nextInt(20);
        if (action == 0) {
          journal.close();
          handles[handle] = open(machine);
        } else if (action < 3) {
          oldest += random.nextInt(model.size() - oldest);
          journal.prune(oldest);
        } else {
          try (LockedDraft draft = journal.begin()) {
            List<ByteBuffer> next = Blobs.change(draft, model.get(model.size() - 1), random, scale);
            assertEquals(next, Blobs.read(draft));
            assertEquals(model.get(model.size() - 1), Blobs.read(journal.latest()));
            if (action > 5) {
              snapshots.add(draft.commit());
              model.add(next);
            }
          }
        }
        Journal reader = handles[random.nextInt(2)];
        assertEquals(
            LongStream.range(oldest, model.size()).boxed().toList(), RawFiles.numbers(reader));
        int epoch =
            Math.max(0, oldest - 1) + random.nextInt(model.size() - Math.max(0, oldest - 1));
        if (epoch < oldest) {
          assertThrows(StaleException.class, () -> reader.at(epoch));
          assertThrows(StaleException.class, () -> Blobs.read(snapshots.get(epoch)));
        } else {
          assertEquals(model.get(epoch), Blobs.read(reader.at(epoch)), "step " + step);
          assertEquals(model.get(epoch), Blobs.read(snapshots.get(epoch)), "step " + step);
          assertEquals(snapshots.get(epoch).epoch(), reader.epochs().get(epoch - oldest));
        }
      }
      assertEquals(List.of(), warnings.messages());
    }
    handles[0].prune(Long.MAX_VALUE);
    assertNothingLeaks(machine, model.get(model.size() - 1));
  }

  /** Each byte before the anchor is the original file's, a blob's, free, or the free list's own. */
  private static void assertNothingLeaks(SimulatedMachine machine, List<ByteBuffer> blobs) {
    Anchor anchor = FileHead.read(machine.open("f")).anchor;
    FreeSpace free = FreeSpace.read(machine.open("f"), anchor);
    long used = (long) Blobs.FILE_BYTES + anchor.freeLogCapacity();
    used += blobs.stream().mapToLong(ByteBuffer::limit).sum();
    long unused = LongStream.range(0, anchor.position()).filter(p -> free.intersects(p, 1)).count();
    assertEquals(anchor.position(), used + unused);
  }

  private static Journal open(SimulatedMachine machine) {
    return Journal.open(machine.open("f"), true, false);
  }
}
