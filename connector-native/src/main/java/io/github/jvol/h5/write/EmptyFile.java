package io.github.jvol.h5.write;

import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.format.Superblock;
import io.github.jvol.h5.header.ObjectHeader;
import io.github.jvol.h5.message.GroupInfoMessage;

/** The file that every new one starts as: a version 2 superblock and a root group. */
public final class EmptyFile {
  private static final int SUPERBLOCK_BYTES = 48;
  private static final int ROOT_BYTES = 464;

  private EmptyFile() {}

  /** Returns the bytes. The superblock's end-of-file address is their number. */
  public static byte[] bytes() {
    byte[] root =
        ObjectHeader.encode(Sizes.USUAL, GroupInfoMessage.emptyGroup(Sizes.USUAL), ROOT_BYTES);
    Output out = new Output(Sizes.USUAL).signature(Superblock.SIGNATURE).u8(2).u8(8).u8(8).u8(0);
    out.address(0).address(Sizes.UNDEFINED).address(SUPERBLOCK_BYTES + ROOT_BYTES);
    return out.address(SUPERBLOCK_BYTES).checksum().bytes(root).toArray();
  }
}
