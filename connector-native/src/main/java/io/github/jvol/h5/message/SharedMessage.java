package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.model.Token;
import org.jspecify.annotations.Nullable;

/** What stands in the place of a shared message (specification IV.A.2, "Shared Message"). */
public sealed interface SharedMessage {
  /** The message is in another object's header, as a named type's is. */
  record InHeader(long address) implements SharedMessage {}

  /** The message is in the heap of the shared message table; copy the ID with {@link Cursor#at}. */
  record InHeap(Cursor id) implements SharedMessage {}

  /** Reads the pointer, versions 1 to 3. */
  static SharedMessage read(Cursor in) {
    int version = in.version(1, 3);
    int type = in.u8();
    if (version == 1) {
      // A symbol table entry follows, whose name offset the specification does not mention.
      return new InHeader(in.skip(6 + in.sizes().lengths()).address());
    }
    return version == 3 && type == 1 ? new InHeap(in.slice(8)) : new InHeader(in.address());
  }

  /** Returns what stands in the place of a named type's datatype message. */
  static HeaderMessage toNamedType(Sizes sizes, Token namedType) {
    Output out = new Output(sizes).u8(2).u8(2).address(namedType.value());
    return HeaderMessage.of(
        MessageType.DATATYPE, HeaderMessage.CONSTANT | HeaderMessage.SHARED, out);
  }

  /** Returns what stands in the place of a message in the heap. */
  static HeaderMessage toHeap(int type, Cursor id) {
    return HeaderMessage.of(
        type, HeaderMessage.SHARED, new Output(id.sizes()).u8(3).u8(1).bytes(id));
  }

  /** Returns the named type that a datatype message stands for, or null if it is its own. */
  static @Nullable Token namedType(HeaderMessage datatype) {
    return datatype.isShared() && read(datatype.body()) instanceof InHeader named
        ? new Token(named.address())
        : null;
  }
}
