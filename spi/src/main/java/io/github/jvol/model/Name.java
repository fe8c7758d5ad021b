package io.github.jvol.model;

import io.github.jvol.error.InvalidException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The name of a link or attribute, or a link's target: bytes without a NUL. They are usually UTF-8,
 * but HDF5 does not insist, so they are kept as they are. Names sort by their unsigned bytes.
 */
public final class Name implements Comparable<Name> {
  private final byte[] bytes;
  private int hash;

  private Name(byte[] bytes) {
    this.bytes = bytes;
    for (byte b : bytes) {
      if (b == 0) {
        throw new InvalidException("a name cannot contain a NUL character");
      }
    }
  }

  /** Returns the name that is this text in UTF-8. */
  public static Name of(String text) {
    return new Name(Text.encode(text));
  }

  /** Returns the name with these bytes. */
  public static Name of(byte[] bytes) {
    return new Name(Arrays.copyOf(bytes, bytes.length));
  }

  /** Returns a copy of the bytes. */
  public byte[] bytes() {
    return Arrays.copyOf(bytes, bytes.length);
  }

  /** Returns the number of bytes. */
  public int length() {
    return bytes.length;
  }

  @Override
  public int compareTo(Name other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Name name && Arrays.equals(bytes, name.bytes);
  }

  @Override
  public int hashCode() {
    if (hash == 0) {
      hash = Arrays.hashCode(bytes);
    }
    return hash;
  }

  /** Returns the name as {@link Text#decode} reads it. */
  @Override
  public String toString() {
    return Text.decode(bytes);
  }
}
