package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.ENCODED_CHUNKS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.github.jvol.Dataset;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.NamedType;
import io.github.jvol.Node;
import io.github.jvol.connectors.chunk.ChunkEngine;
import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.error.JvolException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.Background;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Section 24: each read callback, against the others and against a second handle. */
public abstract class CallbackRules extends Topic {
  private static final int MOST_TRIED = 40;
  private static final int LARGEST_CHUNK = 32 << 20;

  @Rule(value = "24.1", writes = false)
  void tokenIsOneObjectInEveryHandle() {
    for (Location file : Samples.of(this)) {
      StoreView first = store(file, false).latest();
      StoreView second = store(file, false).latest();
      assertEquals(ObjectKind.GROUP, first.object(first.root()).kind(), "the root's kind");
      Direct.read(
          first,
          root -> {
            // Backwards, so that a connector that numbers objects as it meets them is found out.
            for (Node node : Lists.reverse(Samples.nodes(root))) {
              RuleChecks.during(
                  file + ", " + node.path(),
                  () ->
                      assertEquals(
                          first.object(node.token()),
                          second.object(node.token()),
                          "the object in a handle that has not met it"));
            }
            StoreView third = store(file, false).latest();
            Direct.read(
                third,
                other ->
                    Lists.reverse(Samples.nodes(root))
                        .forEach(
                            node ->
                                other
                                    .find(node.path())
                                    .ifPresent(
                                        found ->
                                            assertEquals(
                                                node.token(),
                                                found.token(),
                                                "the token of "
                                                    + node.path()
                                                    + ", looked up in another order"))));
          });
      Token nobody = new Token(Long.MAX_VALUE - 12_345);
      assertThrows(JvolException.class, () -> first.object(nobody), "a token of no object");
    }
  }

  @Rule(value = "24.2", writes = false)
  void similarNameIsNotFound() {
    Samples.eachObject(
        this,
        (file, view, node) -> {
          Token token = node.token();
          for (Name near : similar(view.attributeNames(token))) {
            assertEquals(
                Optional.empty(),
                view.attribute(token, near),
                "the attribute '" + near + "', which is not listed");
          }
          if (node instanceof Group) {
            for (Name near : similar(Lists.transform(view.links(token), NamedLink::name))) {
              assertEquals(
                  Optional.empty(),
                  view.link(token, near),
                  "the link '" + near + "', which is not listed");
            }
          }
        });
  }

  private static List<Name> similar(List<Name> listed) {
    Set<Name> taken = Set.copyOf(listed);
    Stream<String> variants =
        listed.stream()
            .limit(MOST_TRIED)
            .map(Name::toString)
            .flatMap(
                name ->
                    Stream.of(
                        name.toUpperCase(Locale.ROOT),
                        name.toLowerCase(Locale.ROOT),
                        name + " ",
                        name + ".",
                        name + "0",
                        name.substring(0, name.offsetByCodePoints(name.length(), -1))));
    return Stream.concat(variants, Stream.of("..", "*", "%"))
        .filter(name -> !name.isEmpty() && !name.equals("."))
        .map(Name::of)
        .filter(name -> !taken.contains(name))
        .toList();
  }

  @Rule(value = "24.3", writes = false)
  void descriptionsAgree() {
    Map<Location, StoreView> others = new HashMap<>();
    Samples.eachObject(
        this,
        (file, view, node) -> {
          StoreView other = others.computeIfAbsent(file, same -> store(same, false).latest());
          Token token = node.token();
          assertEquals(view.object(token), other.object(token));
          List<Name> names = view.attributeNames(token);
          if (view.object(token).tracking().attributes()) {
            assertEquals(names, other.attributeNames(token), "the attributes in creation order");
          }
          for (Name name : names) {
            AttributeData data = view.attribute(token, name).orElseThrow();
            assertEquals(
                Optional.of(data),
                other.attribute(token, name),
                "the attribute " + name + " in another handle");
            namesItsType(view, data.namedType(), data.values().type());
          }
          if (node instanceof Dataset) {
            DatasetInfo info = view.dataset(token);
            assertEquals(info, other.dataset(token), "the dataset in another handle");
            namesItsType(view, info.namedType(), info.type());
            assertEquals(
                view.storedBytes(token),
                other.storedBytes(token),
                "the stored bytes in another handle");
            assertTrue(view.storedBytes(token).orElse(0) >= 0, "the stored bytes are negative");
          } else if (node instanceof NamedType) {
            assertEquals(
                view.namedType(token), other.namedType(token), "the type in another handle");
          } else if (view.object(token).tracking().links()) {
            assertEquals(view.links(token), other.links(token), "the links in creation order");
          }
        });
  }

