package io.github.jvol.h5.journal;

import static io.github.jvol.h5.journal.RawFiles.filled;
import static io.github.jvol.h5.journal.RawFiles.numbers;
import static io.github.jvol.h5.journal.RawFiles.overwrite;
import static io.github.jvol.h5.journal.RawFiles.read;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.Warnings;
import io.github.jvol.model.Marks;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Damage, other writers, limits and costs. */
class JournalTest {
  private static final int AT = 200;
  private static final int FLAGS_V0 = 20;

  private final Warnings warnings = new Warnings();
  private SimulatedMachine machine =
      new SimulatedMachine().put("f", RawFiles.file(0, 8, 0, 999, 0));

  @AfterEach
  void stopListening() {
    warnings.close();
  }

  private Journal open() {
    return Journal.open(machine.open("f"), true, true);
  }

  /** Commits epochs from 1 on, in each of which the bytes at {@link #AT} are its number. */
  private Journal withEpochs(int count) {
    Journal journal = open();
    for (int i = 1; i <= count; i++) {
      overwrite(journal, AT, filled(10, i));
    }
    return journal;
  }

  private Anchor anchor() {
    return FileHead.read(machine.open("f")).anchor;
  }

  private void poke(long position, int... values) {
    for (int i = 0; i < values.length; i++) {
      machine.open("f").write(position + i, ByteBuffer.wrap(new byte[] {(byte) values[i]}));
    }
  }

  private void flip(long position) {
    poke(position, ~machine.get("f")[(int) position]);
  }

  /** Kills the writer of epoch 2 after its commit point and before its patch. */
  private void killBeforePatch() {
    Journal journal = withEpochs(1);
    List<SimulatedMachine> moments = new ArrayList<>();
    machine.observe(() -> moments.add(machine.afterKill()));
    overwrite(journal, AT, filled(10, 2));
    machine = moments.get(moments.size() - 1);
    assertEquals(2, anchor().epoch());
    assertEquals(1, machine.get("f")[AT]);
  }

  private static void assertFails(Class<? extends JvolException> kind, String text, Executable e) {
    String message = assertThrows(kind, e).getMessage();
    assertTrue(message.contains(text), message);
  }

  @Test
  void aReaderFinishesACommitInMemoryAndAWriterInTheFile() {
    killBeforePatch();
    EpochImage snapshot = Journal.open(machine.open("f"), false, true).latest();
    assertArrayEquals(filled(10, 2), read(snapshot, AT, 10));
    assertEquals(1, machine.get("f")[AT]);
    Journal writer = open();
    assertEquals(2, machine.get("f")[AT]);
    for (int i = 3; i < 9; i++) {
      overwrite(writer, AT, filled(10, i));
    }
    assertArrayEquals(filled(10, 2), read(snapshot, AT, 10));
  }

  @Test
  void patchesAreNotRedoneAfterAWriterThatSetTheFlag() {
    killBeforePatch();
    poke(FLAGS_V0, 1);
    Journal journal = open();
    assertEquals(List.of(0L), numbers(journal));
    overwrite(journal, 500, filled(1, 9));
    assertEquals(1, machine.get("f")[AT]);
    assertEquals(0, machine.get("f")[FLAGS_V0], "a stale flag would hide the next such writer");
  }

  @Test
  void patchesAreNotRedoneOverBytesThatAreNeitherOldNorNew() {
    killBeforePatch();
    poke(AT + 3, 77);
    Journal journal = open();
    assertEquals(List.of(0L), numbers(journal));
    overwrite(journal, 500, filled(1, 9));
    assertArrayEquals(new byte[] {1, 1, 1, 77, 1}, read(open().at(0), AT, 5));
    assertTrue(warnings.mention("another program"));
  }

  @Test
  void openSnapshotsGoStaleWhenAnotherProgramWrites() {
    List<Runnable> programs =
        List.of(
            () -> poke(FLAGS_V0, 1),
            () -> machine.open("f").truncate(anchor().position()),
            () -> machine.put("f", new byte[3]),
            () -> machine.put("f", RawFiles.file(5000)));
    for (Runnable program : programs) {
      machine.put("f", RawFiles.file(0, 8, 0, 999, 0));
      Journal journal = withEpochs(2);
      List<EpochImage> snapshots = List.of(journal.at(1), journal.latest());
      program.run();
      snapshots.forEach(s -> assertFails(StaleException.class, "another", () -> read(s, AT, 1)));
    }
  }

