package io.github.jvol.collective;

import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Which ranks write to which parts of a dataset. Neighbours with the same writers are one span, so
 * a regular decomposition is described in a size that does not depend on its data.
 *
 * @param elements how many elements they write in all
 */
record WriterSpans(long elements, List<Span> spans) {
  /** The parts from one number up to another. */
  record Span(long first, long end, Writers writers) {}

  static final WriterSpans NONE = new WriterSpans(0, List.of());

  /** Returns one rank's demand for parts, which ascend. */
  static WriterSpans of(int rank, long elements, Collection<Long> parts) {
    List<Span> spans = new ArrayList<>();
    Writers writers = Writers.of(rank);
    parts.forEach(part -> append(spans, new Span(part, part + 1, writers)));
    return new WriterSpans(elements, spans);
  }

  private static void append(List<Span> spans, Span next) {
    Span last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
    if (last != null && last.end == next.first && last.writers.equals(next.writers)) {
      spans.set(spans.size() - 1, new Span(last.first, next.end, last.writers));
    } else {
      spans.add(next);
    }
  }

  /** Adds the demand of ranks that are all higher. */
  WriterSpans and(WriterSpans higher) {
    Span beyond = new Span(Long.MAX_VALUE, Long.MAX_VALUE, Writers.of(0));
    List<Span> merged = new ArrayList<>();
    long at = 0;
    for (int i = 0, j = 0; i < spans.size() || j < higher.spans.size(); ) {
      Span low = i < spans.size() ? spans.get(i) : beyond;
      Span high = j < higher.spans.size() ? higher.spans.get(j) : beyond;
      long first = Math.max(at, Math.min(low.first, high.first));
      boolean inLow = low.first <= first;
      boolean inHigh = high.first <= first;
      at = Math.min(inLow ? low.end : low.first, inHigh ? high.end : high.first);
      Writers writers =
          !inHigh ? low.writers : inLow ? low.writers.and(high.writers) : high.writers;
      append(merged, new Span(first, at, writers));
      i += low.end == at ? 1 : 0;
      j += high.end == at ? 1 : 0;
    }
    return new WriterSpans(elements + higher.elements, merged);
  }

  void write(ByteWriter out) {
    out.number(elements).number(spans.size());
    long at = 0;
    for (Span span : spans) {
      span.writers.write(out.number(span.first - at).number(span.end - span.first));
      at = span.end;
    }
  }

  static WriterSpans read(ByteReader in) {
    long elements = in.number();
    List<Span> spans = new ArrayList<>();
    long at = 0;
    for (int left = in.integer(); left > 0; left--) {
      long first = at + in.number();
      at = first + in.number();
      spans.add(new Span(first, at, Writers.read(in)));
    }
    return new WriterSpans(elements, spans);
  }
}
