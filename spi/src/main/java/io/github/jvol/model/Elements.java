package io.github.jvol.model;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A buffer of elements of one type: their bytes, back to back, and beside them the values of their
 * {@linkplain Slot slots}. A slot is addressed by the position of its first byte in the buffer. The
 * values in slots are shared between buffers, so nobody changes them.
 *
 * <p>A buffer is a sink and a source whose indexes are its own positions. Threads may work on
 * different elements at once.
 */
public final class Elements implements ElementSink, ElementSource {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 8;
  private static final @Nullable Object[] NO_VALUES = {};

  private final Datatype type;
  private final int size;
  private final int count;
  private final ByteBuffer bytes;
  private final List<Slot> slots;
  private final @Nullable Object[] values;

  private Elements(Datatype type, ByteBuffer bytes) {
    this.type = type;
    this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
    size = type.size();
    count = bytes.capacity() / size;
    slots = count == 0 ? List.of() : Slot.of(type);
    values = slots.isEmpty() ? NO_VALUES : new Object[count * slots.size()];
  }

  /**
   * Returns a buffer of zero bytes and null slots.
   *
   * @throws UnsupportedException if it would take 2 GiB or more
   */
  public static Elements allocate(Datatype type, long count) {
    if (count > MAX_BYTES / type.size()) {
      throw new UnsupportedException(
          count + " elements of " + type.size() + " bytes do not fit one buffer of 2 GiB");
    }
    return new Elements(type, ByteBuffer.allocate((int) count * type.size()));
  }

  /** Returns a buffer that shares the remaining bytes of another, and has null slots. */
  public static Elements wrap(Datatype type, ByteBuffer bytes) {
    if (bytes.remaining() % type.size() != 0) {
      throw new InvalidException(
          bytes.remaining() + " bytes are not a whole number of " + type + " elements");
    }
    return new Elements(type, bytes.slice());
  }

  /**
   * Reads the remaining bytes as {@link #toBytes} wrote them. It may share them.
   *
   * @throws CorruptException if they are not {@code count} elements of that type
   */
  public static Elements fromBytes(Datatype type, int count, ByteBuffer stored) {
    return ElementsCodec.decode(type, count, stored);
  }

  /**
   * Returns a self-contained form for storing or sending. For a plain type it is just the bytes.
   */
  public byte[] toBytes() {
    return ElementsCodec.encode(this);
  }

  /** Returns the elements' type. */
  public Datatype type() {
    return type;
  }

  /** Returns the number of elements. */
  public int count() {
    return count;
  }

  /**
   * Returns the bytes themselves, set to little-endian whatever the type's order. Threads share the
   * object, so use absolute methods, or a duplicate.
   */
  public ByteBuffer bytes() {
    return bytes;
  }

  /** Returns the slots of one element. */
  public List<Slot> slots() {
    return slots;
  }

  /**
   * Returns the bytes of the variable-length string whose slot starts at a byte position. Null is a
   * value of its own, not the empty string (rule 21.5).
   */
  public byte @Nullable [] string(int at) {
    return (byte[]) values[slotAt(at)];
  }

  /** Returns the sequence whose slot starts at a byte position. Null means an empty one. */
  public @Nullable Elements sequence(int at) {
    return (Elements) values[slotAt(at)];
  }

  /** Returns the reference whose slot starts at a byte position. */
  public @Nullable Reference reference(int at) {
    return (Reference) values[slotAt(at)];
  }

  /** Sets a variable-length string, which has no terminator. */
  public void setString(int at, byte @Nullable [] value) {
    values[slotAt(at)] = value;
  }

  /** Sets a sequence, which is in the slot's base type. */
  public void setSequence(int at, @Nullable Elements value) {
    values[slotAt(at)] = value == null || value.count == 0 ? null : value;
  }

  /** Sets a reference. */
  public void setReference(int at, @Nullable Reference value) {
    values[slotAt(at)] = value;
  }

  private int slotAt(int at) {
    int offset = at % size;
    int low = 0;
    int high = slots.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int found = slots.get(middle).offset();
      if (found == offset) {
        return at / size * slots.size() + middle;
      } else if (found < offset) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    throw new IllegalArgumentException("no slot starts at byte " + offset + " of " + type);
  }

  /** Estimates the heap that evenly spaced elements take, with the values in their slots. */
  public long heapBytes(int first, int step, int count) {
    int each = slots.size();
    long total = (long) count * (size + 4L * each);
    for (int i = 0; each > 0 && i < count; i++) {
      for (int slot = 0; slot < each; slot++) {
        Object value = values[(first + i * step) * each + slot];
        if (value instanceof Elements sequence) {
          total += 192 + sequence.heapBytes(0, 1, sequence.count);
        } else if (value != null) {
          total += value instanceof byte[] string ? 16 + string.length : 64;
        }
      }
    }
    return total;
  }

  /** Returns a buffer with the same content and bytes of its own. */
  public Elements copy() {
    Elements copy = allocate(type, count);
    copy(this, 0, 1, copy, 0, 1, count);
    return copy;
  }

  @Override
  public void put(long index, Elements from, int first, int step, int count) {
    copy(from, first, step, this, Math.toIntExact(index), 1, count);
  }

  @Override
  public void get(long index, Elements into, int first, int step, int count) {
    copy(this, Math.toIntExact(index), 1, into, first, step, count);
  }

  /** Copies evenly spaced elements between buffers of one type. A source step of 0 fills. */
  public static void copy(
      Elements from, int fromFirst, int fromStep, Elements to, int toFirst, int toStep, int count) {
    if (from.size != to.size) {
      throw new IllegalArgumentException("cannot copy " + from.type + " to " + to.type);
    }
    StridedBytes.copy(from.bytes, fromFirst, fromStep, to.bytes, toFirst, toStep, from.size, count);
    int each = to.slots.size();
    for (int i = 0; each > 0 && i < count; i++) {
      System.arraycopy(
          from.values,
          (fromFirst + i * fromStep) * each,
          to.values,
          (toFirst + i * toStep) * each,
          each);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Elements elements
        && type.equals(elements.type)
        && bytes.equals(elements.bytes)
        && Arrays.deepEquals(values, elements.values);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type, bytes, Arrays.deepHashCode(values));
  }

  @Override
  public String toString() {
    return count + " x " + type;
  }
}