  @Test
  void epochZeroKeepsItsIdUntilAnotherProgramWrites() {
    EpochImage first = open().latest();
    assertEquals(first.epoch(), open().latest().epoch());
    poke(AT, 5);
    assertThrows(StaleException.class, () -> read(first, AT, 1));

    EpochImage second = open().latest();
    assertNotEquals(first.epoch().history(), second.epoch().history());
    try (LockedDraft discarded = open().begin()) {
      discarded.write(discarded.allocate(100_000), ByteBuffer.allocate(100_000));
    }
    assertEquals(999 + Anchor.BYTES, machine.get("f").length);
    assertEquals(second.epoch(), open().latest().epoch());
    assertEquals(second.epoch(), withEpochs(1).at(0).epoch());
    assertArrayEquals(filled(1, 5), read(second, AT, 1));
  }

  @Test
  void aRetentionAloneChangesNothingBeforeTheEndOfTheFile() {
    byte[] file = machine.get("f");
    open().retain(3);
    assertArrayEquals(file, Arrays.copyOf(machine.get("f"), file.length));
    assertEquals(3, open().retention());
    assertEquals(3, withEpochs(2).retention());
  }

  @Test
  void aStaleFlagDoesNotHideTheNextWriterOnceThereIsAnAnchor() {
    poke(FLAGS_V0, 1);
    EpochImage snapshot = open().latest();
    open().retain(3);
    assertArrayEquals(filled(1, 0), read(snapshot, AT, 1));
    poke(FLAGS_V0, 1);
    assertThrows(StaleException.class, () -> read(snapshot, AT, 1));
  }

  @Test
  void aSmallDiscardedTransactionWritesNothing() {
    try (LockedDraft draft = open().begin()) {
      draft.write(draft.allocateZeroed(50), ByteBuffer.allocate(50));
      draft.write(AT, ByteBuffer.wrap(filled(9, 9)));
    }
    assertEquals(0, machine.operations());
  }

  @Test
  void aCommitFailsIfTheFileChangedUnderIt() {
    List<Runnable> programs =
        List.of(
            () -> poke(FLAGS_V0, 1),
            () -> poke(machine.get("f").length + 50, 1),
            () -> machine.open("f").truncate(anchor().position()));
    for (Runnable program : programs) {
      LockedDraft draft = withEpochs(1).begin();
      draft.write(AT, ByteBuffer.wrap(filled(10, 9)));
      program.run();
      byte[] theirs = machine.get("f");
      assertFails(BusyException.class, "another program", draft::commit);
      assertArrayEquals(theirs, machine.get("f"));
    }
  }

  @Test
  void onlyAVersion3FlagForbidsWriting() {
    machine.put("f", RawFiles.file(3, 8, 0, 999, 1));
    assertFails(BusyException.class, "open for writing", this::open);
    assertEquals(List.of(0L), numbers(Journal.open(machine.open("f"), false, true)));
    machine.put("f", RawFiles.file(2, 8, 0, 999, 1));
    assertEquals(List.of(0L, 1L), numbers(withEpochs(1)));
  }

  @Test
  void aDamagedAnchorLosesTheHistoryAndSaysSo() {
    for (int offset : new int[] {0, 8, 50}) {
      withEpochs(3);
      warnings.messages().clear();
      flip(anchor().position() + offset);
      Journal journal = open();
      assertEquals(List.of(0L), numbers(journal));
      assertTrue(warnings.mention("anchor is damaged"));
      assertArrayEquals(filled(10, 3), read(journal.latest(), AT, 10));
    }
  }

  @Test
  void aDamagedRecordLosesTheEpochsBehindIt() {
    Journal writer = withEpochs(2);
    BlockPointer ofEpoch1 = anchor().undo();
    overwrite(writer, AT, filled(10, 3));
    flip(ofEpoch1.position() + ofEpoch1.length() - 1);

    Journal journal = open();
    assertEquals(List.of(2L, 3L), numbers(journal));
    assertTrue(warnings.mention("epochs before 2 are lost"));
    assertFails(CorruptException.class, "epochs before 2 are lost", () -> journal.at(1));
    assertArrayEquals(filled(10, 2), read(journal.at(2), AT, 10));
    journal.prune(3);
    assertArrayEquals(filled(10, 4), read(overwrite(journal, AT, filled(10, 4)), AT, 10));
  }

  @Test
  void noDamagedByteOfTheJournalGivesWrongData() {
    Journal writer = withEpochs(4);
    writer.prune(1);
    overwrite(writer, AT, filled(10, 5));
    byte[] whole = machine.get("f");
    for (int position = 999; position < anchor().position(); position++) {
      flip(position);
      Journal journal = open();
      overwrite(journal, AT, filled(10, 6));
      for (long epoch : numbers(journal)) {
        assertArrayEquals(filled(10, (int) epoch), read(journal.at(epoch), AT, 10));
      }
      assertTrue(numbers(journal).containsAll(List.of(5L, 6L)));
      machine.put("f", whole);
    }
    assertTrue(warnings.mention("free space is damaged"));
    assertTrue(warnings.mention("last commit cannot be checked"));
  }

