package org.example.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.jvol.connectors.disk.LocalFiles;
import io.github.jvol.connectors.kv.FileLocks;
import io.github.jvol.connectors.kv.KeyValueConnector;
import io.github.jvol.connectors.kv.KeyValueStore;
import io.github.jvol.error.CorruptException;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Request;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps each file as a folder, with a plain file for each key. */
public final class FolderConnector extends KeyValueConnector {
  @Override
  public Descriptor descriptor() {
    return Descriptor.of(SPI_VERSION, "folder", "1.0", "each file is a folder of small files")
        .withCapabilities(Capability.allExcept());
  }

  @Override
  public Recognition recognise(Path file) {
    return Files.exists(file.resolve(HEAD_KEY)) ? Recognition.FORMAT : Recognition.NO;
  }

  @Override
  protected KeyValueStore store(Request request) throws IOException {
    Path folder = request.path().toAbsolutePath();
    Path existing = folder;
    while (existing.getParent() != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    if (Files.isRegularFile(existing)) {
      throw new CorruptException(existing + " is not a folder");
    }
    return new Folder(folder, existing, request);
  }

  /** The folder is made with its first lock. {@code existing} is the nearest that was there. */
  private record Folder(Path folder, Path existing, Request request) implements KeyValueStore {
    @Override
    public byte @Nullable [] get(String key) throws IOException {
      try {
        return LocalFiles.patiently(() -> Files.readAllBytes(folder.resolve(key)));
      } catch (NoSuchFileException e) {
        return null;
      }
    }

    @Override
    public void put(String key, byte[] value) throws IOException {
      Path partial = Files.write(folder.resolve(key + ".tmp"), value);
      if (request.sync()) { // Otherwise the name could reach the disk before the bytes.
        try (FileChannel channel = FileChannel.open(partial, WRITE)) {
          channel.force(true);
        }
      }
      LocalFiles.patiently(() -> Files.move(partial, folder.resolve(key), ATOMIC_MOVE));
    }

    @Override
    public void delete(String key) throws IOException {
      Files.deleteIfExists(folder.resolve(key + ".tmp"));
      Files.deleteIfExists(folder.resolve(key));
    }

    @Override
    public List<String> list() throws IOException {
      try (Stream<Path> files = Files.list(folder)) {
        return files.map(file -> file.getFileName().toString().replace(".tmp", "")).toList();
      } catch (NoSuchFileException e) {
        return List.of();
      }
    }

    @Override
    public void sync() throws IOException {
      // Names are data of their folder, and a new folder's name is data of its parent.
      for (Path up = folder; up != null && up.startsWith(existing); up = up.getParent()) {
        LocalFiles.syncFolder(up);
      }
    }

    @Override
    public @Nullable Closeable tryLock(String name) throws IOException {
      Closeable lock = FileLocks.tryLock(folder.resolve(name + ".lock"), request.locking());
      if (lock == null) {
        return null;
      }
      return () -> {
        lock.close();
        if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
          folder.toFile().delete(); // This succeeds only once the folder is empty.
        }
      };
    }
  }
}
