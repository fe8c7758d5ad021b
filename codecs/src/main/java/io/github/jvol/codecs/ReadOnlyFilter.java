package io.github.jvol.codecs;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.MissingFilterException;
import io.github.jvol.spi.Filter;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;

/** What these filters share: a number, a name, and the translation of their codecs' failures. */
abstract class ReadOnlyFilter implements Filter {
  private final int id;
  private final String name;

  ReadOnlyFilter(int id, String name) {
    this.id = id;
    this.name = name;
  }

  @Override
  public final int id() {
    return id;
  }

  @Override
  public final String name() {
    return name;
  }

  /** Such data would grow many times over, and whether a copy does must not depend on this jar. */
  @Override
  public final boolean survivesCopy() {
    return true;
  }

  /** Decodes a little-endian view that starts at position 0, and is the filter's own to move in. */
  abstract ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException;

  @Override
  public final ByteBuffer decode(ByteBuffer input, Call call) {
    try {
      return undo(input.slice().order(ByteOrder.LITTLE_ENDIAN), call);
    } catch (DataFormatException | BufferUnderflowException e) {
      String reason = e instanceof DataFormatException ? e.getMessage() : "it is cut short";
      throw new CorruptException("the " + name + " data is damaged: " + reason, e);
    } catch (LinkageError e) {
      throw new MissingFilterException(
          "the data needs filter %d (%s), whose codec does not load here: %s"
              .formatted(id, name, e.getCause() == null ? e : e.getCause()),
          e);
    }
  }

  /** Lends a little-endian buffer for a size that stored data claims. */
  static ByteBuffer output(long bytes, Call call) throws DataFormatException {
    if (bytes > call.maxBytes()) {
      throw new DataFormatException(
          "it claims " + bytes + " bytes for a chunk of " + call.chunkBytes());
    }
    return call.allocate((int) bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