  @Test
  void theFirstVersionStaysUntilSomethingNeedsTheSecond() {
    Journal journal = withEpochs(3);
    journal.retain(5);
    journal.prune(1);
    journal.shorten();
    journal.mark(marks -> marks.retainingFor(Duration.ZERO));
    byte[] before = machine.get("f");
    assertThrows(StaleException.class, () -> journal.tag("pruned", 0));
    assertThrows(NotFoundException.class, () -> journal.tag("missing", 4));
    assertArrayEquals(before, machine.get("f"));
    assertEquals(1, anchor().terms().version());

    journal.tag("kept", 2);
    assertEquals(2, anchor().terms().version());
    assertEquals(5, open().retention());
    assertEquals(List.of(1L, 2L, 3L), numbers(open()));
  }

  @Test
  void aTagOnEpochZeroChangesNothingBeforeTheEndOfTheFile() {
    byte[] file = machine.get("f");
    open().tag("found", 0);
    open().tag("again", 0);
    assertArrayEquals(file, Arrays.copyOf(machine.get("f"), file.length));
    assertEquals(Map.of("found", 0L, "again", 0L), withEpochs(2).marks().tags());
  }

  @Test
  void noDamagedByteOfTheLabelsGivesWrongOnes() {
    Journal writer = withEpochs(2);
    writer.tag("one", 1);
    Marks marks = writer.marks();
    byte[] whole = machine.get("f");
    for (int position = 999; position < anchor().position(); position++) {
      flip(position);
      warnings.messages().clear();
      Marks found = open().marks();
      assertEquals(warnings.mention("has lost its tags") ? Marks.NONE : marks, found);
      machine.put("f", whole);
    }
  }

  @Test
  void anExclusiveHandleKeepsTheLockAndReadsOnlyWhatItPatches() {
    try (Journal journal = Journal.open(machine.open("f"), true, new Journal.Mode(false, true))) {
      assertThrows(BusyException.class, open()::begin);
      for (int i = 1; i < 400; i++) {
        overwrite(journal, AT, filled(10, i));
      }
      journal.prune(399);
      long before = machine.reads();
      overwrite(journal, AT, filled(10, 7));
      journal.marks();
      assertEquals(1, machine.reads() - before);
      try (LockedDraft unused = journal.begin()) {
        assertThrows(BusyException.class, journal::begin);
      }
      assertThrows(BusyException.class, open()::begin);
      assertArrayEquals(filled(10, 7), read(open().latest(), AT, 10));
    }
    assertEquals(402, withEpochs(2).latest().epoch().number());
  }

  @Test
  void aReaderGoesOnWhenTheFileIsShortened() {
    Journal journal = open();
    long bulk;
    try (LockedDraft draft = journal.begin()) {
      bulk = draft.allocateZeroed(100_000);
      draft.commit();
    }
    try (LockedDraft draft = journal.begin()) {
      draft.free(bulk, 100_000);
      draft.write(AT, ByteBuffer.wrap(filled(10, 2)));
      draft.commit();
    }
    EpochImage reader = open().latest();
    journal.prune(2);
    assertTrue(journal.space().free() > 100_000);
    journal.shorten();
    assertTrue(machine.get("f").length < 3000, machine.get("f").length + " bytes");
    assertArrayEquals(filled(10, 2), Arrays.copyOf(read(reader, AT, 50_000), 10));
    assertEquals(1, anchor().terms().version());
  }

  @Test
  void aRestoreOverManyCommitsStoresOnlyTheDifference() {
    Journal journal = Journal.open(machine.open("f"), true, false);
    for (int i = 1; i <= 2000; i++) {
      overwrite(journal, AT, filled(500, i));
    }
    long before = machine.bytesWritten();
    try (LockedDraft draft = journal.begin()) {
      draft.restore(3);
      assertArrayEquals(filled(500, 3), read(draft.commit(), AT, 500));
    }
    assertTrue(machine.bytesWritten() - before < 4000, machine.bytesWritten() - before + " bytes");
  }

  @Test
  void aNewerFormatIsRefusedByName() {
    withEpochs(1);
    Anchor anchor = anchor();
    ByteBuffer bytes = anchor.encode().putInt(8, 3);
    bytes.putInt(Anchor.BYTES - 4, Buffers.crc(bytes.slice(0, Anchor.BYTES - 4)));
    machine.open("f").write(anchor.position(), bytes);
    assertFails(UnsupportedException.class, "journal format version 3", this::open);
  }

