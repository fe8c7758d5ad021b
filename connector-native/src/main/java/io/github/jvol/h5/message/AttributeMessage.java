package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.model.Name;

/**
 * The attribute message, versions 1 to 3 (specification IV.A.2.m), cut into parts that are read
 * only when they are needed.
 *
 * @param utf8 whether the name is declared as UTF-8
 * @param datatype this and the dataspace may be shared
 * @param data the stored elements, and any padding after them; copy it with {@link Cursor#at}
 */
public record AttributeMessage(
    Name name, boolean utf8, HeaderMessage datatype, HeaderMessage dataspace, Cursor data) {
  /** Makes a message whose name is declared by its bytes. */
  public AttributeMessage(Name name, HeaderMessage datatype, HeaderMessage dataspace, Cursor data) {
    this(name, LinkMessage.isBeyondAscii(name.bytes()), datatype, dataspace, data);
  }

  /** Reads the message. */
  public static AttributeMessage read(Cursor in) {
    int version = in.version(1, 3);
    int flags = in.u8() & (version == 1 ? 0 : 3);
    int padding = version == 1 ? 7 : 0;
    int nameBytes = in.u16();
    int typeBytes = in.u16();
    int spaceBytes = in.u16();
    boolean utf8 = version == 3 && in.u8() == 1;
    Name name = Name.of(in.padded(nameBytes));
    Cursor type = in.skip(-nameBytes & padding).slice(typeBytes, "datatype of an attribute");
    Cursor space = in.skip(-typeBytes & padding).slice(spaceBytes, "dataspace of an attribute");
    Cursor data = in.skip(-spaceBytes & padding).slice(in.remaining(), "value of an attribute");
    return new AttributeMessage(
        name,
        utf8,
        part(MessageType.DATATYPE, flags & 1, type),
        part(MessageType.DATASPACE, flags & 2, space),
        data);
  }

  private static HeaderMessage part(int type, int shared, Cursor body) {
    return new HeaderMessage(type, shared == 0 ? 0 : HeaderMessage.SHARED, 0, body);
  }

  /** Returns the message in version 3. */
  public HeaderMessage encode(Sizes sizes) {
    byte[] text = name.bytes();
    HeaderMessage.checkSize("an attribute's name", text.length);
    long size = 10L + text.length + datatype.size() + dataspace.size() + data.size();
    Output out = new Output(sizes, (int) Math.min(size, Integer.MAX_VALUE - 8)).u8(3);
    out.u8((datatype.isShared() ? 1 : 0) | (dataspace.isShared() ? 2 : 0));
    out.u16(text.length + 1).u16(datatype.size()).u16(dataspace.size());
    out.u8(utf8 ? 1 : 0).bytes(text).u8(0);
    out.bytes(datatype.body()).bytes(dataspace.body()).bytes(data);
    return HeaderMessage.of(MessageType.ATTRIBUTE, 0, out);
  }
}
