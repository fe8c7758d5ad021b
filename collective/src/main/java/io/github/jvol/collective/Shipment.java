package io.github.jvol.collective;

import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Elements;
import io.github.jvol.space.RunVisitor;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/**
 * One writer's values for one part, as two buffers: its <em>file</em> selection within the part,
 * and the packed values. The selection is a list of patterns, each a run that repeats at a pitch.
 * Where the writes overlap or are scattered it is a bitmap, so that an owner's memory is bounded.
 */
final class Shipment {
  private static final int PATTERNS = 0;
  private static final int BITMAP = 1;

  private final ByteWriter patterns = new ByteWriter();
  private long offset;
  private long step;
  private long count;
  private long repeats;
  private long pitch;

  private Shipment() {}

  /** Adds the two buffers for a part of so many elements to a message. */
  static void pack(Datatype type, long size, List<Fragment> fragments, List<ByteBuffer> message) {
    long count = fragments.stream().mapToLong(Fragment::count).sum();
    List<ByteBuffer> patterns = count > size ? null : asPatterns(type, count, fragments);
    boolean brief = patterns != null && patterns.get(0).remaining() <= 64 + size / 8;
    message.addAll(brief ? patterns : asBitmap(type, size, fragments));
  }

  private static List<ByteBuffer> asBitmap(Datatype type, long size, List<Fragment> fragments) {
    var part = new PartWriter.Part(new long[0], Elements.allocate(type, size), new BitSet());
    apply(fragments, part);
    BitSet written = part.written();
    Elements values = Elements.allocate(type, written.cardinality());
    forEachRun(
        written,
        (index, offset, step, count) ->
            values.put(index, part.values(), (int) offset, 1, (int) count));
    ByteWriter selection = new ByteWriter().number(values.count()).number(BITMAP);
    return List.of(selection.bytes(written.toByteArray()).toBuffer(), encode(values));
  }

  /** Visits the stretches of set bits, whose index counts the set bits before them. */
  static void forEachRun(BitSet bits, RunVisitor visitor) {
    int index = 0;
    for (int start = bits.nextSetBit(0); start >= 0; ) {
      int end = bits.nextClearBit(start);
      visitor.run(index, start, 1, end - start);
      index += end - start;
      start = bits.nextSetBit(end);
    }
  }

  private static ByteBuffer encode(Elements values) {
    return values.type().isPlain() ? values.bytes() : ByteBuffer.wrap(values.toBytes());
  }

  private static List<ByteBuffer> asPatterns(Datatype type, long total, List<Fragment> fragments) {
    Elements values = Elements.allocate(type, total);
    Shipment selection = new Shipment();
    selection.patterns.number(values.count()).number(PATTERNS);
    Packer packer = new Packer(values);
    for (Fragment fragment : fragments) {
      fragment
          .runs()
          .accept(
              (index, offset, step, count) -> {
                selection.add(offset, step, count);
                packer.add(fragment.source(), index, (int) count);
              });
      packer.flush(fragment.source());
    }
    selection.flush();
    return List.of(selection.patterns.toBuffer(), encode(values));
  }

  /** Copies runs that follow one another in the source with one call. */
  private static final class Packer {
    private final Elements values;
    private int packed;
    private long index;
    private int count;

    Packer(Elements values) {
      this.values = values;
    }

    void add(ElementSource source, long nextIndex, int nextCount) {
      if (nextIndex != index + count) {
        flush(source);
        index = nextIndex;
      }
      count += nextCount;
    }

    void flush(ElementSource source) {
      if (count > 0) {
        source.get(index, values, packed, 1, count);
      }
      packed += count;
      count = 0;
    }
  }

  private void add(long nextOffset, long nextStep, long nextCount) {
    boolean alike = repeats > 0 && nextStep == step && nextCount == count;
    if (repeats == 1 && step == 1 && nextStep == 1 && nextOffset == offset + count) {
      count += nextCount;
    } else if (alike && repeats == 1 && nextOffset > offset) {
      pitch = nextOffset - offset;
      repeats++;
    } else if (alike && repeats > 1 && nextOffset == offset + repeats * pitch) {
      repeats++;
    } else {
      flush();
      offset = nextOffset;
      step = nextStep;
      count = nextCount;
      repeats = 1;
      pitch = 0;
    }
  }

  private void flush() {
    if (repeats > 0) {
      patterns.number(offset).number(step).number(count).number(repeats).number(pitch);
    }
  }

  /** Lays the next two buffers of a message over a part. */
  static void unpack(Iterator<ByteBuffer> message, PartWriter.Part part) {
    ByteReader in = new ByteReader(message.next());
    Elements values = Elements.fromBytes(part.values().type(), in.integer(), message.next());
    if (in.integer() == BITMAP) {
      forEachRun(
          BitSet.valueOf(in.bytes()),
          (index, offset, step, count) -> apply(values, index, part, (int) offset, 1, (int) count));
    }
    int done = 0;
    while (in.hasMore()) {
      int offset = in.integer();
      int step = in.integer();
      int count = in.integer();
      int repeats = in.integer();
      int pitch = in.integer();
      for (int i = 0; i < repeats; i++, done += count) {
        apply(values, done, part, offset + i * pitch, step, count);
      }
    }
  }

  /** Lays the owner's own values over a part, with no message between. */
  static void apply(List<Fragment> fragments, PartWriter.Part part) {
    for (Fragment fragment : fragments) {
      fragment
          .runs()
          .accept(
              (index, offset, step, count) ->
                  apply(fragment.source(), index, part, (int) offset, (int) step, (int) count));
    }
  }

  private static void apply(
      ElementSource source, long index, PartWriter.Part part, int offset, int step, int count) {
    source.get(index, part.values(), offset, step, count);
    if (step == 1) {
      part.written().set(offset, offset + count);
    } else {
      for (int i = 0; i < count; i++) {
        part.written().set(offset + i * step);
      }
    }
  }
}
