package io.github.jvol.h5.write;

import io.github.jvol.h5.message.DatatypeEncoder;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.message.SharedMessage;
import io.github.jvol.h5.message.StoredType;
import io.github.jvol.model.Token;
import io.github.jvol.type.Datatype;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The messages for datatypes. Most programs use a few types again and again. */
final class DatatypeCache {
  private static final int MAX_KNOWN = 64;

  /**
   * A datatype as a new dataset or attribute has it: spelled out, or as a pointer to a named one.
   */
  record Use(StoredType stored, HeaderMessage message) {}

  private final Workspace work;
  private final Map<Datatype, Use> known = new HashMap<>();

  DatatypeCache(Workspace work) {
    this.work = work;
  }

  /** Returns the message for a type, and counts one more user of the named type, if it is one. */
  Use use(Datatype type, @Nullable Token namedType) {
    if (namedType == null) {
      return own(type);
    }
    StoredType stored =
        work.file().type(work.node(namedType).header().require(MessageType.DATATYPE));
    work.counts.hold(namedType.value());
    return new Use(stored, SharedMessage.toNamedType(work.space().sizes(), namedType));
  }

  /** Returns the message that spells a type out. */
  Use own(Datatype type) {
    Use use = known.get(type);
    if (use == null) {
      HeaderMessage message = DatatypeEncoder.encode(type, work.space().sizes());
      use = new Use(work.file().type(message), message);
      if (known.size() == MAX_KNOWN) {
        known.clear();
      }
      known.put(type, use);
    }
    return use;
  }
}
