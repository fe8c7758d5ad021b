package io.github.jvol.connectors.kv;

import static io.github.jvol.type.Datatypes.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Content that is known from one number, and that differs in chunks, records and nodes. */
final class Versions {
  private static final Name DATA = Name.of("data");
  private static final Shape SHAPE = Shape.of(3000);

  private Versions() {}

  private static Elements values(int version) {
    Elements values = Elements.allocate(INT8, SHAPE.count());
    new Random(version).nextBytes(values.bytes().array());
    return values;
  }

  private static Set<NamedLink> links(int version) {
    return IntStream.range(0, 30)
        .mapToObj(
            i -> new NamedLink(Name.of(version + "." + i), new Link.Soft(Name.of("x".repeat(400)))))
        .collect(Collectors.toSet());
  }

  static void write(StoreTransaction tx, int version) {
    tx.links(tx.root()).forEach(link -> tx.removeLink(tx.root(), link.name()));
    links(version).forEach(link -> tx.addLink(tx.root(), link.name(), link.link()));
    Token data =
        tx.createDataset(tx.root(), DATA, DatasetInfo.chunked(INT8, SHAPE, Shape.of(1500)));
    tx.write(data, Region.all(SHAPE), values(-1));
    tx.write(data, Region.all(SHAPE), values(version));
    tx.putAttribute(
        tx.root(), DATA, new AttributeData(Shape.of(version), Elements.allocate(INT8, version)));
  }

  /** Adds more than the head of a conditional store carries. */
  static void writeMuch(StoreTransaction tx, int version) {
    write(tx, version);
    tx.putAttribute(
        tx.root(),
        Name.of("much"),
        new AttributeData(Shape.of(140_000), Elements.allocate(INT8, 140_000)));
  }

  static void commit(Store store, int version) {
    try (StoreTransaction tx = store.begin()) {
      write(tx, version);
      tx.commit();
    }
  }

  /** Returns the version that a view holds, having checked all of it. An empty file is 0. */
  static int read(StoreView view) {
    Set<NamedLink> links = new HashSet<>(view.links(view.root()));
    if (links.isEmpty()) {
      return 0;
    }
    int version = view.attribute(view.root(), DATA).orElseThrow().values().count();
    Link.Hard data = (Link.Hard) view.link(view.root(), DATA).orElseThrow();
    links.remove(new NamedLink(DATA, data));
    assertEquals(links(version), links);
    Elements values = Elements.allocate(INT8, SHAPE.count());
    view.read(data.target(), Region.all(SHAPE), values);
    assertEquals(values(version), values);
    return version;
  }

  /** Makes a file whose epochs 1, 2 and so on hold these versions. */
  static void create(Connector connector, boolean replace, int... versions) {
    try (Store store = connector.create(Disk.REQUEST, replace)) {
      Arrays.stream(versions).forEach(version -> commit(store, version));
      store.publish();
    }
  }

  /** Returns the version of each kept epoch; none if there is no file. */
  static List<Integer> history(Connector connector) {
    try (Store store = connector.open(Disk.REQUEST, false)) {
      return store.epochs().stream().map(epoch -> read(store.view(epoch.number()))).toList();
    } catch (NotFoundException e) {
      return List.of();
    }
  }
}
