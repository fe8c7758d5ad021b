package io.github.jvol.h5.message;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.Token;
import java.util.ArrayList;
import java.util.List;

/**
 * The link message (specification IV.A.2.g). A hard link's token is its target's address.
 *
 * @param creationOrder -1 if the message has none
 * @param utf8 whether the name is declared as UTF-8
 */
public record LinkMessage(Name name, Link link, long creationOrder, boolean utf8) {
  private static final int HAS_ORDER = 0x04;
  private static final int HAS_CLASS = 0x08;
  private static final int HAS_CHARSET = 0x10;
  private static final int EXTERNAL = 64;

  /** Reads the message. */
  public static LinkMessage read(Cursor in) {
    in.version(1, 1);
    int flags = in.u8();
    int linkClass = (flags & HAS_CLASS) != 0 ? in.u8() : 0;
    long order = (flags & HAS_ORDER) != 0 ? in.i64() : -1;
    boolean utf8 = (flags & HAS_CHARSET) != 0 && in.u8() == 1;
    Name name = Name.of(in.padded(in.unsigned(1 << (flags & 3))));
    if (name.length() == 0) {
      throw in.corrupt("has no name");
    }
    return new LinkMessage(name, target(in, linkClass), order, utf8);
  }

  private static Link target(Cursor in, int linkClass) {
    if (linkClass == 0) {
      return new Link.Hard(new Token(in.address()));
    }
    Cursor data = in.slice(in.u16());
    if (linkClass == 1) {
      return new Link.Soft(Name.of(data.padded(data.size())));
    }
    if (linkClass == EXTERNAL) {
      data.checkVersion(data.u8() >> 4, 0, 0);
      return new Link.External(Name.of(data.terminated()), Name.of(data.terminated()));
    }
    return in.valid(() -> new Link.UserDefined(linkClass, data.bytes(data.size())));
  }

  /** Returns the message, with a creation order unless that is negative. */
  public static HeaderMessage encode(Sizes sizes, Name name, Link link, long order) {
    return encode(sizes, name, link, order, isBeyondAscii(name.bytes()));
  }

  /** Does the same with the name declared as UTF-8 or as ASCII, whatever its bytes. */
  public static HeaderMessage encode(Sizes sizes, Name name, Link link, long order, boolean utf8) {
    byte[] text = name.bytes();
    int width = text.length <= 0xFF ? 0 : text.length <= 0xFFFF ? 1 : 2;
    boolean hard = link instanceof Link.Hard;
    Output out = new Output(sizes).u8(1);
    out.u8(
        width | (order >= 0 ? HAS_ORDER : 0) | (hard ? 0 : HAS_CLASS) | (utf8 ? HAS_CHARSET : 0));
    if (!hard) {
      out.u8(
          link instanceof Link.UserDefined own
              ? own.linkClass()
              : link instanceof Link.Soft ? 1 : EXTERNAL);
    }
    if (order >= 0) {
      out.unsigned(order, 8);
    }
    if (utf8) {
      out.u8(1);
    }
    out.unsigned(text.length, 1 << width).bytes(text);
    if (link instanceof Link.Hard to) {
      return HeaderMessage.of(MessageType.LINK, 0, out.address(to.target().value()));
    }
    byte[] target = encodeTarget(sizes, link);
    if (target.length > 0xFFFF) {
      throw new UnsupportedException(
          "a link's target takes " + target.length + " bytes, and HDF5 has room for 65535");
    }
    return HeaderMessage.of(MessageType.LINK, 0, out.u16(target.length).bytes(target));
  }

  private static byte[] encodeTarget(Sizes sizes, Link link) {
    if (link instanceof Link.External to) {
      Output out = new Output(sizes).u8(0);
      return out.bytes(to.file().bytes()).u8(0).bytes(to.path().bytes()).u8(0).toArray();
    }
    return link instanceof Link.Soft to ? to.path().bytes() : ((Link.UserDefined) link).data();
  }

  /** Tells whether a new name is declared as UTF-8. */
  public static boolean isBeyondAscii(byte[] text) {
    for (byte b : text) {
      if (b < 0) {
        return true;
      }
    }
    return false;
  }

  /** Returns what the SPI has of some messages. */
  public static List<NamedLink> named(List<LinkMessage> messages) {
    List<NamedLink> links = new ArrayList<>(messages.size());
    messages.forEach(message -> links.add(new NamedLink(message.name, message.link)));
    return links;
  }
}
