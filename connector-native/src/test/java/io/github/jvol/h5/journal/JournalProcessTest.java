package io.github.jvol.h5.journal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.StaleException;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.testing.Child;
import io.github.jvol.h5.testing.Warnings;
import io.github.jvol.model.Epoch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The journal on a real file, with a writer in another process. */
@Timeout(120)
class JournalProcessTest {
  private static final int CELLS = 6;
  private static final int POINTER = 100;
  private static final int BLOB = 3000;
  private static final int FILE_BYTES = 30_000;

  @TempDir Path folder;

  private static Journal open(Path path, boolean writable) {
    return Journal.open(FileStorage.open(path, writable), writable, false);
  }

  private static ByteBuffer repeated(long value, int bytes) {
    ByteBuffer buffer = ByteBuffer.allocate(bytes);
    while (buffer.hasRemaining()) {
      buffer.putLong(value);
    }
    return buffer.flip();
  }

  /** Puts each epoch's number into scattered cells, and into a blob that moves. */
  public static final class JournalWriter {
    private JournalWriter() {}

    public static void main(String[] args) {
      Journal journal = open(Path.of(args[0]), true);
      for (long epoch = 1; epoch < 5_000_000; epoch++) {
        try (LockedDraft draft = journal.begin()) {
          long old = ByteBuffer.wrap(RawFiles.read(draft, POINTER, 8)).getLong();
          draft.free(old, old == 0 ? 0 : BLOB);
          long blob = draft.allocate(BLOB);
          draft.write(blob, repeated(epoch, BLOB));
          draft.write(POINTER, repeated(blob, 8));
          for (int cell = 1; cell <= CELLS; cell++) {
            draft.write(cell * 4090L, repeated(epoch, 64));
          }
          draft.commit();
        }
        if (epoch % 7 == 0) {
          journal.prune(epoch - (epoch / 500 % 2 == 0 ? 0 : 200));
        }
        if (epoch == 1) {
          System.out.println("started");
        }
      }
    }
  }

  private static void check(EpochImage snapshot) {
    long epoch = snapshot.epoch().number();
    long blob = ByteBuffer.wrap(RawFiles.read(snapshot, POINTER, 8)).getLong();
    for (int cell = 1; cell <= CELLS; cell++) {
      assertArrayEquals(repeated(epoch, 64).array(), RawFiles.read(snapshot, cell * 4090L, 64));
    }
    assertArrayEquals(repeated(epoch, BLOB).array(), RawFiles.read(snapshot, blob, BLOB));
  }

  @Test
  void aReaderNeverSeesAMixedEpochWhileAnotherProcessCommitsAndPrunes() throws IOException {
    Path path = Files.write(folder.resolve("f"), RawFiles.file(FILE_BYTES));
    try (Warnings warnings = new Warnings();
        Child writer = Child.java(JournalWriter.class, path.toString());
        Journal lasting = open(path, false)) {
      assertEquals("started", writer.readLine());
      Random random = new Random(1);
      Set<Long> whole = new HashSet<>();
      int pruned = 0;
      EpochImage kept = lasting.latest();
      UUID history = kept.epoch().history();
      while (whole.size() < Integer.getInteger("jvol.epochs", 2000) || pruned < 20) {
        assertTrue(writer.isAlive());
        try (Journal fresh = open(path, false)) {
          Journal journal = random.nextBoolean() ? lasting : fresh;
          EpochImage snapshot = journal.latest();
          assertEquals(history, snapshot.epoch().history());
          if (random.nextInt(4) == 0) {
            List<Epoch> epochs = journal.epochs();
            snapshot = journal.at(Math.max(1, epochs.get(random.nextInt(epochs.size())).number()));
          }
          check(snapshot);
          whole.add(snapshot.epoch().number());
          check(kept);
        } catch (StaleException e) {
          assertTrue(e.getMessage().contains("pruned"), e.getMessage());
          pruned++;
          kept = lasting.latest();
        }
      }
      assertEquals(List.of(), warnings.messages());
    }
  }

  /** Writes 128 MiB, patches all of it, and reads both epochs back. */
  public static final class Giant {
    private Giant() {}

    public static void main(String[] args) {
      int piece = 1 << 20;
      Journal journal = open(Path.of(args[0]), true);
      long start = 0;
      for (int epoch = 1; epoch <= 2; epoch++) {
        try (LockedDraft draft = journal.begin()) {
          start = epoch == 1 ? draft.allocate(128L * piece) : start;
          for (long i = 0; i < 128; i++) {
            draft.write(start + i * piece, repeated(i * epoch + epoch, piece));
          }
          draft.commit();
        }
      }
      int right = 0;
      for (int epoch = 1; epoch <= 2; epoch++) {
        EpochImage snapshot = journal.at(epoch);
        for (long i = 0; i < 128; i++) {
          byte[] found = RawFiles.read(snapshot, start + i * piece, piece);
          right += Arrays.equals(repeated(i * epoch + epoch, piece).array(), found) ? 1 : 0;
        }
      }
      System.out.println(right + " pieces are right");
    }
  }

  @Test
  void patchesCanBeLargerThanTheHeap() throws IOException {
    Path path = Files.write(folder.resolve("f"), RawFiles.file(100));
    try (Child child = Child.java(Giant.class, path.toString())) {
      assertEquals("256 pieces are right", child.readLine());
    }
  }
}
