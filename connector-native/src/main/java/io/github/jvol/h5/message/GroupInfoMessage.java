package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The group info message (specification IV.A.2.k). */
public final class GroupInfoMessage {
  private GroupInfoMessage() {}

  /** Returns how many links libhdf5 keeps in the header before it moves them to a heap. */
  public static int maxCompact(@Nullable HeaderMessage message) {
    Cursor in = message == null ? null : message.body().skip(1);
    return in != null && (in.u8() & 1) != 0 ? in.u16() : 8;
  }

  /** Returns the messages of a group without links: its link info, and this one with defaults. */
  public static List<HeaderMessage> emptyGroup(Sizes sizes) {
    return List.of(
        DenseInfo.compact(false, false, 0).encode(sizes, MessageType.LINK_INFO),
        HeaderMessage.of(MessageType.GROUP_INFO, HeaderMessage.CONSTANT, new Output(sizes).u16(0)));
  }
}
