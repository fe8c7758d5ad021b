package io.github.jvol.connectors.objects;

import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import org.jspecify.annotations.Nullable;

/** A link with its place in creation order, which is 0 in a group that does not track that. */
record LinkRecord(long order, Link link) {
  private static final int HARD = 0;
  private static final int SOFT = 1;
  private static final int EXTERNAL = 64;

  static LinkRecord decode(byte @Nullable [] record) {
    return RecordBytes.decode(record, Field.LINK, in -> new LinkRecord(in.number(), readLink(in)));
  }

  private static Link readLink(ByteReader in) {
    int linkClass = in.integer();
    return switch (linkClass) {
      case HARD -> new Link.Hard(new Token(in.number()));
      case SOFT -> new Link.Soft(Name.of(in.bytes()));
      case EXTERNAL -> new Link.External(Name.of(in.bytes()), Name.of(in.bytes()));
      default -> new Link.UserDefined(linkClass, in.bytes());
    };
  }

  byte[] encode() {
    ByteWriter out = new ByteWriter().number(order);
    if (link instanceof Link.Hard hard) {
      out.number(HARD).number(hard.target().value());
    } else if (link instanceof Link.Soft soft) {
      out.number(SOFT).bytes(soft.path().bytes());
    } else if (link instanceof Link.External external) {
      out.number(EXTERNAL).bytes(external.file().bytes()).bytes(external.path().bytes());
    } else {
      Link.UserDefined own = (Link.UserDefined) link;
      out.number(own.linkClass()).bytes(own.data());
    }
    return out.toBytes();
  }
}
