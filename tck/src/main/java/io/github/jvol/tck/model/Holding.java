package io.github.jvol.tck.model;

import static io.github.jvol.type.Datatypes.UINT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Longs;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.RuleChecks;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * The dataset of a {@link Specimen}.
 *
 * @param region the elements that are written
 * @param values their values, which may refer to the dataset itself
 * @param piecemeal whether each element is written by a call of its own
 * @param encoded the chunks that are written as they are to be stored
 */
record Holding(
    DatasetInfo info,
    Region region,
    Function<Token, Elements> values,
    boolean piecemeal,
    Map<List<Long>, EncodedChunk> encoded) {
  static final FilterSpec DEFLATE = FilterSpec.of(1, "deflate", 1);

  static Holding of(DatasetInfo info, Selection where, Elements values) {
    return new Holding(info, where.within(info.shape()), self -> values, false, Map.of());
  }

  static Holding of(DatasetInfo info, Elements values) {
    return of(info, Selection.all(), values);
  }

  static Holding unwritten(DatasetInfo info) {
    return of(info, Selection.none(), Elements.allocate(info.type(), 0));
  }

  static Holding chunked(Elements values, long chunk, FilterSpec... filters) {
    return of(
        DatasetInfo.chunked(values.type(), Shape.of(values.count()), Shape.of(chunk), filters),
        values);
  }

  static Holding compact(Elements values) {
    Shape shape = Shape.of(values.count());
    return of(
        new DatasetInfo(values.type(), shape, Layout.COMPACT, null, List.of(), null, null), values);
  }

  /** Returns an unwritten dataset with that fill value. */
  static Holding filled(Elements fill) {
    return unwritten(DatasetInfo.contiguous(fill.type(), Shape.of(2))).withFill(fill);
  }

  /** Returns a dataset of encoded chunks, which is not decoded. */
  static Holding encoded(DatasetInfo info, Map<List<Long>, EncodedChunk> chunks) {
    Holding empty = unwritten(info);
    return new Holding(info, empty.region, empty.values, false, chunks);
  }

  Holding withFill(Elements fill) {
    return new Holding(info.withType(info.type(), fill), region, values, piecemeal, encoded);
  }

  Holding oneByOne() {
    return new Holding(info, region, values, true, encoded);
  }

  /** Returns about how many chunks are stored. */
  long chunks() {
    Shape chunk = info.chunk();
    return encoded.size() + (chunk == null ? 0 : region.count() / chunk.count());
  }

  Token create(StoreTransaction draft, Token parent, Name name) {
    Token self = draft.createDataset(parent, name, info);
    Elements all = values.apply(self);
    if (piecemeal) {
      for (int i = 0; i < all.count(); i++) {
        draft.write(self, element(i), RuleChecks.pick(all, i));
      }
    } else if (all.count() > 0) {
      draft.write(self, region, all);
    }
    encoded.forEach(
        (position, chunk) ->
            draft.writeChunk(
                self,
                Longs.toArray(position),
                new EncodedChunk(chunk.bytes().slice(), chunk.skippedFilters())));
    return self;
  }

  private Region element(int index) {
    long[][] point = new long[1][];
    region.forEachRun(
        index, 1, (first, offset, step, count) -> point[0] = info.shape().coordinatesOf(offset));
    return Selection.points(point).within(info.shape());
  }

  /** Gives the middle element the values of the one before it, and returns the result. */
  Holding revise(StoreTransaction draft, Token self) {
    Elements changed = values.apply(self).copy();
    int middle = changed.count() / 2;
    if (middle == 0) {
      return this;
    }
    Elements value = RuleChecks.pick(changed, middle - 1);
    changed.put(middle, value, 0, 1, 1);
    draft.write(self, element(middle), value);
    return new Holding(info, region, same -> changed, piecemeal, encoded);
  }

  void check(StoreView view, Token self, boolean listsChunks) {
    DatasetInfo found = view.dataset(self);
    Specimens.sameType(info.type(), found.type());
    assertEquals(
        Specimens.facts(info),
        Specimens.facts(found),
        "the shape, layout, chunk, filters and named type");
    RuleChecks.during(
        "the fill value", () -> Specimens.sameValues(info.fillOrZero(), found.fillOrZero()));
    if (region.count() > 0) {
      Specimens.sameValues(values.apply(self), read(view, self, region));
      assertTrue(
          chunks() > 100 || view.storedBytes(self).orElse(1) > 0 || isAllFill(self),
          "it stores no bytes");
    } else if (encoded.isEmpty() && info.shape().count() > 0) {
      Shape shape = info.shape();
      Region last = Selection.points(shape.coordinatesOf(shape.count() - 1)).within(shape);
      RuleChecks.during(
          "an unwritten element",
          () -> Specimens.sameValues(info.fillOrZero(), read(view, self, last)));
    }
    Shape chunk = info.chunk();
    if (listsChunks && chunk != null) {
      checkChunks(view, self, chunk);
    }
  }

  private boolean isAllFill(Token self) {
    Elements all = values.apply(self);
    return all.equals(RuleChecks.pick(info.fillOrZero(), new int[all.count()]));
  }

  private Elements read(StoreView view, Token self, Region part) {
    Elements found = Elements.allocate(info.type(), part.count());
    view.read(self, part, found);
    return found;
  }

  private void checkChunks(StoreView view, Token self, Shape chunk) {
    List<List<Long>> expected = new ArrayList<>(encoded.keySet());
    if (region.count() > 0) {
      region.forEachPiece(chunk.dims(), piece -> expected.add(Longs.asList(piece.chunk().clone())));
    }
    // Arrays and buffers are compared only at the end, since the caller may keep them.
    List<List<Long>> listed = new ArrayList<>();
    view.forEachChunk(self, position -> listed.add(Longs.asList(position)));
    if (!expected.equals(listed)) {
      RuleChecks.sameMembers(
          expected, listed, "the chunks, " + listed.size() + " of " + expected.size());
    }
    if (!info.type().isPlain()) {
      return;
    }
    Map<List<Long>, Optional<EncodedChunk>> stored = new LinkedHashMap<>();
    Ladder.spots(expected.size())
        .mapToObj(expected::get)
        .forEach(position -> stored.put(position, view.readChunk(self, Longs.toArray(position))));
    stored.forEach(
        (position, found) ->
            RuleChecks.during(
                "the stored chunk " + position,
                () -> {
                  assertTrue(found.isPresent(), "it is listed, but not found");
                  checkChunk(view, self, chunk, position, found.orElseThrow());
                }));
  }

  private void checkChunk(
      StoreView view, Token self, Shape chunk, List<Long> position, EncodedChunk found) {
    EncodedChunk given = encoded.get(position);
    if (given != null) {
      assertEquals(given.skippedFilters(), found.skippedFilters(), "the mask");
      Specimens.sameValues(
          Elements.wrap(UINT8, given.bytes()), Elements.wrap(UINT8, found.bytes()));
      return;
    }
    ByteBuffer bytes = found.bytes();
    if (info.filters().isEmpty()) {
      assertEquals(0, found.skippedFilters(), "the mask");
    } else if (!info.filters().equals(List.of(DEFLATE))) {
      return;
    } else if (found.skippedFilters() == 0) {
      bytes = inflate(bytes, (int) chunk.count() * info.type().size());
    }
    assertEquals(chunk.count() * info.type().size(), bytes.remaining(), "its decoded bytes");
    long[] start = new long[chunk.rank()];
    Arrays.setAll(start, d -> position.get(d) * chunk.dim(d));
    if (IntStream.range(0, start.length)
        .allMatch(d -> start[d] + chunk.dim(d) <= info.shape().dim(d))) {
      Specimens.sameValues(
          read(view, self, Selection.box(start, chunk.dims()).within(info.shape())),
          Elements.wrap(info.type(), bytes));
    }
  }

  private static ByteBuffer inflate(ByteBuffer packed, int size) {
    Inflater inflater = new Inflater();
    try {
      ByteBuffer bytes = ByteBuffer.allocate(size + 1);
      inflater.setInput(packed.duplicate());
      inflater.inflate(bytes);
      assertTrue(inflater.finished(), "its deflate stream does not end");
      return bytes.flip();
    } catch (DataFormatException e) {
      throw new AssertionError("it is not a deflate stream", e);
    } finally {
      inflater.end();
    }
  }
}