  private static void namesItsType(StoreView view, @Nullable Token named, Datatype type) {
    if (named != null) {
      assertEquals(
          ObjectKind.NAMED_TYPE, view.object(named).kind(), "what is given as a named type");
      assertEquals(type, view.namedType(named), "the named type");
    }
  }

  @Rule(value = "24.4", writes = false)
  void farEndReadsAlikeByEveryWay() {
    Samples.eachDataset(
        this,
        (file, view, dataset) -> {
          long[] dims = Samples.corner(dataset);
          long[] start =
              IntStream.range(0, dims.length)
                  .mapToLong(d -> dataset.shape().dim(d) - dims[d])
                  .toArray();
          Selection far = Selection.box(start, dims);
          Elements box = dataset.readElements(far);
          int[] offsets =
              IntStream.concat(
                      IntStream.of(box.count() - 1), random().ints(MOST_TRIED, 0, box.count()))
                  .toArray();
          long[][] points =
              Arrays.stream(offsets)
                  .mapToObj(
                      offset -> {
                        long[] at = Shape.of(dims).coordinatesOf(offset);
                        Arrays.setAll(at, d -> start[d] + at[d]);
                        return at;
                      })
                  .toArray(long[][]::new);
          if (dims.length > 0) {
            RuleChecks.during(
                "points at the far end",
                () ->
                    RuleChecks.sameElements(
                        RuleChecks.pick(box, offsets),
                        dataset.readElements(Selection.points(points))));
          }
          RuleChecks.during(
              "the far end, read again",
              () -> RuleChecks.sameElements(box, dataset.readElements(far)));
        });
  }

  @Rule(value = "24.5", needs = ENCODED_CHUNKS, writes = false)
  void storedChunksDecodeToTheElements() {
    Samples.eachDataset(
        this,
        (file, view, dataset) -> {
          DatasetInfo info = view.dataset(dataset.token());
          Shape chunk = info.chunk();
          if (chunk == null) {
            return;
          }
          Set<long[]> listed = listChunks(view, dataset.token(), info.shape(), chunk);
          if (!info.type().isPlain() || chunk.count() > LARGEST_CHUNK / info.type().size()) {
            return;
          }
          // All are read before any is looked at, since the caller may keep the buffers.
          Map<long[], EncodedChunk> stored = new TreeMap<>(Arrays::compare);
          long most =
              Math.min(MOST_TRIED, Math.max(2, LARGEST_CHUNK / info.type().size() / chunk.count()));
          List<long[]> all = List.copyOf(listed);
          for (int i = 0; i < most && !all.isEmpty(); i++) {
            long[] at = all.get(i == 0 ? all.size() - 1 : random().nextInt(all.size()));
            stored.put(
                at,
                view.readChunk(dataset.token(), at)
                    .orElseThrow(
                        () ->
                            new AssertionError(
                                "chunk " + Arrays.toString(at) + " is listed, but not found")));
            long[] other =
                IntStream.range(0, at.length)
                    .mapToLong(d -> random().nextLong(info.shape().dim(d)) / chunk.dim(d))
                    .toArray();
            assertEquals(
                listed.contains(other),
                view.readChunk(dataset.token(), other).isPresent(),
                "whether chunk " + Arrays.toString(other) + " is stored");
          }
          Request request = file.resolve().request();
          stored.forEach(
              (at, bytes) ->
                  RuleChecks.during(
                      "chunk " + Arrays.toString(at),
                      () -> decodes(request, dataset, info, at, bytes)));
        });
  }

