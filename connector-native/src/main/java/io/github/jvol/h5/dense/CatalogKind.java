package io.github.jvol.h5.dense;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.fractalheap.FractalHeap;
import io.github.jvol.h5.message.DenseInfo;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LinkMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.message.SharedMessage;
import io.github.jvol.h5.objectheader.ObjectHeader;
import org.jspecify.annotations.Nullable;

/** What differs between an object's links and its attributes, down to their B-trees' records. */
public enum CatalogKind {
  /** A name record is a hash and a heap ID, and an order record an order and a heap ID. */
  LINKS(MessageType.LINK, MessageType.LINK_INFO, 5, 7, 512),

  /** Both records are a heap ID, the message's flags and an order; a name record adds a hash. */
  ATTRIBUTES(MessageType.ATTRIBUTE, MessageType.ATTRIBUTE_INFO, 8, 8, 1024);

  public final int type;
  public final int infoType;

  /** The type of the name records. That of the order records is the next. */
  final int nameRecords;

  final int idBytes;
  final int firstBlockBytes;

  CatalogKind(int type, int infoType, int nameRecords, int idBytes, int firstBlockBytes) {
    this.type = type;
    this.infoType = infoType;
    this.nameRecords = nameRecords;
    this.idBytes = idBytes;
    this.firstBlockBytes = firstBlockBytes;
  }

  /** Reads a header's info message, or returns null. Version 1 has no dense attributes. */
  public @Nullable DenseInfo info(ObjectHeader header) {
    HeaderMessage message = this == ATTRIBUTES && header.isOld() ? null : header.find(infoType);
    return message == null ? null : DenseInfo.read(message);
  }

  /** Returns a message's place in the creation order. */
  public long order(HeaderMessage message) {
    return this == LINKS
        ? LinkMessage.read(message.body()).creationOrder()
        : message.creationOrder();
  }

  int recordBytes(boolean byOrder) {
    return idBytes + (this == LINKS ? (byOrder ? 8 : 4) : (byOrder ? 5 : 9));
  }

  byte[] nameRecord(Cursor id, HeaderMessage message, int hash) {
    Output out = new Output(id.sizes());
    return (this == LINKS ? out.i32(hash).bytes(id) : out.bytes(orderRecord(id, message)).i32(hash))
        .toArray();
  }

  byte[] orderRecord(Cursor id, HeaderMessage message) {
    Output out = new Output(id.sizes());
    return this == LINKS
        ? out.unsigned(order(message), 8).bytes(id).toArray()
        : out.bytes(id)
            .u8(message.flags() & HeaderMessage.SHARED)
            .i32(message.creationOrder())
            .toArray();
  }

  /** Reads the hash in a name record, and leaves the cursor where it is. */
  int hash(Cursor record) {
    return record.peek32(hashAt());
  }

  int hashAt() {
    return this == LINKS ? 0 : idBytes + 5;
  }

  /** Reads the order in an order record. */
  long storedOrder(Cursor record) {
    return this == LINKS ? record.i64() : record.skip(idBytes + 1L).i32();
  }

  /** Moves from the start of a name record to its heap ID. */
  Cursor toId(Cursor record) {
    return record.skip(this == LINKS ? 4 : 0);
  }

  /** Reads the message of a name record from its heap ID on. A shared one is in another heap. */
  HeaderMessage message(FractalHeap heap, Cursor in) {
    if (this == LINKS) {
      return new HeaderMessage(type, 0, 0, heap.object(in));
    }
    Cursor id = in.slice(idBytes);
    int flags = in.u8();
    return (flags & HeaderMessage.SHARED) != 0
        ? SharedMessage.toHeap(type, id).with(flags, in.i32())
        : new HeaderMessage(type, flags, in.i32(), heap.object(id));
  }
}
