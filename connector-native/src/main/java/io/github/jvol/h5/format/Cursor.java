package io.github.jvol.h5.format;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * A position in the bytes of one structure, whose numbers are little-endian. Whatever does not fit
 * is a {@link CorruptException} that names the structure and its address. The bytes are shared and
 * never changed; the position belongs to one thread, so a cursor that is kept is only ever copied
 * with {@link #at}.
 */
public final class Cursor {
  private static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] bytes;
  private final int start;
  private final int end;
  private final Sizes sizes;
  private final String what;
  private final long origin;
  private int at;

  /**
   * Reads a whole array, which holds the structure {@code what} from the address {@code origin}.
   */
  public Cursor(byte[] bytes, Sizes sizes, String what, long origin) {
    this(bytes, 0, bytes.length, sizes, what, origin);
  }

  Cursor(byte[] bytes, int start, int end, Sizes sizes, String what, long origin) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.sizes = sizes;
    this.what = what;
    this.origin = origin;
    at = start;
  }

  /** Returns the error for a fault in a structure. */
  public static CorruptException corrupt(String what, long address, String fault) {
    return new CorruptException(place(what, address) + " " + fault);
  }

  private static String place(String what, long address) {
    return "the " + what + (address < 0 ? "" : " at address " + address);
  }

  /** Returns the error for a fault in this structure, such as {@code "has no name"}. */
  public CorruptException corrupt(String fault) {
    return corrupt(what, origin, fault);
  }

  /**
   * Returns the error for something in this structure that is valid, or may be, and is not read.
   */
  public UnsupportedException unsupported(String feature) {
    return new UnsupportedException(place(what, origin) + " " + feature);
  }

  /** Builds a value of the model, whose refusal means that this structure is damaged. */
  public <T> T valid(Supplier<T> value) {
    try {
      return value.get();
    } catch (InvalidException | ArithmeticException e) {
      throw new CorruptException(place(what, origin) + " is not valid: " + e.getMessage(), e);
    }
  }

  /** Returns the sizes of addresses and lengths. */
  public Sizes sizes() {
    return sizes;
  }

  /** Returns the address of the first byte. */
  public long origin() {
    return origin;
  }

  /** Returns the number of bytes in all. */
  public int size() {
    return end - start;
  }

  /** Returns the number of bytes before the position. */
  public int position() {
    return at - start;
  }

  /** Returns the number of bytes after the position. */
  public int remaining() {
    return end - at;
  }

  /** Returns a new cursor on the same bytes. */
  public Cursor at(long position) {
    return new Cursor(bytes, start, end, sizes, what, origin).skip(position);
  }

  /** Moves to a position, and returns this. */
  public Cursor seek(long position) {
    at = start;
    return skip(position);
  }

  /** Moves on, and returns this. */
  public Cursor skip(long count) {
    take(count);
    return this;
  }

  /** Reads the next bytes as a part of this structure. */
  public Cursor slice(long count) {
    return slice(count, what);
  }

  /** Reads the next bytes as a structure of their own. */
  public Cursor slice(long count, String name) {
    int from = take(count);
    return new Cursor(bytes, from, at, sizes, name, origin < 0 ? origin : origin + from - start);
  }

  /** Returns some of the bytes as a structure of their own, wherever the position is. */
  public Cursor part(long position, long count, String name) {
    if (position < 0 || count < 0 || count > size() - position) {
      throw corrupt("is too short for what it claims to hold");
    }
    int from = start + (int) position;
    return new Cursor(bytes, from, from + (int) count, sizes, name, origin + position);
  }

  private int take(long count) {
    if (count < 0 || count > end - at) {
      throw corrupt("is too short for what it claims to hold");
    }
    int from = at;
    at += (int) count;
    return from;
  }

  /** Reads an unsigned byte. */
  public int u8() {
    return bytes[take(1)] & 0xFF;
  }

  /** Reads two unsigned bytes. */
  public int u16() {
    return (short) SHORT.get(bytes, take(2)) & 0xFFFF;
  }

  /** Reads four bytes as they are. */
  public int i32() {
    return (int) INT.get(bytes, take(4));
  }

  /** Returns the four bytes that lie so far after the position, which stays. */
  public int peek32(long distance) {
    if (distance < 0 || distance > end - at - 4L) {
      throw corrupt("is too short for what it claims to hold");
    }
    return (int) INT.get(bytes, at + (int) distance);
  }

  /** Reads four unsigned bytes. */
  public long u32() {
    return i32() & 0xFFFFFFFFL;
  }

  /** Reads eight bytes as they are. */
  public long i64() {
    return (long) LONG.get(bytes, take(8));
  }

  /** Reads an unsigned number below 2<sup>63</sup> from any number of bytes. */
  public long unsigned(int count) {
    int from = take(count);
    long value = 0;
    if (count == 8) {
      value = (long) LONG.get(bytes, from);
    } else {
      for (int i = count - 1; i >= 0 && value >= 0; i--) {
        value = value >>> 55 != 0 ? -1 : value << 8 | (bytes[from + i] & 0xFF);
      }
    }
    if (value < 0) {
      throw corrupt("holds a number of 2^63 or more");
    }
    return value;
  }

  /** Reads like {@link #unsigned}, but gives -1 for all ones: undefined, or unlimited. */
  public long unsignedOrAllOnes(int count) {
    int from = take(count);
    for (int i = from; i < at; i++) {
      if (bytes[i] != -1) {
        at = from;
        return unsigned(count);
      }
    }
    return -1;
  }

  /** Reads an address, which may be {@link Sizes#UNDEFINED}. */
  public long address() {
    return unsignedOrAllOnes(sizes.offsets());
  }

  /** Reads a length. */
  public long length() {
    return unsigned(sizes.lengths());
  }

  /** Reads a copy of the next bytes. */
  public byte[] bytes(long count) {
    int from = take(count);
    return Arrays.copyOfRange(bytes, from, at);
  }

  /** Reads the next bytes without copying them. Nobody may change the result. */
  public ByteBuffer buffer(long count) {
    int from = take(count);
    return ByteBuffer.wrap(bytes, from, at - from).slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Reads up to a NUL, which is passed and not returned. */
  public byte[] terminated() {
    int length = lengthBeforeNul();
    byte[] text = bytes(length);
    take(1);
    return text;
  }

  /** Reads a field of fixed size, and returns what comes before its first NUL. */
  public byte[] padded(long count) {
    Cursor field = slice(count);
    return field.bytes(field.lengthBeforeNul());
  }

  private int lengthBeforeNul() {
    int nul = at;
    while (nul < end && bytes[nul] != 0) {
      nul++;
    }
    return nul - at;
  }

  /** Passes a signature if it comes next, and tells whether it did. */
  public boolean accept(String signature) {
    for (int i = 0; i < signature.length(); i++) {
      if (at + i >= end || bytes[at + i] != (byte) signature.charAt(i)) {
        return false;
      }
    }
    at += signature.length();
    return true;
  }

  /** Passes a signature, and returns this. */
  public Cursor signature(String signature) {
    if (!accept(signature)) {
      throw corrupt("lacks its signature " + signature);
    }
    return this;
  }

  /** Reads a version byte, which must lie in a range. */
  public int version(int oldest, int newest) {
    return checkVersion(u8(), oldest, newest);
  }

  /** Returns a version, which must lie in a range. */
  public int checkVersion(long version, int oldest, int newest) {
    if (version > newest) {
      throw unsupported("has version " + version + ", and the newest known is " + newest);
    }
    if (version < oldest) {
      throw corrupt("has version " + version + ", which never existed");
    }
    return (int) version;
  }

  /** Checks the checksum in the last four bytes against all before them, and returns this. */
  public Cursor verified() {
    if (!hasChecksumAfter(size() - Checksum.BYTES)) {
      throw corrupt("fails its checksum");
    }
    return this;
  }

  /** Tells whether the first {@code count} bytes are followed by their checksum. */
  public boolean hasChecksumAfter(int count) {
    return at(count).i32() == Checksum.of(bytes, start, count);
  }

  /** Tells whether all the bytes are those of an array, wherever the position is. */
  public boolean matches(byte[] others) {
    return Arrays.equals(bytes, start, end, others, 0, others.length);
  }

  /** Returns a copy of all the bytes, wherever the position is. */
  public byte[] toArray() {
    return Arrays.copyOfRange(bytes, start, end);
  }

  void copyTo(byte[] target, int offset) {
    System.arraycopy(bytes, start, target, offset, size());
  }
}
