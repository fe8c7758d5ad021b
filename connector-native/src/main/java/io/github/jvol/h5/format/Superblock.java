package io.github.jvol.h5.format;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.journal.Image;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * The superblock, versions 0 to 3 (specification II.A).
 *
 * @param position where it lies in the file, which is the size of the user block. Every address
 *     counts from here, whatever the stored base address says, as in libhdf5
 * @param size the bytes it takes, with its checksum or its root symbol table entry
 * @param flags the file consistency flags
 * @param storedBase the base address as stored; it differs from {@code position} once a user block
 *     has been put before the file, or taken away
 * @param end the position in the file after its last byte: the end-of-file address, moved likewise
 * @param extension the address of the superblock extension's object header, if any
 * @param driverInfo the address of the driver information block, if any
 * @param root the address of the root group's object header
 * @param groupLeafK half the entries of a symbol table node. This and the next two are the defaults
 *     where the version has no such field, and an extension may override them
 * @param groupInternalK half the children of a group's version 1 B-tree node
 * @param chunkK half the children of a chunk index's version 1 B-tree node
 */
public record Superblock(
    long position,
    int version,
    int size,
    Sizes sizes,
    int flags,
    long storedBase,
    long end,
    long extension,
    long driverInfo,
    long root,
    int groupLeafK,
    int groupInternalK,
    int chunkK) {
  /** The eight bytes that start a superblock, as ISO 8859-1. */
  public static final String SIGNATURE = "\211HDF\r\n\032\n";

  private static final String WHAT = "superblock";
  private static final int MAX_BYTES = 256;

  /** Looks for the signature at 0, 512, 1024, 2048 and so on. */
  public static OptionalLong find(Image image) {
    for (long at = 0; at >= 0 && at <= image.size() - 8; at = Math.max(512, 2 * at)) {
      byte[] bytes = new byte[8];
      image.read(at, ByteBuffer.wrap(bytes));
      if (new Cursor(bytes, Sizes.USUAL, WHAT, at).accept(SIGNATURE)) {
        return OptionalLong.of(at);
      }
    }
    return OptionalLong.empty();
  }

  /** Finds and reads the superblock. It does not compare {@link #end} with the image's size. */
  public static Superblock read(Image image) {
    long position =
        find(image)
            .orElseThrow(() -> new CorruptException("not an HDF5 file: it has no signature"));
    byte[] bytes = new byte[(int) Math.min(MAX_BYTES, image.size() - position)];
    image.read(position, ByteBuffer.wrap(bytes));
    Cursor start = new Cursor(bytes, Sizes.USUAL, WHAT, position).skip(8);
    int version = start.version(0, 3);
    start.skip(version < 2 ? 4 : 0);
    Sizes sizes = new Sizes(width(start), width(start));
    Cursor in = new Cursor(bytes, sizes, WHAT, position).skip(start.position());
    return version < 2 ? readOld(in, version) : readNew(in, version);
  }

  private static int width(Cursor in) {
    int bytes = in.u8();
    if (bytes < 2 || bytes > 32 || Integer.bitCount(bytes) != 1) {
      throw in.corrupt("gives addresses or lengths " + bytes + " bytes");
    }
    return bytes;
  }

  private static Superblock readOld(Cursor in, int version) {
    int leafK = in.skip(1).u16();
    int internalK = in.u16();
    int flags = in.i32();
    int chunkK = version == 0 ? 32 : in.i32() & 0xFFFF;
    long base = in.address();
    long extension = in.address();
    long end = end(in, base);
    long driverInfo = in.address();
    long root = in.skip(in.sizes().lengths()).address();
    in.skip(24);
    return new Superblock(
        in.origin(),
        version,
        in.position(),
        in.sizes(),
        flags,
        base,
        end,
        extension,
        driverInfo,
        root,
        leafK,
        internalK,
        chunkK);
  }

  private static Superblock readNew(Cursor in, int version) {
    in.verified(12 + 4 * in.sizes().offsets());
    int flags = in.u8();
    long base = in.address();
    long extension = in.address();
    long end = end(in, base);
    long root = in.address();
    return new Superblock(
        in.origin(),
        version,
        in.position() + Checksum.BYTES,
        in.sizes(),
        flags,
        base,
        end,
        extension,
        Sizes.UNDEFINED,
        root,
        4,
        16,
        32);
  }

  private static long end(Cursor in, long base) {
    long stored = in.address();
    long end = stored - base + in.origin();
    if (base < 0 || stored < base || end < 0) {
      throw in.corrupt("puts the end of the file at " + stored + " and its base at " + base);
    }
    return end;
  }

  /** Tells whether the HDF5 library has the file open to write, or died with it open. */
  public boolean isMarkedOpen() {
    return version >= 3 && (flags & 5) != 0;
  }

  /**
   * Tells whether that library writes in SWMR mode, so that the file may change while it is read.
   */
  public boolean isLive() {
    return version >= 3 && (flags & 4) != 0;
  }

  /** Returns where the end-of-file address lies, from the superblock's first byte. */
  public int endFieldOffset() {
    return (version == 0 ? 24 : version == 1 ? 28 : 12) + 2 * sizes.offsets();
  }
}
