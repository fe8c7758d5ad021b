package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.model.ByteReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * An ordered list of byte ranges with their content: the old or the new side of a commit's patches.
 * The content is one stream. Its full pages go to the file as they fill, so it can outgrow the
 * heap; the rest is stored with the list. A range of zeros takes no room in it.
 */
final class Patches {
  /** The size of a page, and of the longest range. */
  static final int PAGE = 256 << 10;

  private static final int ENTRY_BYTES = 12;

  private final Storage storage;
  private final List<BlockPointer> pages = new ArrayList<>();

  /** A position and a length for each range; the length is negative for zeros. */
  private ByteBuffer entries = Buffers.allocate(4 * ENTRY_BYTES);

  private ByteBuffer tail = Buffers.allocate(0);
  private long tailPosition;

  Patches(Storage storage) {
    this.storage = storage;
  }

  /** Reads the list that fills the rest of a block. */
  static Patches decode(Storage storage, Anchor anchor, BlockPointer block, ByteBuffer from) {
    Patches list = new Patches(storage);
    boolean packed = from.remaining() >= 4 && from.getInt(from.position()) < 0;
    list.entries =
        packed ? unpack(from) : take(from, Buffers.count(from, ENTRY_BYTES) * ENTRY_BYTES);
    for (int i = Buffers.count(from, BlockPointer.BYTES); i > 0; i--) {
      BlockPointer page = BlockPointer.decode(from);
      Buffers.checkRange(page.position(), PAGE, anchor.position());
      list.pages.add(page);
    }
    list.tailPosition = block.position() + from.position();
    list.tail = take(from, from.remaining());
    long streamBytes = (long) list.pages.size() * PAGE + list.tail.position();
    list.forEach(
        (position, length, offset) -> {
          Buffers.checkRange(0, length, PAGE);
          Buffers.checkRange(position, length, anchor.position());
          if (offset != Extents.ZEROS) {
            Buffers.checkRange(offset, length, streamBytes);
          }
        });
    return list;
  }

  private static ByteBuffer unpack(ByteBuffer from) {
    int bytes = ~from.getInt();
    Buffers.checkRange(0, bytes, from.remaining());
    ByteReader in = new ByteReader(take(from, bytes).flip());
    ByteBuffer entries = Buffers.allocate(4 * ENTRY_BYTES);
    try {
      for (long end = 0; in.hasMore(); ) {
        long position = end + Buffers.signed(in.number());
        int length = (int) Buffers.signed(in.integer());
        entries = Buffers.withRoom(entries, ENTRY_BYTES).putLong(position).putInt(length);
        end = position + Math.abs(length);
      }
    } catch (InvalidException e) {
      throw Buffers.malformed(e);
    }
    return entries;
  }

  /** No entry grows by packing, so the buffer has room. */
  private void pack(ByteBuffer to) {
    int start = to.putInt(0).position();
    long end = 0;
    for (int at = 0; at < entries.position(); at += ENTRY_BYTES) {
      long position = entries.getLong(at);
      int length = entries.getInt(at + 8);
      Buffers.putNumber(
          Buffers.putNumber(to, Buffers.unsigned(position - end)), Buffers.unsigned(length));
      end = position + Math.abs(length);
    }
    to.putInt(start - 4, ~(to.position() - start));
  }

