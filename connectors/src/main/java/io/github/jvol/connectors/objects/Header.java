package io.github.jvol.connectors.objects;

import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Tracking;
import java.util.List;

/**
 * The record that every object has.
 *
 * @param holders its hard links and, for a named type, the datasets and attributes that use it
 */
record Header(ObjectKind kind, Tracking tracking, long holders) {
  private static final List<ObjectKind> KINDS =
      List.of(ObjectKind.GROUP, ObjectKind.DATASET, ObjectKind.NAMED_TYPE);

  static Header read(ByteReader in) {
    return new Header(in.choice(KINDS), new Tracking(in.flag(), in.flag()), in.number());
  }

  byte[] encode() {
    return new ByteWriter()
        .choice(KINDS, kind)
        .flag(tracking.links())
        .flag(tracking.attributes())
        .number(holders)
        .toBytes();
  }

  Header heldBy(int more) {
    return new Header(kind, tracking, holders + more);
  }
}
