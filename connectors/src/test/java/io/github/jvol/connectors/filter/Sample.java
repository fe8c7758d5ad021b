package io.github.jvol.connectors.filter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Filter;
import io.github.jvol.spi.Filters;
import io.github.jvol.type.OpaqueType;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A chunk before and after one filter, as chunks.py reads and writes it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Sample(String name, FilterSpec spec, int size, byte[] plain, byte[] stored)
    implements Filter.Call {
  static final Filters FILTERS = Filters.of(() -> ServiceLoader.load(Filter.class));

  static List<Sample> committed() throws IOException {
    return read(Sample.class.getResourceAsStream("chunks.bin.gz"));
  }

  static List<Sample> read(InputStream source) throws IOException {
    List<Sample> samples = new ArrayList<>();
    try (InputStream unzipped = new GZIPInputStream(source)) {
      ByteBuffer in = ByteBuffer.wrap(unzipped.readAllBytes());
      while (in.hasRemaining()) {
        String name = new String(counted(in), StandardCharsets.UTF_8);
        int id = in.getInt();
        int[] parameters = new int[in.getInt()];
        Arrays.setAll(parameters, i -> in.getInt());
        samples.add(
            new Sample(
                name, FilterSpec.of(id, "", parameters), in.getInt(), counted(in), counted(in)));
      }
    }
    return samples;
  }

  private static byte[] counted(ByteBuffer in) {
    return bytes(Words.take(in, in.getInt()));
  }

  static void write(List<Sample> samples, Path file) throws IOException {
    try (var out = new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
      for (Sample sample : samples) {
        out.writeInt(sample.name.length());
        out.writeBytes(sample.name);
        out.writeInt(sample.spec.id());
        out.writeInt(sample.spec.parameters().size());
        for (int parameter : sample.spec.parameters()) {
          out.writeInt(parameter);
        }
        out.writeInt(sample.size);
        for (byte[] bytes : List.of(sample.plain, sample.stored)) {
          out.writeInt(bytes.length);
          out.write(bytes);
        }
      }
    }
  }

  static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  /** Puts bytes in the middle of an array and of a buffer, where no filter may expect index 0. */
  private static ByteBuffer embedded(byte[] bytes) {
    return ByteBuffer.allocate(bytes.length + 9)
        .put(5, bytes)
        .slice(2, bytes.length + 5)
        .position(3)
        .limit(3 + bytes.length);
  }

  Filter filter() {
    return FILTERS.require(spec);
  }

  Sample with(FilterSpec other) {
    return new Sample(name, other, size, plain, stored);
  }

  /** Tells whether the parameters depend on more of the type and the shape than a sample has. */
  boolean needsDataset() {
    return spec.id() == 4 || (spec.id() == 32026 && spec.parameters().size() > 7);
  }

  Sample configured() {
    if (needsDataset() && spec.parameters().size() > 2) {
      return this;
    }
    return with(filter().configure(spec, new OpaqueType(size, ""), Shape.of(plain.length / size)));
  }

  byte[] decode(byte[] input) {
    ByteBuffer buffer = embedded(input);
    byte[] decoded = bytes(filter().decode(buffer.duplicate(), this));
    assertArrayEquals(input, bytes(buffer), "the input was changed");
    return decoded;
  }

  /** Returns the sample as we store it, unless the filter declines. */
  Optional<Sample> encoded() {
    return filter()
        .encode(embedded(plain), this)
        .map(ours -> new Sample(name, spec, size, plain, bytes(ours)));
  }

  @Override
  public int chunkBytes() {
    return plain.length;
  }

  @Override
  public int maxBytes() {
    return 2 * plain.length + (64 << 10);
  }

  @Override
  public ByteBuffer allocate(int bytes) {
    assertTrue(bytes <= 8 * maxBytes(), () -> name + " asked for " + bytes + " bytes");
    byte[] used = new byte[bytes + 3];
    Arrays.fill(used, (byte) 0xA5);
    return ByteBuffer.wrap(used, 0, bytes);
  }

  @Override
  public String toString() {
    return name;
  }
}
