package io.github.jvol.h5.message;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import org.jspecify.annotations.Nullable;

/**
 * One message of an object, in its header or its dense storage, not yet interpreted.
 *
 * @param type a {@link MessageType}, or an unknown number
 * @param creationOrder 0 unless the header tracks the creation order of attributes
 * @param body its data, padding included; {@link Cursor#origin} is the address of that data, if any
 */
public record HeaderMessage(int type, int flags, int creationOrder, Cursor body) {
  /** The most bytes that a message can have in a header of either version. */
  public static final int MAX_BODY = 0xFFF8;

  public static final int CONSTANT = 0x01;
  public static final int SHARED = 0x02;
  public static final int NEVER_SHARE = 0x04;
  public static final int FAIL_WRITING_IF_UNKNOWN = 0x08;
  public static final int MARK_IF_UNKNOWN = 0x10;
  public static final int WAS_UNKNOWN = 0x20;
  public static final int SHAREABLE = 0x40;
  public static final int FAIL_IF_UNKNOWN = 0x80;

  /** Makes a new message. */
  public static HeaderMessage of(int type, int flags, Output body) {
    return new HeaderMessage(type, flags, 0, body.toCursor(MessageType.describe(type)));
  }

  /** Refuses what is too large for a message. */
  public static void checkSize(String what, int bytes) {
    if (bytes > MAX_BODY) {
      throw new UnsupportedException(
          what + " takes " + bytes + " bytes, and HDF5 has room for " + MAX_BODY);
    }
  }

  /** Returns this message with other flags and another place in the creation order. */
  public HeaderMessage with(int newFlags, int order) {
    return new HeaderMessage(type, newFlags, order, body);
  }

  /** Returns the size of the data. */
  public int size() {
    return body.size();
  }

  /** Returns a new cursor at the start of the data. */
  @Override
  public Cursor body() {
    return body.at(0);
  }

  /** Cursors are equal only to themselves, so the data's tells most messages apart at once. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HeaderMessage message
        && body.equals(message.body)
        && type == message.type
        && flags == message.flags
        && creationOrder == message.creationOrder;
  }

  @Override
  public int hashCode() {
    return body.hashCode();
  }

  /** Tells whether the data only says where the real message is. */
  public boolean isShared() {
    return (flags & SHARED) != 0;
  }
}
