package io.github.jvol.daos;

import com.google.common.primitives.Bytes;
import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Key;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Where each record lies. Reserved dkeys start with a slash, and no link's name has one. */
final class Keys {
  static final Key METADATA = Key.of("/Internal Metadata");
  static final Key ATTRIBUTES = Key.of("/Attribute");
  static final Address COMMIT_TIME = new Address(Records.GLOBAL, METADATA, Key.of("Commit Time"));

  static final Address NOTE = new Address(Records.GLOBAL, METADATA, Key.of("Commit Note"));
  static final Address PROPERTIES = new Address(Records.GLOBAL, METADATA, Key.of("Properties"));
  private static final Key LINK_ORDER = Key.of("/Link Creation Order");
  private static final Key LINK = Key.of("Link");
  private static final Key CHUNK = Key.of(new byte[1]);

  private static final Key EDITS = Key.of(new byte[] {1});

  private Keys() {}

  static Address of(long object, Field field, byte[] name) {
    return switch (field) {
      case LAST_OBJECT -> new Address(object, METADATA, Key.of("Max OID"));
      case HEADER -> new Address(object, METADATA, Key.of("Object Header"));
      case DATATYPE -> new Address(object, METADATA, Key.of("Datatype"));
      case DATASPACE -> new Address(object, METADATA, Key.of("Dataspace"));
      case PROPERTIES -> new Address(object, METADATA, Key.of("Creation Property List"));
      case LINK_ORDER -> new Address(object, LINK_ORDER, Key.of("Max Creation Order"));
      case ATTRIBUTE_ORDER -> new Address(object, ATTRIBUTES, Key.of("Max Creation Order"));
      case LINK -> new Address(object, linkKey(name), LINK);
      case ATTRIBUTE_PROPERTIES -> attribute(object, 'P', name);
      case ATTRIBUTE_TYPE -> attribute(object, 'T', name);
      case ATTRIBUTE_SPACE -> attribute(object, 'S', name);
      case ATTRIBUTE_VALUE -> attribute(object, 'V', name);
    };
  }

  private static Key linkKey(byte[] name) {
    Key key = Key.of(name);
    if (!isLink(key)) {
      throw new InvalidException("a link's name cannot start with a slash");
    }
    return key;
  }

  private static Address attribute(long object, char part, byte[] name) {
    return new Address(
        object, ATTRIBUTES, Key.of(Bytes.concat(new byte[] {(byte) part, '-'}, name)));
  }

  static boolean isLink(Key dkey) {
    return dkey.bytes()[0] != '/' && !isChunk(dkey);
  }

  static boolean isChunk(Key dkey) {
    return dkey.bytes()[0] == 0;
  }

  /** A chunk's dkey is a zero byte, and then the offsets of its first element. */
  static Address chunk(long dataset, long[] chunk, long[] dims) {
    ByteBuffer key =
        ByteBuffer.allocate(1 + 8 * dims.length).order(ByteOrder.LITTLE_ENDIAN).put((byte) 0);
    for (int d = 0; d < dims.length; d++) {
      key.putLong(chunk[d] * dims[d]);
    }
    return chunk(dataset, Key.of(key.array()));
  }

  static Address chunk(long dataset, Key dkey) {
    return new Address(dataset, dkey, CHUNK);
  }

  static Address editsOf(Address chunk) {
    return new Address(chunk.object(), chunk.dkey(), EDITS);
  }

  static long[] positionOf(Key dkey, long[] dims) {
    ByteBuffer key = ByteBuffer.wrap(dkey.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    if (key.capacity() != 1 + 8 * dims.length) {
      throw new CorruptException("the dkey " + dkey + " is not a chunk of rank " + dims.length);
    }
    long[] chunk = new long[dims.length];
    Arrays.setAll(chunk, d -> key.getLong(1 + 8 * d) / dims[d]);
    return chunk;
  }
}
