package io.github.jvol.model;

import io.github.jvol.error.CorruptException;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** A dataset's description as bytes, for another process of the same version. */
final class InfoCodec {
  private static final List<Layout> LAYOUTS = List.of(Layout.values());

  private InfoCodec() {}

  static byte[] encode(DatasetInfo info) {
    ByteWriter out = new ByteWriter().type(info.type()).shape(info.shape());
    out.choice(LAYOUTS, info.layout());
    Optional.ofNullable(info.chunk()).ifPresent(out::shape);
    out.list(info.filters(), out::filter);
    out.optional(Optional.ofNullable(info.fill()).map(Elements::toBytes));
    Token named = info.namedType();
    return (named == null ? out.flag(false) : out.flag(true).number(named.value())).toBytes();
  }

  static DatasetInfo decode(byte[] bytes) {
    try {
      ByteReader in = new ByteReader(bytes);
      Datatype type = in.type();
      Shape shape = in.shape();
      Layout layout = in.choice(LAYOUTS);
      return new DatasetInfo(
          type,
          shape,
          layout,
          layout == Layout.CHUNKED ? in.shape() : null,
          in.list(in::filter),
          in.flag() ? Elements.fromBytes(type, 1, ByteBuffer.wrap(in.bytes())) : null,
          in.flag() ? new Token(in.number()) : null);
    } catch (RuntimeException e) {
      throw new CorruptException(bytes.length + " bytes do not describe a dataset", e);
    }
  }
}
