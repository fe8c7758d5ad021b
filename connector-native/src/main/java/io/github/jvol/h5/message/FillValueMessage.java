package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.model.Detail.Filling;
import io.github.jvol.model.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fill value message, old and new (specification IV.A.2.e and f).
 *
 * @param allocationTime 1 early, 2 late, 3 incremental; 0 if the message does not say
 * @param fillTime {@link #ON_ALLOCATION}, {@link #NEVER} or {@link #IF_SET}
 * @param defined false if there is no value, and zero is not to stand for one
 * @param value one stored element, or null if there is none; copy it with {@link Cursor#at}
 */
public record FillValueMessage(
    int allocationTime, int fillTime, boolean defined, @Nullable Cursor value) {
  public static final int ON_ALLOCATION = 0;
  public static final int NEVER = 1;
  public static final int IF_SET = 2;

  /** The allocation times and the fill times, by their stored numbers. */
  public static final List<Filling.Allocation> ALLOCATIONS =
      List.of(
          Filling.Allocation.BY_LAYOUT,
          Filling.Allocation.EARLY,
          Filling.Allocation.LATE,
          Filling.Allocation.INCREMENTAL);

  public static final List<Filling.Time> TIMES =
      List.of(Filling.Time.ON_ALLOCATION, Filling.Time.NEVER, Filling.Time.IF_SET);

  /** What a dataset without the message has. */
  public static final FillValueMessage ABSENT = new FillValueMessage(0, IF_SET, false, null);

  private static final int UNDEFINED = 0x10;
  private static final int HAS_VALUE = 0x20;

  /** Reads the new message, versions 1 to 3. */
  public static FillValueMessage read(Cursor in) {
    if (in.version(1, 3) < 3) {
      int allocationTime = in.u8();
      int fillTime = in.u8();
      boolean defined = in.u8() != 0;
      return new FillValueMessage(allocationTime, fillTime, defined, defined ? value(in) : null);
    }
    int flags = in.u8();
    return new FillValueMessage(
        flags & 3,
        flags >> 2 & 3,
        (flags & UNDEFINED) == 0,
        (flags & HAS_VALUE) != 0 ? value(in) : null);
  }

  /** Reads the old message. */
  public static FillValueMessage readOld(Cursor in) {
    Cursor value = value(in);
    return new FillValueMessage(0, IF_SET, value != null, value);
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
    return encode(sizes, allocationTimeOf(layout), ON_ALLOCATION, true, value);
  }

  /** Returns the allocation time that libhdf5 gives a layout by default. */
  public static int allocationTimeOf(Layout layout) {
    return switch (layout) {
      case COMPACT -> 1;
      case CONTIGUOUS, EXTERNAL -> 2;
      case CHUNKED, VIRTUAL -> 3;
    };
  }

  /** Returns the message in version 3. */
  public static HeaderMessage encode(
      Sizes sizes, int allocationTime, int fillTime, boolean defined, byte @Nullable [] value) {
    int flags = allocationTime | fillTime << 2 | (defined || value != null ? 0 : UNDEFINED);
    Output out = new Output(sizes).u8(3).u8(value == null ? flags : flags | HAS_VALUE);
    if (value != null) {
      HeaderMessage.checkSize("the fill value", out.i32(value.length).bytes(value).size());
    }
    return HeaderMessage.of(MessageType.FILL_VALUE, HeaderMessage.CONSTANT, out);
  }
}