  private static ByteBuffer take(ByteBuffer from, int bytes) {
    ByteBuffer part = from.slice(from.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
    from.position(from.position() + bytes);
    return part.position(bytes);
  }

  /** Returns what follows the content of a decoded list in its block. */
  ByteBuffer rest() {
    long used = -(long) pages.size() * PAGE;
    for (int at = 0; at < entries.position(); at += ENTRY_BYTES) {
      used += Math.max(0, entries.getInt(at + 8));
    }
    int start = (int) Math.max(0, used);
    return tail.slice(start, tail.position() - start).order(ByteOrder.LITTLE_ENDIAN);
  }

  int encodedBytes() {
    return 8 + entries.position() + pages.size() * BlockPointer.BYTES + tail.position();
  }

  /**
   * Adds the list to a buffer. Packed, as version 2 can read it, it may take less than its size.
   */
  ByteBuffer encode(ByteBuffer to, boolean packed) {
    if (packed) {
      pack(to);
    } else {
      to.putInt(count()).put(entries.array(), entries.arrayOffset(), entries.position());
    }
    to.putInt(pages.size());
    for (BlockPointer page : pages) {
      page.encode(to);
    }
    return to.put(tail.array(), tail.arrayOffset(), tail.position());
  }

  int count() {
    return entries.position() / ENTRY_BYTES;
  }

  boolean isEmpty() {
    return entries.position() == 0;
  }

  List<BlockPointer> pages() {
    return pages;
  }

  void removePagesFrom(Extents space) {
    for (BlockPointer page : pages) {
      space.remove(page.position(), page.length());
    }
  }

  /** Appends a range, and returns its offset in the stream or {@link Extents#ZEROS}. */
  long add(long position, ByteBuffer bytes, JournalUpdate change) {
    boolean zeros = Buffers.isZero(bytes);
    entries = Buffers.withRoom(entries, ENTRY_BYTES);
    entries.putLong(position).putInt(zeros ? -bytes.remaining() : bytes.remaining());
    if (zeros) {
      return Extents.ZEROS;
    }
    long offset = (long) pages.size() * PAGE + tail.position();
    for (int at = bytes.position(); at < bytes.limit(); ) {
      int count = Math.min(bytes.limit() - at, PAGE - tail.position());
      tail = Buffers.withRoom(tail, count);
      tail.put(tail.position(), bytes, at, count).position(tail.position() + count);
      at += count;
      if (tail.position() == PAGE) {
        BlockPointer page =
            new BlockPointer(change.space.allocate(PAGE), PAGE, Buffers.crc(tail.flip()));
        change.write(page.position(), tail);
        pages.add(page);
        tail.clear();
      }
    }
    return offset;
  }

  /** Visits the ranges in order, each with its offset in the stream or {@link Extents#ZEROS}. */
  void forEach(Extents.Visitor visitor) {
    long offset = 0;
    for (int at = 0; at < entries.position(); at += ENTRY_BYTES) {
      int length = entries.getInt(at + 8);
      visitor.visit(
          entries.getLong(at), Math.abs((long) length), length < 0 ? Extents.ZEROS : offset);
      offset += Math.max(0, length);
    }
  }

  /** Visits a decoded list's ranges in order, each with its content's position in the file. */
  void forEachStored(Extents.Visitor visitor) {
    forEach(
        (position, length, offset) -> {
          if (offset == Extents.ZEROS) {
            visitor.visit(position, length, offset);
            return;
          }
          long first = Math.min(length, PAGE - offset % PAGE);
          visitor.visit(position, first, storedAt(offset));
          if (first < length) {
            visitor.visit(position + first, length - first, storedAt(offset + first));
          }
        });
  }

  private long storedAt(long offset) {
    int page = (int) (offset / PAGE);
    return (page < pages.size() ? pages.get(page).position() : tailPosition) + offset % PAGE;
  }

  /** Fills a buffer from an offset in the stream. */
  void read(long offset, ByteBuffer into) {
    for (long at = offset; into.hasRemaining(); ) {
      int count = (int) Math.min(into.remaining(), PAGE - at % PAGE);
      if (at / PAGE < pages.size()) {
        storage.read(storedAt(at), into.slice(into.position(), count));
      } else {
        into.put(into.position(), tail, (int) (at % PAGE), count);
      }
      into.position(into.position() + count);
      at += count;
    }
  }

  /** Returns the content of a range that {@link #forEach} visited. */
  ByteBuffer content(long offset, long length) {
    long inTail = offset - (long) pages.size() * PAGE;
    if (offset != Extents.ZEROS && inTail >= 0) {
      return tail.slice((int) inTail, (int) length);
    }
    ByteBuffer bytes = Buffers.allocate((int) length);
    if (offset != Extents.ZEROS) {
      read(offset, bytes);
    }
    return bytes.clear();
  }

  /** Checks the pages against their checksums, which reading them in parts does not. */
  void verify(Anchor anchor) {
    for (BlockPointer page : pages) {
      if (page.read(storage, anchor).limit() != PAGE) {
        throw new CorruptException("the journal's page at " + page.position() + " is too short");
      }
    }
  }

  /** Writes each range's content to its place, in order. */
  void apply() {
    forEach((position, length, offset) -> storage.write(position, content(offset, length)));
  }
}
