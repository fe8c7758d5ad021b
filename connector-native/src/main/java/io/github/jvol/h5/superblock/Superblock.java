package io.github.jvol.h5.superblock;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Image;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import java.nio.ByteBuffer;

/**
 * The superblock, versions 0 to 3 (specification II.A). It is immutable. Its addresses are parsed
 * when they are asked for, so that one which was read while it was being written can be looked at.
 */
public final class Superblock implements AddressSpace.Origin {
  private static final String WHAT = "superblock";
  private static final String SIGNATURE = "\211HDF\r\n\032\n";
  private static final int MAX_BYTES = 256;

  /** The size of a new file's superblock. */
  static final int NEW_BYTES = 48;

  /**
   * The K values: half of what a node holds.
   *
   * @param chunks for a chunk index's version 1 B-tree
   * @param groups for a group's version 1 B-tree
   * @param symbols for a symbol table node
   */
  public record BTreeK(int chunks, int groups, int symbols) {}

  /** Gives as many of some bytes as a file has. */
  public interface Source {
    /** Returns a buffer that has them from its start to its limit. */
    ByteBuffer read(long position, int count);
  }

  private final Cursor bytes;
  private final int version;
  private final int flags;

  private Superblock(Cursor bytes) {
    this.bytes = bytes;
    version = bytes.at(8).u8();
    flags = version < 2 ? bytes.at(20).i32() : bytes.at(11).u8();
  }

  /** Looks for the signature at 0, 512, 1024, 2048 and so on, and returns its position or -1. */
  public static long locate(Source file) {
    for (long at = 0; at < 1L << 40; at = Math.max(512, 2 * at)) {
      Cursor in = cursor(file.read(at, 8), Sizes.USUAL, at);
      if (in.size() < 8) {
        break;
      }
      if (in.accept(SIGNATURE)) {
        return at;
      }
    }
    return -1;
  }

  /** Finds and reads the superblock, without verifying its checksum. */
  public static Superblock readUnverified(Source file) {
    long position = locate(file);
    if (position < 0) {
      throw new CorruptException("not an HDF5 file: it has no superblock signature");
    }
    ByteBuffer read = file.read(position, MAX_BYTES);
    if (read.limit() >= 16) {
      Cursor in = cursor(read, Sizes.USUAL, position).skip(8);
      int version = in.u8();
      if (version > 3) {
        throw new UnsupportedException(
            "superblock version " + version + " is newer than this release reads (3)");
      }
      Sizes sizes = new Sizes(width(in.skip(version < 2 ? 4 : 0)), width(in));
      if (read.limit() >= patchedBytes(version, sizes)) {
        return new Superblock(cursor(read, sizes, position));
      }
    }
    throw new CorruptException("the file is truncated inside its superblock");
  }

  /**
   * Finds, reads and verifies the superblock. It does not compare {@link #end} with the image's
   * size.
   */
  public static Superblock read(Image image) {
    Superblock superblock =
        readUnverified(
            (position, count) -> {
              ByteBuffer into =
                  ByteBuffer.allocate((int) Math.max(0, Math.min(count, image.size() - position)));
              if (into.hasRemaining()) {
                image.read(position, into);
              }
              return into.clear();
            });
    if (!superblock.hasValidChecksum()) {
      throw superblock.bytes.corrupt("fails its checksum");
    }
    return superblock;
  }

  private static Cursor cursor(ByteBuffer read, Sizes sizes, long position) {
    byte[] bytes = new byte[read.limit()];
    read.get(0, bytes);
    return new Cursor(bytes, sizes, WHAT, position);
  }

  private static int width(Cursor in) {
    int bytes = in.u8();
    if (bytes < 2 || bytes > 32 || Integer.bitCount(bytes) != 1) {
      throw in.corrupt("gives addresses or lengths " + bytes + " bytes");
    }
    return bytes;
  }

  /** Starts a new file with a superblock of version 2, which the root group's header follows. */
  static Output encode(long base, long extension, long end) {
    Output out = new Output(Sizes.USUAL).signature(SIGNATURE).u8(2).u8(8).u8(8).u8(0);
    return out.address(base).address(extension).address(base + end).address(NEW_BYTES).checksum();
  }

  /** Returns where an address lies: 0 is the base, 1 the extension's and 2 the end of the file. */
  private static int addressAt(int version, Sizes sizes, int number) {
    return (version < 2 ? 24 + 4 * version : 12) + number * sizes.offsets();
  }

