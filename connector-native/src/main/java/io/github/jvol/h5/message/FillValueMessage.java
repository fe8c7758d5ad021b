package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.model.Layout;
import org.jspecify.annotations.Nullable;

/**
 * The fill value message, old and new (specification IV.A.2.e and f).
 *
 * @param allocationTime 1 early, 2 late, 3 incremental; 0 if the message does not say
 * @param fillTime {@link #ON_ALLOCATION}, {@link #NEVER} or {@link #IF_SET}
 * @param value one stored element, or null if there is none; copy it with {@link Cursor#at}
 */
public record FillValueMessage(int allocationTime, int fillTime, @Nullable Cursor value) {
  public static final int ON_ALLOCATION = 0;
  public static final int NEVER = 1;
  public static final int IF_SET = 2;

  /** What a dataset without the message has. */
  public static final FillValueMessage ABSENT = new FillValueMessage(0, IF_SET, null);

  private static final int HAS_VALUE = 0x20;

  /** Reads the new message, versions 1 to 3. */
  public static FillValueMessage read(Cursor in) {
    if (in.version(1, 3) < 3) {
      return new FillValueMessage(in.u8(), in.u8(), in.u8() != 0 ? value(in) : null);
    }
    int flags = in.u8();
    return new FillValueMessage(
        flags & 3, flags >> 2 & 3, (flags & HAS_VALUE) != 0 ? value(in) : null);
  }

  /** Reads the old message. */
  public static FillValueMessage readOld(Cursor in) {
    return new FillValueMessage(0, IF_SET, value(in));
  }

  private static @Nullable Cursor value(Cursor in) {
    int size = in.i32();
    return size > 0 ? in.slice(size) : null;
  }

  /**
   * Returns the message in version 3. It has libhdf5 fill what it allocates, so that unwritten
   * elements are zero there too.
   */
  public static HeaderMessage encode(Sizes sizes, Layout layout, byte @Nullable [] value) {
    int allocationTime = layout == Layout.COMPACT ? 1 : layout == Layout.CHUNKED ? 3 : 2;
    int flags = allocationTime | ON_ALLOCATION << 2;
    Output out = new Output(sizes).u8(3).u8(value == null ? flags : flags | HAS_VALUE);
    if (value != null) {
      HeaderMessage.checkSize("the fill value", out.i32(value.length).bytes(value).size());
    }
    return HeaderMessage.of(MessageType.FILL_VALUE, HeaderMessage.CONSTANT, out);
  }
}
