package io.github.jvol.bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What a workload cannot do without: a plain file's I/O, or the codec alone, on all cores. */
final class LowerBounds {
  static final String NAME = "limit";

  private static final int FIELD_BYTES = 4 * FieldData.NZ * FieldData.NY * FieldData.NX;
  private static final int STEP = 1 << 20;

  private LowerBounds() {}

  /** Writes a new file in pieces, from memory outside the heap. */
  static Task<Long> write(Path file, int pieces, int pieceBytes) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(pieces * pieceBytes);
    return new Task<>(
        () -> {
          try (FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE)) {
            for (int i = 0; i < pieces; i++) {
              channel.write(bytes.slice(i * pieceBytes, pieceBytes));
            }
            return channel.size();
          }
        },
        size -> FieldData.require(size == bytes.capacity(), "the written bytes"));
  }

  static Task<Long> writeField(Path file) {
    return write(file, FIELD_BYTES / STEP, STEP);
  }

  static Task<Integer> readField(Path file) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(FIELD_BYTES);
    return new Task<>(
        () -> {
          try (FileChannel channel = FileChannel.open(file)) {
            return IntStream.range(0, FIELD_BYTES / STEP)
                .parallel()
                .map(i -> read(channel, bytes.slice(i * STEP, STEP), (long) i * STEP))
                .sum();
          }
        },
        count -> FieldData.require(count == FIELD_BYTES, "the bytes read"));
  }

  private static int read(FileChannel channel, ByteBuffer into, long position) {
    try {
      return channel.read(into, position);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compresses the field's chunks, which are already cut out and shuffled. */
  static Task<List<byte[]>> deflate() {
    List<byte[]> chunks = chunks(true);
    return new Task<>(
        () -> chunks.parallelStream().map(LowerBounds::deflate).toList(),
        packed -> {
          byte[] last = chunks.get(chunks.size() - 1);
          byte[] found = inflate(packed.get(packed.size() - 1), new byte[last.length]);
          FieldData.require(Arrays.equals(last, found), "the compressed chunks");
        });
  }

  /** Decompresses each of the field's chunks once. */
  static Task<Long> inflate() {
    List<byte[]> chunks = chunks(true);
    List<byte[]> packed = chunks.stream().map(LowerBounds::deflate).toList();
    long expected = chunks.stream().mapToLong(chunk -> chunk[0]).sum();
    ThreadLocal<byte[]> room = ThreadLocal.withInitial(() -> new byte[chunks.get(0).length]);
    return new Task<>(
        () -> packed.parallelStream().mapToLong(chunk -> inflate(chunk, room.get())[0]).sum(),
        sum -> FieldData.require(sum == expected, "the decompressed chunks"));
  }

  /** Compresses the field's chunks, which are already cut out, with zstd at level 3. */
  static Task<Long> zstd() {
    List<byte[]> chunks = chunks(false);
    ThreadLocal<byte[]> room = ThreadLocal.withInitial(() -> new byte[2 * chunks.get(0).length]);
    return new Task<>(
        () -> chunks.parallelStream().mapToLong(chunk -> Zstd.compress(room.get(), chunk, 3)).sum(),
        bytes -> FieldData.require(bytes > 0 && bytes < FIELD_BYTES, "the compressed chunks"));
  }

  private static byte[] deflate(byte[] chunk) {
    try (LibdeflateCompressor compressor = new LibdeflateCompressor(4)) {
      return compressor.zlibCompress(chunk);
    }
  }

  private static byte[] inflate(byte[] packed, byte[] into) {
    try (LibdeflateDecompressor decompressor = new LibdeflateDecompressor()) {
      decompressor.zlibDecompressEx(packed, 0, packed.length, into, 0, into.length);
      return into;
    }
  }

  private static List<byte[]> chunks(boolean shuffled) {
    float[] field = FieldData.whole();
    int depth = (int) FieldData.chunk()[0];
    int side = (int) FieldData.chunk()[1];
    int count = depth * side * side;
    List<byte[]> chunks = new ArrayList<>();
    for (int z = 0; z < FieldData.NZ; z += depth) {
      for (int y = 0; y < FieldData.NY; y += side) {
        for (int x = 0; x < FieldData.NX; x += side) {
          byte[] chunk = new byte[4 * count];
          for (int i = 0; i < count; i++) {
            int row = (z + i / (side * side)) * FieldData.NY + y + i / side % side;
            int bits = Float.floatToRawIntBits(field[row * FieldData.NX + x + i % side]);
            for (int b = 0; b < 4; b++) {
              chunk[shuffled ? b * count + i : 4 * i + b] = (byte) (bits >>> (8 * b));
            }
          }
          chunks.add(chunk);
        }
      }
    }
    return chunks;
  }
}