  private Cursor address(int number) {
    return bytes.at(addressAt(version, sizes(), number));
  }

  @Override
  public long position() {
    return bytes.origin();
  }

  @Override
  public Sizes sizes() {
    return bytes.sizes();
  }

  /** Returns the status flags, which the HDF5 library sets while it has the file open to write. */
  public int flags() {
    return flags;
  }

  /** Before version 3 the flags are often stale. */
  @Override
  public boolean isMarkedOpen() {
    return version >= 3 && (flags & 5) != 0;
  }

  @Override
  public boolean isLive() {
    return version >= 3 && (flags & 4) != 0;
  }

  /** How far the content has moved since it was written, as when a user block is put before it. */
  private long shift() {
    return position() - address(0).address();
  }

  @Override
  public long end() {
    long end = address(2).address() + shift();
    if (shift() > position() || end < position() + patchedBytes() || end > 1L << 62) {
      throw new CorruptException("the superblock's end-of-file address is impossible: " + end);
    }
    return end;
  }

  /** Returns the greatest {@link #end} that the superblock can express. */
  public long maxEnd() {
    int offsets = sizes().offsets();
    return offsets >= 8 ? 1L << 62 : (1L << (8 * offsets)) - 2 + Math.min(0, shift());
  }

  /** Returns the address of the superblock extension's object header, if any. */
  long extension() {
    return address(1).address();
  }

  /** Returns the address of the driver information block, if any. */
  long driverInfo() {
    return version < 2 ? address(3).address() : Sizes.UNDEFINED;
  }

  /** Returns the address of the root group's object header. */
  public long root() {
    return (version < 2 ? address(4).skip(sizes().lengths()) : address(3)).address();
  }

  /**
   * Returns the address at which the root's symbol table entry caches its target, if it has one.
   */
  public long rootCache() {
    return version < 2 ? address(5).skip(sizes().lengths()).position() : Sizes.UNDEFINED;
  }

  /** Returns the K values, which are the defaults where the version has no such field. */
  BTreeK btreeK() {
    int chunks = version == 1 ? bytes.at(24).u16() : 32;
    return version < 2
        ? new BTreeK(chunks, bytes.at(18).u16(), bytes.at(16).u16())
        : new BTreeK(chunks, 16, 4);
  }

  /** Tells whether the bytes are whole, as far as the version can show. */
  public boolean hasValidChecksum() {
    return version < 2 || bytes.hasChecksumAfter(patchedBytes() - Checksum.BYTES);
  }

  /** Returns how many bytes a commit rewrites: through the end-of-file address and any checksum. */
  public int patchedBytes() {
    return patchedBytes(version, sizes());
  }

  private static int patchedBytes(int version, Sizes sizes) {
    return version < 2
        ? addressAt(version, sizes, 3)
        : addressAt(version, sizes, 4) + Checksum.BYTES;
  }

  /** Returns the bytes that a commit rewrites. Nobody may change them. */
  public ByteBuffer bytes() {
    return bytes.at(0).buffer(patchedBytes());
  }

  /** Returns this superblock with another end, and with its flags cleared. */
  public Superblock endingAt(long end) {
    Cursor in = bytes.at(0);
    int flagBytes = version < 2 ? 4 : 1;
    Output out = new Output(sizes()).bytes(in.slice(version < 2 ? 20 : 11)).zeros(flagBytes);
    out.bytes(in.skip(flagBytes).slice(addressAt(version, sizes(), 2) - in.position()));
    out.address(end - shift())
        .bytes(address(3).slice(version < 2 ? address(3).remaining() : sizes().offsets()));
    return new Superblock(
        new Cursor((version < 2 ? out : out.checksum()).toArray(), sizes(), WHAT, position()));
  }

  /** Tells whether some bytes of the file include any that a commit rewrites. */
  public boolean overlaps(long start, long count) {
    return start < position() + patchedBytes() && position() < start + count;
  }

  /** Lays those bytes over a buffer that holds the file's bytes from a position on. */
  public void copyOver(long start, ByteBuffer window) {
    long from = Math.max(start, position());
    long to = Math.min(start + window.limit(), position() + patchedBytes());
    if (from < to) {
      window.put((int) (from - start), bytes(), (int) (from - position()), (int) (to - from));
    }
  }
}
