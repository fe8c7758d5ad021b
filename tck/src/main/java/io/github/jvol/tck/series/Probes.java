package io.github.jvol.tck.series;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Longs;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectInfo;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.model.Specimens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares a view with its mirror, by one read callback at a time. */
final class Probes {
  /** One call with the check of its answer, which any thread may repeat. */
  record Probe(String callback, Token object, @Nullable Object argument, Runnable check) {
    void run() {
      try {
        check.run();
      } catch (AssertionError e) {
        String call = callback + "(" + object + (argument == null ? "" : ", " + argument) + ")";
        throw new AssertionError(call + ": " + e.getMessage(), e);
      }
    }
  }

  private final StoreView view;
  private final Lookalikes draw;
  private final boolean listsChunks;
  private final List<Probe> probes = new ArrayList<>();

  private Probes(StoreView view, Lookalikes draw, boolean listsChunks) {
    this.view = view;
    this.draw = draw;
    this.listsChunks = listsChunks;
  }

  /** Returns the probes of some objects, in a random order. They hold until the mirror changes. */
  static List<Probe> of(
      StoreView view, Mirror mirror, List<Token> objects, Lookalikes draw, boolean listsChunks) {
    Probes all = new Probes(view, draw, listsChunks);
    objects.forEach(token -> all.addObject(token, mirror.get(token)));
    Collections.shuffle(all.probes, draw.random);
    return all.probes;
  }

  private void add(String callback, Token object, @Nullable Object argument, Runnable check) {
    probes.add(new Probe(callback, object, argument, check));
  }

  private void addObject(Token self, Mirror.Reflection object) {
    add(
        "object",
        self,
        null,
        () -> assertEquals(new ObjectInfo(object.kind, object.tracking), view.object(self)));
    add(
        "attributeNames",
        self,
        null,
        () ->
            sameList(
                List.copyOf(object.attributes.keySet()),
                view.attributeNames(self),
                object.tracking.attributes()));
    for (Name name : withOneMore(object.attributes.keySet(), draw.attributeNames)) {
      add(
          "attribute",
          self,
          name,
          () ->
              sameAttribute(object.attributes.get(name), view.attribute(self, name).orElse(null)));
    }
    if (object.data != null) {
      addDataset(self, object.data);
    } else if (object.kind == ObjectKind.NAMED_TYPE) {
      add("namedType", self, null, () -> assertEquals(object.type, view.namedType(self)));
    } else {
      List<NamedLink> links = new ArrayList<>();
      object.links.forEach((name, link) -> links.add(new NamedLink(name, link)));
      add("links", self, null, () -> sameList(links, view.links(self), object.tracking.links()));
      for (Name name : withOneMore(object.links.keySet(), draw.linkNames)) {
        add(
            "link",
            self,
            name,
            () -> assertEquals(Optional.ofNullable(object.links.get(name)), view.link(self, name)));
      }
    }
  }

  private Set<Name> withOneMore(Set<Name> taken, List<Name> all) {
    Set<Name> names = new LinkedHashSet<>(taken);
    names.add(draw.oneOf(all));
    return names;
  }

  private static <T> void sameList(List<T> expected, List<T> found, boolean ordered) {
    RuleChecks.sameMembers(expected, found, "the list");
    if (ordered) {
      assertEquals(expected, found, "the creation order");
    }
  }

  private static void sameAttribute(
      @Nullable AttributeData expected, @Nullable AttributeData found) {
    assertEquals(expected != null, found != null, "whether it is found");
    if (expected != null && found != null) {
      assertEquals(expected.shape(), found.shape(), "the shape");
      assertEquals(expected.namedType(), found.namedType(), "the named type");
      Specimens.sameValues(expected.values(), found.values());
    }
  }

  private void addDataset(Token self, MirroredData data) {
    DatasetInfo info = data.info();
    add(
        "dataset",
        self,
        null,
        () -> {
          DatasetInfo found = view.dataset(self);
          assertEquals(info.type(), found.type(), "the type");
          assertEquals(
              Specimens.facts(info),
              Specimens.facts(found),
              "the shape, layout, chunk, filters and named type");
          Specimens.sameValues(info.fillOrZero(), found.fillOrZero());
        });
    if (info.shape().count() > 0) {
      for (Region region : List.of(Region.all(info.shape()), draw.region(info.shape()))) {
        Elements expected = data.read(region);
        Elements before = draw.values(info.type(), region.count());
        add(
            "read",
            self,
            region.toSelection(),
            () -> {
              Elements found = before.copy();
              view.read(self, region, found);
              Specimens.sameValues(expected, found);
            });
      }
    }
    if (!data.values().equals(MirroredData.filled(info, data.values().count()))) {
      add(
          "storedBytes",
          self,
          null,
          () -> assertTrue(view.storedBytes(self).orElse(1) > 0, "it stores no bytes"));
    }
    if (listsChunks && info.chunk() != null) {
      add("forEachChunk", self, null, () -> sameChunks(self, data));
      if (info.type().isPlain() && info.shape().count() > 0) {
        Set<List<Long>> positions = new LinkedHashSet<>(data.encoded().keySet());
        positions.add(data.chunkAt(draw.random.nextLong(info.shape().count())));
        positions.forEach(at -> add("readChunk", self, at, () -> sameChunk(self, data, at)));
      }
    }
  }

  private void sameChunks(Token self, MirroredData data) {
    List<List<Long>> listed = new ArrayList<>();
    view.forEachChunk(self, position -> listed.add(Longs.asList(position)));
    Set<List<Long>> expected = new HashSet<>(data.written());
    expected.removeIf(position -> !listed.contains(position) && mayBeGone(data, position));
    RuleChecks.sameMembers(expected, listed, "the chunks");
  }

  private static boolean mayBeGone(MirroredData data, List<Long> position) {
    int[] inside = Arrays.stream(data.cells(position)).filter(offset -> offset >= 0).toArray();
    return data.cut()
        && RuleChecks.pick(data.values(), inside)
            .equals(MirroredData.filled(data.info(), inside.length));
  }

  private void sameChunk(Token self, MirroredData data, List<Long> position) {
    EncodedChunk found = view.readChunk(self, Longs.toArray(position)).orElse(null);
    if (found == null) {
      assertTrue(
          !data.written().contains(position) || mayBeGone(data, position),
          "it was written, but is not found");
      return;
    }
    assertTrue(data.written().contains(position), "it is found, but was never written");
    if (data.encoded().containsKey(position)) {
      assertEquals(data.encoded().get(position), found, "the chunk that was written encoded");
    } else if (data.info().filters().isEmpty()) {
      Elements stored = Elements.wrap(data.info().type(), found.bytes());
      int[] cells = data.cells(position);
      assertEquals(cells.length, stored.count(), "its elements");
      for (int i = 0; i < cells.length; i++) {
        if (cells[i] >= 0) {
          Specimens.sameValues(
              RuleChecks.pick(data.values(), cells[i]), RuleChecks.pick(stored, i));
        }
      }
    }
  }
}