  private static Set<long[]> listChunks(StoreView view, Token dataset, Shape shape, Shape chunk) {
    List<long[]> kept = new ArrayList<>();
    Thread caller = Thread.currentThread();
    view.forEachChunk(
        dataset,
        at -> {
          assertSame(caller, Thread.currentThread(), "the thread that visits the chunks");
          kept.add(at);
        });
    Set<long[]> listed = new TreeSet<>(Arrays::compare);
    for (long[] at : kept) {
      assertTrue(
          listed.add(at),
          "the positions that the visitor kept hold " + Arrays.toString(at) + " twice");
      assertTrue(
          at.length == shape.rank()
              && IntStream.range(0, at.length)
                  .allMatch(d -> at[d] >= 0 && at[d] <= (shape.dim(d) - 1) / chunk.dim(d)),
          "chunk " + Arrays.toString(at) + " is outside the extent");
    }
    return listed;
  }

  /**
   * Compares a chunk's elements inside the extent with what the toolkit's engine makes of its
   * bytes.
   */
  private static void decodes(
      Request request, Dataset dataset, DatasetInfo info, long[] at, EncodedChunk stored) {
    Shape chunk = Objects.requireNonNull(info.chunk());
    long[] start = IntStream.range(0, at.length).mapToLong(d -> at[d] * chunk.dim(d)).toArray();
    long[] dims =
        IntStream.range(0, at.length)
            .mapToLong(d -> Math.min(chunk.dim(d), info.shape().dim(d) - start[d]))
            .toArray();
    Selection cell = Selection.box(start, dims);
    Elements decoded = Elements.allocate(info.type(), Shape.of(dims).count());
    try (ChunkEngine engine = new ChunkEngine(request)) {
      engine.reader(info, new OneChunk(stored)).read(cell.within(info.shape()), decoded);
    }
    RuleChecks.sameElements(dataset.readElements(cell), decoded);
  }

  private record OneChunk(EncodedChunk stored) implements ChunkStore {
    @Override
    public EncodedChunk read(long[] chunk, IntFunction<ByteBuffer> buffers) {
      ByteBuffer bytes = stored.bytes().duplicate();
      return new EncodedChunk(
          ByteBuffer.allocate(bytes.remaining()).put(bytes).flip(), stored.skippedFilters());
    }

    @Override
    public void forEach(Consumer<long[]> visitor) {}
  }

  @Rule(value = "24.6", writes = false)
  void everyListedEpochOpens() {
    for (Location file : Samples.of(this)) {
      Store store = store(file, false);
      List<Epoch> epochs = store.epochs();
      Epoch newest = epochs.get(epochs.size() - 1);
      assertEquals(store.latest().epoch(), newest, "the last epoch that is listed");
      assertEquals(epochs, store(file, false).epochs(), "the epochs in another handle");
      for (Epoch epoch : Iterables.limit(Lists.reverse(epochs), MOST_TRIED)) {
        assertEquals(epoch, store.view(epoch.number()).epoch());
        assertEquals(
            epochs.get(0).history(), epoch.history(), "the history of epoch " + epoch.number());
      }
      assertTrue(store.retention() >= 0, "the number of epochs to keep is negative");
      Map<String, String> digest = Digest.of(open(file).root()).entries();
      Direct.read(
          store.view(newest.number()),
          root -> RuleChecks.sameEntries(digest, Digest.of(root).entries()));
    }
  }

  @Rule(value = "24.7", writes = false)
  void handleOutlastsOtherHandlesAndInterrupts() {
    for (Location file : Samples.of(this)) {
      JvolFile kept = open(file);
      Map<String, String> digest;
      try (JvolFile closed = Jvol.open(file)) {
        digest = Digest.of(closed.root()).entries();
      }
      await(
          Background.start(
              "an interrupted reader",
              () -> {
                Thread.currentThread().interrupt();
                try {
                  return Digest.of(kept.root());
                } catch (JvolException allowed) {
                  return allowed;
                }
              }));
      RuleChecks.during(
          "after another handle was closed and a reader was interrupted",
          () -> RuleChecks.sameEntries(digest, Digest.of(kept.root()).entries()));
    }
  }

  @Rule(value = "24.8", writes = false)
  void closingASampleGivesBackItsDescriptors() {
    Location file = Samples.of(this).get(0);
    ClosingRules.leaksNothing(
        () -> {
          try (JvolFile handle = Jvol.open(file)) {
            Samples.nodes(handle.root()).stream()
                .filter(node -> node instanceof Dataset dataset && Samples.hasElements(dataset))
                .limit(3)
                .map(Dataset.class::cast)
                .forEach(dataset -> dataset.readElements(Samples.box(Samples.corner(dataset))));
          }
        });
  }
}
