package io.github.jvol.h5.journal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.StaleException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.Warnings;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Marks;
import io.github.jvol.model.SpaceUse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random commits, aborts, prunes, restores, tags and reopenings on two handles, against a list of
 * copies.
 */
class JournalModelTest {
  @ParameterizedTest
  @CsvSource({
    // seed, superblock version, address size, user block, stale flags, largest blob, steps,
    // versions
    "1, 2, 8, 0, 0, 3000, 600, false",
    "2, 0, 8, 512, 3, 3000, 600, true",
    "3, 1, 4, 1024, 0, 40000, 300, true",
    "4, 3, 16, 0, 0, 300, 900, true",
    "5, 2, 4, 512, 1, 900000, 80, true"
  })
  void everyKeptEpochReadsAsItWasCommitted(
      long seed,
      int version,
      int offsets,
      int userBlock,
      int flags,
      int scale,
      int steps,
      boolean versions) {
    Random random = new Random(seed);
    SimulatedMachine machine =
        new SimulatedMachine()
            .put("f", RawFiles.file(version, offsets, userBlock, Blobs.FILE_BYTES, flags));
    Journal[] handles = {open(machine), open(machine)};
    List<List<ByteBuffer>> model = new ArrayList<>(List.of(Blobs.read(handles[0].latest())));
    List<EpochImage> snapshots = new ArrayList<>(List.of(handles[1].latest()));
    List<CommitNote> notes = new ArrayList<>(List.of(CommitNote.NONE));
    Marks marks = Marks.NONE;
    int oldest = 0;
    try (Warnings warnings = new Warnings()) {
      for (int step = 0; step < steps; step++) {
        int handle = random.nextInt(5) == 0 ? 1 : 0;
        Journal journal = handles[handle];
        int action = versions && step < 3 ? 22 : random.nextInt(versions ? 23 : 20);
        CommitNote note =
            versions && random.nextInt(3) == 0
                ? CommitNote.of("step " + step).with("n", "" + step % 3)
                : CommitNote.NONE;
        if (action == 0) {
          journal.close();
          handles[handle] = open(machine);
        } else if (action < 3) {
          int wanted = oldest + random.nextInt(model.size() - oldest);
          journal.prune(wanted);
          oldest = (int) marks.spare(wanted);
          if (random.nextBoolean()) {
            journal.shorten();
          }
        } else if (action == 22) {
          int epoch = oldest + random.nextInt(model.size() - oldest);
          if (marks.tags().isEmpty()) {
            journal.tag("tag", epoch);
            marks = marks.withTag("tag", epoch);
          } else {
            journal.mark(found -> found.withoutTag("tag"));
            marks = marks.withoutTag("tag");
          }
        } else if (action >= 20) {
          int epoch = oldest + random.nextInt(model.size() - oldest);
          try (LockedDraft draft = journal.begin()) {
            assertTrue(draft.restore(epoch));
            draft.describe(note);
            snapshots.add(draft.commit());
          }
          model.add(model.get(epoch));
          notes.add(note);
          marks = marks.after(note);
        } else {
          try (LockedDraft draft = journal.begin()) {
            List<ByteBuffer> next = Blobs.change(draft, model.get(model.size() - 1), random, scale);
            assertEquals(next, Blobs.read(draft));
            assertEquals(model.get(model.size() - 1), Blobs.read(journal.latest()));
            if (action > 5) {
              draft.describe(note);
              snapshots.add(draft.commit());
              model.add(next);
              notes.add(note);
              marks = marks.after(note);
            }
          }
        }
        Journal reader = handles[random.nextInt(2)];
        assertEquals(
            LongStream.range(oldest, model.size()).boxed().toList(), RawFiles.numbers(reader));
        assertEquals(marks, reader.marks());
        int epoch =
            Math.max(0, oldest - 1) + random.nextInt(model.size() - Math.max(0, oldest - 1));
        if (epoch < oldest) {
          assertThrows(StaleException.class, () -> reader.at(epoch));
          assertThrows(StaleException.class, () -> Blobs.read(snapshots.get(epoch)));
        } else {
          assertEquals(model.get(epoch), Blobs.read(reader.at(epoch)), "step " + step);
          assertEquals(model.get(epoch), Blobs.read(snapshots.get(epoch)), "step " + step);
          assertEquals(notes.get(epoch), reader.note(epoch));
          assertEquals(snapshots.get(epoch).epoch(), reader.epochs().get(epoch - oldest));
        }
      }
      assertEquals(List.of(), warnings.messages());
    }
    handles[0].mark(found -> Marks.NONE);
    assertAllIsAccountedFor(machine, handles[1].space(), model.get(model.size() - 1));
    handles[0].prune(Long.MAX_VALUE);
    assertEquals(0, handles[1].space().history());
    assertAllIsAccountedFor(machine, handles[1].space(), model.get(model.size() - 1));
    assertEquals(versions, FileHead.read(machine.open("f")).anchor.isCurrentVersion());
  }

  /** Each byte is the original file's, a blob's, history, free, or the journal's present state. */
  private static void assertAllIsAccountedFor(
      SimulatedMachine machine, SpaceUse space, List<ByteBuffer> blobs) {
    Storage storage = machine.open("f");
    FileHead head = FileHead.read(storage);
    Anchor anchor = head.anchor;
    long used = (long) Blobs.FILE_BYTES + anchor.freeLogCapacity() + Anchor.BYTES;
    used += blobs.stream().mapToLong(ByteBuffer::limit).sum();
    used += anchor.hasSeparateRedo() ? anchor.redo().length() : 0;
    used += anchor.terms().labels().length();
    used += new LabelReader(storage, new HeadTracker(storage, head)).labels(head).note().length();
    assertEquals(anchor.end(), used + space.history() + space.free());
  }

  private static Journal open(SimulatedMachine machine) {
    return Journal.open(machine.open("f"), true, machine.get("f").length < 1 << 20);
  }
}
