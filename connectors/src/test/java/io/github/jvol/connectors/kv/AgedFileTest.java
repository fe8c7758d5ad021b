package io.github.jvol.connectors.kv;

import static io.github.jvol.connectors.kv.Server.REQUEST;
import static io.github.jvol.type.Datatypes.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The round trips of a new handle's first commit, where many commits have scattered the index. */
class AgedFileTest {
  private static final StoreTraits REMOTE = StoreTraits.UNKNOWN.withRequests(64).withRanges();
  private static final int KINDS = 6;

  private final Server server = new Server();
  private final Random random = new Random(19);

  /** Each dataset has a row in each chunk. */
  private final List<Shape> shapes = new ArrayList<>();

  /** The first element of a row, by dataset and row, where it is not 0. */
  private final Map<List<Integer>, Byte> model = new HashMap<>();

  /** It is long, so that the head cannot hold the links. */
  private static Name name(int number) {
    return Name.of(number + "-".repeat(200));
  }

  private static Token dataset(StoreView view, int number) {
    return ((Link.Hard) view.link(view.root(), name(number)).orElseThrow()).target();
  }

  private static Shape shape(long rows, long columns) {
    return Shape.of(new long[] {rows, columns}, new long[] {Shape.UNLIMITED, columns});
  }

  private void create(StoreTransaction tx, int rows, int columns) {
    Shape shape = shape(rows, columns);
    Token dataset =
        tx.createDataset(
            tx.root(), name(shapes.size()), DatasetInfo.chunked(INT8, shape, Shape.of(1, columns)));
    ByteBuffer stored = ByteBuffer.allocate(columns);
    for (int row = 0; row < rows; row++) {
      tx.writeChunk(dataset, new long[] {row, 0}, new EncodedChunk(stored.duplicate(), 0));
    }
    shapes.add(shape);
  }

  private void write(StoreTransaction tx, int number, long row, int count) {
    Elements values = Elements.allocate(INT8, count);
    random.nextBytes(values.bytes().array());
    Region region = Selection.slice(row + ", :" + count).within(shapes.get(number));
    tx.write(dataset(tx, number), region, values);
    model.put(List.of(number, (int) row), values.bytes().get(0));
  }

  private void change(StoreTransaction tx, int kind) {
    int number = kind < 3 ? kind : 3 + random.nextInt(shapes.size() - 3);
    Shape shape = shapes.get(number);
    if (kind == 4) {
      create(tx, 2, 1100);
    } else if (kind == 5) {
      Token any = dataset(tx, random.nextBoolean() ? 0 : number);
      tx.putAttribute(
          any, Name.of("a"), new AttributeData(Shape.SCALAR, Elements.allocate(INT8, 1)));
    } else if (random.nextInt(4) == 0) {
      shapes.set(number, shape(shape.dim(0) + 1, shape.dim(1)));
      tx.resize(dataset(tx, number), shapes.get(number));
      write(tx, number, shape.dim(0), 9);
    } else {
      // The edits of the third dataset are so large that they have keys of their own.
      write(tx, number, random.nextLong(shape.dim(0)), number == 2 ? 1500 : 1);
    }
  }

  private static void commit(Store store, Consumer<StoreTransaction> change) {
    try (StoreTransaction tx = store.begin()) {
      change.accept(tx);
      tx.commit();
    }
  }

  @ParameterizedTest
  @CsvSource({"20,500", "1500,100000"})
  void smallCommitTakesAtMostFiveRounds(int datasets, int chunks) {
    try (Store store = server.conditional().create(REQUEST, false)) {
      commit(
          store,
          tx -> {
            create(tx, chunks * 3 / 4, 1100);
            create(tx, chunks / 25, 1100);
            create(tx, 2, 40_000);
            while (shapes.size() < datasets) {
              create(tx, 1 + random.nextInt(28), 1100);
            }
          });
      store.publish();
    }
    for (int commit = 0; commit < 120; commit++) {
      Changes.on(store -> commit(store, tx -> change(tx, random.nextInt(KINDS))))
          .accept(server.conditional());
    }

    for (int trial = 0; trial < 3 * KINDS; trial++) {
      int kind = trial % KINDS;
      Server.Client client = server.conditional().with(REMOTE, 0);
      try (Store store = client.open(REQUEST, true)) {
        store.latest();
        assertEquals(2, client.calls.size(), "opening");
        client.with(REMOTE, 40).reset();
        commit(store, tx -> change(tx, kind));
        assertTrue(
            client.rounds <= 5, client.rounds + " rounds of kind " + kind + ": " + client.calls);
      }
    }

    Changes.on(
            store ->
                model.forEach((place, first) -> assertEquals(first, first(store.latest(), place))))
        .accept(server.conditional());
  }

  private byte first(StoreView view, List<Integer> place) {
    Elements value = Elements.allocate(INT8, 1);
    Region region = Selection.slice(place.get(1) + ", 0").within(shapes.get(place.get(0)));
    view.read(dataset(view, place.get(0)), region, value);
    return value.bytes().get(0);
  }
}
