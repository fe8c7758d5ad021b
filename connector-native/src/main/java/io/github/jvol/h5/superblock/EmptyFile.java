package io.github.jvol.h5.superblock;

import io.github.jvol.error.InvalidException;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.message.GroupInfoMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.objectheader.ObjectHeader;
import java.nio.ByteBuffer;
import java.util.List;

/** The file that every new one starts as: a version 2 superblock and a root group. */
public final class EmptyFile {
  private static final int ROOT_BYTES = 464;

  private static final int PLAIN_BYTES = Superblock.NEW_BYTES + ROOT_BYTES;

  private EmptyFile() {}

  /** Returns the bytes. The superblock's end-of-file address is their number. */
  public static byte[] bytes() {
    return behind(new byte[0]);
  }

  /** Returns the bytes behind a user block of a valid size. */
  public static byte[] behind(byte[] userBlock) {
    long signature =
        Superblock.locate(
            (at, count) ->
                at < userBlock.length
                    ? ByteBuffer.wrap(userBlock, (int) at, count).slice()
                    : ByteBuffer.allocate(0));
    if (signature >= 0) {
      throw new InvalidException(
          "the user block has HDF5's signature at byte %d, where readers would take it for the file"
              .formatted(signature));
    }
    byte[] file = start(userBlock.length, Sizes.UNDEFINED, PLAIN_BYTES).toArray();
    return ByteBuffer.allocate(userBlock.length + file.length).put(userBlock).put(file).array();
  }

  /** Returns the bytes with a driver's information in a superblock extension. */
  public static byte[] withDriver(String name, byte[] content) {
    HeaderMessage driver = SuperblockExtension.encodeDriver(name, content);
    byte[] extension = ObjectHeader.encode(Sizes.USUAL, List.of(driver), 16 + driver.size());
    return start(0, PLAIN_BYTES, (long) PLAIN_BYTES + extension.length).bytes(extension).toArray();
  }

  private static Output start(long base, long extension, long end) {
    byte[] root =
        ObjectHeader.encode(Sizes.USUAL, GroupInfoMessage.emptyGroup(Sizes.USUAL), ROOT_BYTES);
    return Superblock.encode(base, extension, end).bytes(root);
  }
}
