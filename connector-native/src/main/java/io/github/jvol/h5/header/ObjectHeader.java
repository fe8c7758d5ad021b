package io.github.jvol.h5.header;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.model.ObjectKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object header of version 1 or 2, with all its chunks (specification IV.A.1). */
public final class ObjectHeader {
  public static final int TRACKS_ATTRIBUTE_ORDER = 0x04;
  public static final int INDEXES_ATTRIBUTE_ORDER = 0x08;
  public static final int HAS_PHASE_CHANGE = 0x10;
  public static final int HAS_TIMES = 0x20;

  private static final String WHAT = "object header";
  private static final String CONTINUED = "object header continuation";
  private static final int FIRST_READ = 320;

  /**
   * One block of the header.
   *
   * @param bytes all of it, from the prefix or signature to the checksum
   * @param firstMessage where its messages start in those bytes
   */
  public record Chunk(Cursor bytes, int firstMessage) {
    /** Returns a new cursor at the block's first byte. */
    @Override
    public Cursor bytes() {
      return bytes.at(0);
    }

    /** Returns the block's address. */
    public long address() {
      return bytes.origin();
    }

    /** Returns the block's whole size. */
    public int size() {
      return bytes.size();
    }
  }

  private final long address;
  private final int version;
  private final int flags;
  private final List<Chunk> chunks = new ArrayList<>(1);
  private final List<Message> messages = new ArrayList<>();
  private final List<Message> readOnlyMessages = Collections.unmodifiableList(messages);
  private long bytes;

  private ObjectHeader(long address, int version, int flags) {
    this.address = address;
    this.version = version;
    this.flags = flags;
  }

  /** Reads the header at an address, and verifies its checksums. */
  public static ObjectHeader read(AddressSpace space, long address) {
    return space.isLive() ? space.patiently(() -> parse(space, address)) : parse(space, address);
  }

  private static ObjectHeader parse(AddressSpace space, long address) {
    Cursor in = space.readAtMost(WHAT, address, FIRST_READ);
    ObjectHeader header;
    long size;
    if (in.accept("OHDR")) {
      header = new ObjectHeader(address, in.u8(), in.u8());
      int flags = header.flags;
      in.skip(((flags & HAS_TIMES) != 0 ? 16 : 0) + ((flags & HAS_PHASE_CHANGE) != 0 ? 4 : 0));
      size = in.unsigned(1 << (flags & 3)) + in.position() + Checksum.BYTES;
    } else if (in.u8() == 1) {
      header = new ObjectHeader(address, 1, 0);
      size = in.skip(7).u32() + 16;
      in.skip(4);
    } else {
      throw in.corrupt("starts with neither a signature nor version 1");
    }
    Cursor first = size <= in.size() ? in.at(0).slice(size) : space.read(WHAT, address, size);
    if (first.accept("OHDR")) {
      first.verified().version(2, 2);
    }
    header.add(new Chunk(first, in.position()));
    header.followContinuations(space);
    return header;
  }

  /** Tells whether the bytes at an address begin like a header, even a damaged one. */
  public static boolean startsAt(AddressSpace space, long address) {
    if (address <= 0 || address > space.limit() - 4) {
      return false;
    }
    Cursor in = space.read(WHAT, address, 4);
    return in.accept("OHDR") || in.u16() == 1;
  }

  private void followContinuations(AddressSpace space) {
    Set<Long> seen = null;
    for (int i = 0; i < messages.size(); i++) {
      if (messages.get(i).type() == MessageType.CONTINUATION) {
        Cursor in = messages.get(i).body();
        long next = in.address();
        long size = in.length();
        seen = seen == null ? new HashSet<>(Set.of(address)) : seen;
        // Chunks never overlap, so together they cannot be larger than the file.
        if (!seen.add(next) || size > space.limit() - bytes) {
          throw Cursor.corrupt(WHAT, address, "continues in a circle or beyond the file");
        }
        Cursor block = space.read(CONTINUED, next, size);
        add(new Chunk(block, version == 1 ? 0 : block.signature("OCHK").verified().position()));
      }
    }
  }

  private void add(Chunk chunk) {
    Cursor in = chunk.bytes().skip(chunk.firstMessage());
    int trailer = version == 1 ? 0 : Checksum.BYTES;
    in = in.slice(in.remaining() - trailer);
    while (in.remaining() >= messagePrefixBytes()) {
      int type = version == 1 ? in.u16() : in.u8();
      int size = in.u16();
      int messageFlags = in.u8();
      int order = tracksAttributeOrder() ? in.u16() : 0;
      in.skip(version == 1 ? 3 : 0);
      if ((messageFlags & Message.FAIL_IF_UNKNOWN) != 0 && !MessageType.isKnown(type)) {
        throw chunk.bytes().unsupported("needs the unknown message type " + type);
      }
      Cursor body = in.slice(size, MessageType.describe(type));
      messages.add(new Message(type, messageFlags, order, chunks.size(), body));
    }
    chunks.add(chunk);
    bytes += chunk.size();
  }

  /** Returns the header's address, which identifies its object. */
  public long address() {
    return address;
  }

  /** Returns 1 or 2. */
  public int version() {
    return version;
  }

  /** Returns the flags of version 2, and 0 for version 1. */
  public int flags() {
    return flags;
  }

  /** Tells whether each message carries a creation order. */
  public boolean tracksAttributeOrder() {
    return (flags & TRACKS_ATTRIBUTE_ORDER) != 0;
  }

  /** Returns how many bytes come before the data of each message. */
  public int messagePrefixBytes() {
    return version == 1 ? 8 : tracksAttributeOrder() ? 6 : 4;
  }

  /** Returns the number of hard links and other holders of the object. */
  public long referenceCount() {
    if (version == 1) {
      return chunks.get(0).bytes().skip(4).u32();
    }
    Message count = find(MessageType.REFERENCE_COUNT);
    return count == null ? 1 : count.body().skip(1).u32();
  }

  /** Returns the blocks, the first one first. */
  public List<Chunk> chunks() {
    return Collections.unmodifiableList(chunks);
  }

  /** Returns the size of all blocks together. */
  public long bytes() {
    return bytes;
  }

  /** Returns all messages in the order of their chunks, with the null and continuation ones. */
  public List<Message> messages() {
    return readOnlyMessages;
  }

  /** Returns the first message of a type, or null. */
  public @Nullable Message find(int type) {
    for (int i = 0; i < messages.size(); i++) {
      if (messages.get(i).type() == type) {
        return messages.get(i);
      }
    }
    return null;
  }

  /** Returns the first message of a type that the object must have. */
  public Message require(int type) {
    Message message = find(type);
    if (message == null) {
      throw corrupt("has no " + MessageType.describe(type));
    }
    return message;
  }

  /** Returns the error for a fault in the object. */
  public CorruptException corrupt(String fault) {
    return Cursor.corrupt(WHAT, address, fault);
  }

  /** Tells the kind of object from its messages, as libhdf5 does. */
  public ObjectKind kind() {
    if (find(MessageType.SYMBOL_TABLE) != null || find(MessageType.LINK_INFO) != null) {
      return ObjectKind.GROUP;
    }
    if (find(MessageType.DATATYPE) == null) {
      throw corrupt("is not that of a group, a dataset or a named type");
    }
    return find(MessageType.DATASPACE) != null ? ObjectKind.DATASET : ObjectKind.NAMED_TYPE;
  }
}
