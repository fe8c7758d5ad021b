package io.github.jvol.connectors.objects;

import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.Token;
import org.jspecify.annotations.Nullable;

/** What is known of an attribute without reading its type, shape or values. */
record AttributeRecord(long order, @Nullable Token namedType) {
  static AttributeRecord decode(byte @Nullable [] record) {
    return RecordBytes.decode(
        record,
        Field.ATTRIBUTE_PROPERTIES,
        in -> new AttributeRecord(in.number(), RecordBytes.tokenOf(in.number())));
  }

  byte[] encode() {
    return new ByteWriter().number(order).number(RecordBytes.numberOf(namedType)).toBytes();
  }
}
