package io.github.jvol.connectors.foreign;

import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.model.EncodedChunk;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A temporary file in which a transaction's chunks wait. It is made for the first of them. */
final class Spill implements Closeable {
  private record Extent(long offset, int room, int length, int skippedFilters) {}

  /** Unlike a channel, it outlives an interrupt. */
  private @Nullable RandomAccessFile file;

  /** The file's name, on a system that cannot delete an open file. */
  private @Nullable File leftover;

  private long end;

  ChunkStore newDataset() {
    return new SpilledChunks();
  }

  private RandomAccessFile file() throws IOException {
    if (file == null) {
      File name = Files.createTempFile("jvol-", ".chunks").toFile();
      file = new RandomAccessFile(name, "rw");
      leftover = name.delete() ? null : name;
    }
    return file;
  }

  private synchronized Extent store(EncodedChunk data, @Nullable Extent old) throws IOException {
    byte[] bytes = new byte[data.bytes().remaining()];
    data.bytes().duplicate().get(bytes);
    Extent extent =
        old != null && old.room() >= bytes.length
            ? new Extent(old.offset(), old.room(), bytes.length, data.skippedFilters())
            : new Extent(end, bytes.length, bytes.length, data.skippedFilters());
    file().seek(extent.offset());
    file().write(bytes);
    end = Math.max(end, extent.offset() + extent.room());
    return extent;
  }

  private synchronized EncodedChunk load(Extent extent) throws IOException {
    byte[] bytes = new byte[extent.length()];
    file().seek(extent.offset());
    file().readFully(bytes);
    return new EncodedChunk(ByteBuffer.wrap(bytes), extent.skippedFilters());
  }

  @Override
  public synchronized void close() throws IOException {
    if (file != null) {
      file.close();
    }
    if (leftover != null) {
      Files.deleteIfExists(leftover.toPath());
    }
  }

  private final class SpilledChunks implements ChunkStore {
    private final Map<long[], Extent> extents = new ConcurrentSkipListMap<>(Arrays::compare);

    @Override
    public @Nullable EncodedChunk read(long[] chunk, IntFunction<ByteBuffer> buffers) {
      Extent extent = extents.get(chunk);
      return extent == null ? null : Attempts.call("read a temporary file", () -> load(extent));
    }

    @Override
    public void forEach(Consumer<long[]> visitor) {
      extents.keySet().forEach(chunk -> visitor.accept(chunk.clone()));
    }

    @Override
    public void write(long[] chunk, EncodedChunk data) {
      extents.put(
          chunk.clone(),
          Attempts.call("write a temporary file", () -> store(data, extents.get(chunk))));
    }

    @Override
    public void remove(long[] chunk) {
      extents.remove(chunk);
    }
  }
}
