package io.github.jvol.connectors.objects;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.Token;
import java.nio.BufferUnderflowException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the stored forms of all records share. */
final class RecordBytes {
  private RecordBytes() {}

  /** Reads a whole record, which must be there and must make sense. */
  static <T> T decode(byte @Nullable [] record, Field field, Function<ByteReader, T> reader) {
    if (record == null) {
      throw new CorruptException("the record " + field + " is missing");
    }
    try {
      ByteReader in = new ByteReader(record);
      T value = reader.apply(in);
      if (in.hasMore()) {
        throw new InvalidException("bytes are left over");
      }
      return value;
    } catch (BufferUnderflowException | ArithmeticException | InvalidException e) {
      throw new CorruptException("the record " + field + " is malformed", e);
    }
  }

  /** Returns the number that is stored for a token, or for none. */
  static long numberOf(@Nullable Token token) {
    return token == null ? Records.GLOBAL : token.value();
  }

  static @Nullable Token tokenOf(long number) {
    return number == Records.GLOBAL ? null : new Token(number);
  }
}
