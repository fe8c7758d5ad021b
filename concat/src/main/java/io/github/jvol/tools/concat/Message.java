package io.github.jvol.tools.concat;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Numbers and texts that the ranks of one run send each other. They are never stored. */
final class Message {
  private Message() {}

  static final class Writer {
    private final ByteArrayDataOutput out = ByteStreams.newDataOutput();

    Writer number(long value) {
      out.writeLong(value);
      return this;
    }

    Writer text(String value) {
      byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
      number(bytes.length).out.write(bytes);
      return this;
    }

    byte[] toBytes() {
      return out.toByteArray();
    }
  }

  static final class Reader {
    private final ByteArrayDataInput in;

    Reader(byte[] bytes) {
      in = ByteStreams.newDataInput(bytes);
    }

    Reader(ByteBuffer bytes) {
      this(copy(bytes));
    }

    private static byte[] copy(ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(buffer.position(), bytes);
      return bytes;
    }

    long number() {
      return in.readLong();
    }

    int count() {
      return Math.toIntExact(number());
    }

    String text() {
      byte[] bytes = new byte[count()];
      in.readFully(bytes);
      return new String(bytes, StandardCharsets.UTF_8);
    }
  }
}
