package io.github.jvol.connectors.chunk;

import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Elements;
import io.github.jvol.space.RunVisitor;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers nearby runs of a byte range, and moves each batch with one call to the range. */
final class RunBatch implements RunVisitor {
  private static final int READ_GAP = 16 << 10;

  /** What is read is copied once more, and so much of it is still in the core's own cache. */
  private static final int READ_WINDOW = 512 << 10;

  private final Datatype type;
  private final int size;
  private final ByteRange range;
  private final Scratch scratch;
  private final @Nullable ElementSink sink;
  private final @Nullable ElementSource source;
  private final long window;
  private final long gap;

  /** Index, offset, step and count of each waiting run. They ascend, from start up to end. */
  private long[] runs = new long[4];

  private int used;
  private long start;
  private long end;
  private long selected;

  private RunBatch(
      Datatype type,
      ByteRange range,
      Scratch scratch,
      @Nullable ElementSink sink,
      @Nullable ElementSource source) {
    this.type = type;
    this.range = range;
    this.scratch = scratch;
    this.sink = sink;
    this.source = source;
    size = type.size();
    window = Math.max(1, (source == null ? READ_WINDOW : Scratch.WINDOW_BYTES) / size);
    gap = (source == null ? READ_GAP : range.writeGap()) / size;
  }

  static void read(Datatype type, ByteRange range, Consumer<RunVisitor> runs, ElementSink sink) {
    try (Scratch scratch = Scratch.take(0)) {
      new RunBatch(type, range, scratch, sink, null).move(runs);
    }
  }

  static void write(
      Datatype type, ByteRange range, Consumer<RunVisitor> runs, ElementSource source) {
    try (Scratch scratch = Scratch.take(0)) {
      new RunBatch(type, range, scratch, null, source).move(runs);
    }
  }

  private void move(Consumer<RunVisitor> walk) {
    walk.accept(this);
    flush();
  }

  @Override
  public void run(long index, long offset, long step, long count) {
    for (long done = 0; done < count; ) {
      long at = offset + done * step;
      if (used > 0 && (at < end || at - end > gap || at - start >= window)) {
        flush();
      }
      if (used == 0) {
        start = at;
      }
      long length =
          step - 1 > gap ? 1 : Math.min(count - done, (start + window - 1 - at) / step + 1);
      if (used == runs.length) {
        runs = Arrays.copyOf(runs, 2 * used);
      }
      runs[used++] = index + done;
      runs[used++] = at;
      runs[used++] = length == 1 ? 1 : step;
      runs[used++] = length;
      end = at + (length - 1) * step + 1;
      selected += length;
      done += length;
    }
  }

  private void flush() {
    if (used == 0) {
      return;
    }
    ByteBuffer bytes = scratch.window((int) (end - start) * size);
    Elements elements = Elements.wrap(type, bytes);
    if (sink != null || selected < end - start) {
      range.read(start * size, bytes.slice());
    }
    for (int i = 0; i < used; i += 4) {
      int first = (int) (runs[i + 1] - start);
      if (sink != null) {
        sink.put(runs[i], elements, first, (int) runs[i + 2], (int) runs[i + 3]);
      } else if (source != null) {
        source.get(runs[i], elements, first, (int) runs[i + 2], (int) runs[i + 3]);
      }
    }
    if (source != null) {
      range.write(start * size, bytes.slice());
    }
    scratch.reset();
    used = 0;
    selected = 0;
  }
}
