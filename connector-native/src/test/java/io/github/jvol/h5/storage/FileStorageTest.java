package io.github.jvol.h5.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.h5.testing.Child;
import io.github.jvol.spi.Locking;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileStorageTest {
  @TempDir Path folder;

  /** Prints whether another process can take a file's lock. */
  public static final class Locker {
    private Locker() {}

    public static void main(String[] args) {
      try (FileStorage storage = FileStorage.open(Path.of(args[0]), true)) {
        storage.lock();
        System.out.println("free");
      } catch (BusyException e) {
        System.out.println("busy");
      }
    }
  }

  private static String lockElsewhere(Path path) {
    try (Child child = Child.java(Locker.class, path.toString())) {
      return child.readLine();
    }
  }

  private Path file(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }

  private List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static String read(Storage storage) {
    ByteBuffer bytes = ByteBuffer.allocate(100);
    storage.read(0, bytes);
    return StandardCharsets.UTF_8.decode(bytes.flip()).toString();
  }

  @Test
  void theLockSurvivesOtherHandlesAndInterrupts() throws IOException {
    Path path = file("a", "abc");
    Path alias = Files.createLink(folder.resolve("alias"), path);
    try (FileStorage writer = FileStorage.open(path, true)) {
      writer.lock();
      FileStorage.open(alias, false).close();
      try (FileStorage second = FileStorage.open(path, true)) {
        assertThrows(BusyException.class, second::lock);
        second.unlock();
      }
      Thread.currentThread().interrupt();
      writer.write(3, StandardCharsets.UTF_8.encode("d"));
      writer.sync();
      assertEquals("abcd", read(writer));
      assertTrue(Thread.interrupted());
      assertEquals("busy", lockElsewhere(path));
      writer.unlock();
      assertEquals("free", lockElsewhere(path));
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aNameThatTheLocaleCannotDecodeIsLocked() throws IOException {
    Path path = Files.writeString(Path.of(URI.create(folder.toUri() + "a%FF+%20%2541")), "abc");
    try (FileStorage writer = FileStorage.open(path, true)) {
      writer.lock();
      assertEquals("busy", lockElsewhere(Files.createSymbolicLink(folder.resolve("link"), path)));
    }
  }

  @Test
  void largeHeapBuffersArriveWhole() throws IOException {
    byte[] bytes = new byte[3_000_001];
    new Random(1).nextBytes(bytes);
    try (FileStorage storage = FileStorage.open(file("a", ""), true)) {
      storage.write(7, ByteBuffer.wrap(bytes));
      ByteBuffer back = ByteBuffer.allocate(bytes.length + 50);
      storage.read(7, back);
      assertEquals(50, back.remaining());
      assertEquals(ByteBuffer.wrap(bytes), back.flip());
    }
  }

  @Test
  void aNewFileIsInvisibleUntilPublished() throws IOException {
    Path path = folder.resolve("a");
    FileStorage.create(path, false, Locking.REQUIRED).close();
    assertEquals(List.of(), names());
    try (FileStorage first = FileStorage.create(path, false, Locking.REQUIRED);
        FileStorage second = FileStorage.create(path, false, Locking.REQUIRED)) {
      first.write(0, StandardCharsets.UTF_8.encode("first"));
      assertFalse(Files.exists(path));
      first.publish(true);
      assertTrue(first.stamp().named());
      assertThrows(AlreadyExistsException.class, () -> second.publish(true));
    }
    assertEquals(List.of("a"), names());
    assertEquals("first", Files.readString(path));
    assertThrows(
        AlreadyExistsException.class, () -> FileStorage.create(path, false, Locking.REQUIRED));
  }

  @Test
  void replacingAndDeletingWaitForTheWriterAndLeaveReadersTheOldBytes() throws IOException {
    Path path = file("a", "old");
    Path link = Files.createSymbolicLink(folder.resolve("link"), path);
    try (FileStorage old = FileStorage.open(path, true);
        FileStorage replacement = FileStorage.create(link, true, Locking.REQUIRED);
        FileStorage remover = FileStorage.open(path, false)) {
      old.lock();
      assertThrows(BusyException.class, () -> replacement.publish(false));
      assertThrows(BusyException.class, remover::delete);
      old.unlock();
      replacement.publish(false);
      assertFalse(old.stamp().named());
      assertEquals("old", read(old));
      assertTrue(Files.isSymbolicLink(link));
      assertEquals(0, Files.size(path));
    }
  }

  @Test
  void failuresHaveTheirOwnKinds() throws IOException {
    assertThrows(NotFoundException.class, () -> FileStorage.open(folder.resolve("no"), false));
    assertThrows(
        NotFoundException.class,
        () -> FileStorage.create(folder.resolve("no/a"), false, Locking.REQUIRED));
    assertThrows(CorruptException.class, () -> FileStorage.open(folder, false));
    FileStorage storage = FileStorage.open(file("a", "abc"), false);
    assertThrows(DeniedException.class, () -> storage.write(0, ByteBuffer.allocate(1)));
    storage.close();
    assertThrows(ClosedException.class, () -> read(storage));
  }
}
