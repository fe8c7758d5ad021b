package io.github.jvol.h5.superblock;

import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.message.GroupInfoMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.objectheader.ObjectHeader;
import java.util.List;

/** The file that every new one starts as: a version 2 superblock and a root group. */
public final class EmptyFile {
  private static final int ROOT_BYTES = 464;

  private static final int PLAIN_BYTES = Superblock.NEW_BYTES + ROOT_BYTES;

  private EmptyFile() {}

  /** Returns the bytes. The superblock's end-of-file address is their number. */
  public static byte[] bytes() {
    return start(Sizes.UNDEFINED, PLAIN_BYTES).toArray();
  }

  /** Returns the bytes with a driver's information in a superblock extension. */
  public static byte[] withDriver(String name, byte[] content) {
    HeaderMessage driver = SuperblockExtension.encodeDriver(name, content);
    byte[] extension = ObjectHeader.encode(Sizes.USUAL, List.of(driver), 16 + driver.size());
    return start(PLAIN_BYTES, (long) PLAIN_BYTES + extension.length).bytes(extension).toArray();
  }

  private static Output start(long extension, long end) {
    byte[] root =
        ObjectHeader.encode(Sizes.USUAL, GroupInfoMessage.emptyGroup(Sizes.USUAL), ROOT_BYTES);
    return Superblock.encode(extension, end).bytes(root);
  }
}