  @Test
  void whatIsNotAWholeHdf5FileIsRefused() {
    byte[] file = RawFiles.file(999);
    machine.put("f", new byte[0]);
    assertFails(CorruptException.class, "not an HDF5 file", this::open);
    machine.put("f", Arrays.copyOf(file, 30));
    assertFails(CorruptException.class, "truncated", this::open);
    machine.put("f", Arrays.copyOf(file, 998));
    assertFails(CorruptException.class, "998 of 999", this::open);
    machine.put("f", file);
    flip(30);
    assertFails(CorruptException.class, "checksum", this::open);
    poke(8, 4);
    assertFails(UnsupportedException.class, "superblock version 4", this::open);
  }

  @Test
  void aUserBlockThatWasPutBeforeTheFileIsKept() {
    byte[] moved = filled(1024 + 999, 7);
    System.arraycopy(RawFiles.file(999), 0, moved, 1024, 999);
    machine.put("f", moved);
    overwrite(open(), 1024 + AT, filled(3, 1));
    assertEquals(List.of(0L, 1L), numbers(open()));
    byte[] after = machine.get("f");
    assertArrayEquals(filled(1024, 7), Arrays.copyOf(after, 1024));
    long storedEnd = ByteBuffer.wrap(after).order(ByteOrder.LITTLE_ENDIAN).getLong(1024 + 28);
    assertEquals(after.length - Anchor.BYTES - 1024, storedEnd);
  }

  @Test
  void smallAddressesAreNotOutgrown() {
    machine.put("f", RawFiles.file(2, 2, 0, 999, 0));
    Journal journal = open();
    try (LockedDraft draft = journal.begin()) {
      assertFails(UnsupportedException.class, "2-byte addresses", () -> draft.allocate(65_000));
    }
    assertFails(UnsupportedException.class, "2-byte addresses", () -> withEpochs(2000));
    long newest = journal.latest().epoch().number();
    assertArrayEquals(filled(10, (int) newest), read(journal.latest(), AT, 10));
    assertTrue(anchor().position() < 0xffff);
  }

  @Test
  void spaceThatHoldsNoObjectCannotBePatchedOrFreed() {
    Journal journal = open();
    try (LockedDraft draft = journal.begin()) {
      draft.free(500, 100);
      draft.commit();
    }
    try (LockedDraft draft = journal.begin()) {
      assertThrows(CorruptException.class, () -> draft.free(999, 10));
      assertThrows(CorruptException.class, () -> draft.free(draft.size() - 5, 10));
      assertThrows(CorruptException.class, () -> draft.write(9, ByteBuffer.wrap(filled(4, 9))));
    }
  }

  @Test
  void openingAndCommittingCostTheSameWithManyEpochs() {
    long[] reads = new long[2];
    long[] written = new long[2];
    for (int i = 0; i < 2; i++) {
      Journal writer = Journal.open(machine.open("f"), true, false);
      long before = 0;
      for (int epoch = i == 0 ? 100 : 5000; epoch > 0; epoch--) {
        before = epoch == 100 ? machine.bytesWritten() : before;
        overwrite(writer, AT, filled(10, epoch));
      }
      written[i] = machine.bytesWritten() - before;
      before = machine.reads();
      overwrite(open(), AT, filled(10, 0));
      reads[i] = machine.reads() - before;
    }
    assertEquals(reads[0], reads[1]);
    assertTrue(written[1] < 1.5 * written[0], Arrays.toString(written));
  }

  @Test
  void manySmallFreshWritesBecomeFewLargeOnes() {
    try (LockedDraft draft = open().begin()) {
      List<Long> headers = new ArrayList<>();
      for (int i = 0; i < 20_000; i++) {
        headers.add(draft.allocate(150));
      }
      Collections.shuffle(headers, new Random(1));
      headers.forEach(header -> draft.write(header, ByteBuffer.wrap(filled(120, 1))));
      draft.commit();
    }
    assertTrue(machine.operations() < 12, machine.operations() + " operations");
  }

  @Test
  void othersCanFillTheSpaceOfASharedDraft() {
    long theirs;
    try (LockedDraft draft = open().begin()) {
      long mine = draft.allocate(10);
      theirs = draft.allocate(3000);
      draft.share();
      machine.open("f").write(theirs, ByteBuffer.wrap(filled(3000, 8)));
      draft.write(mine, ByteBuffer.wrap(filled(10, 7)));
      draft.commit();
    }
    assertArrayEquals(filled(3000, 8), read(open().latest(), theirs, 3000));
  }

  @Test
  void theAnchorNeverStraddlesASector() {
    Journal journal = open();
    for (int i = 0; i < 200; i++) {
      overwrite(journal, AT, filled(1 + i, i));
      assertTrue(anchor().position() % Storage.SECTOR <= Storage.SECTOR - Anchor.BYTES);
    }
  }
}
