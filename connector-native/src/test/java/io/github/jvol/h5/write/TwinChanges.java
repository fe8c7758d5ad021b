package io.github.jvol.h5.write;

import io.github.jvol.Attributes;
import io.github.jvol.Dataset;
import io.github.jvol.Entry;
import io.github.jvol.Group;
import io.github.jvol.Memory;
import io.github.jvol.Node;
import io.github.jvol.Order;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Link;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Filter;
import io.github.jvol.spi.Filters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.stream.IntStream;

/**
 * Changes to whatever a file holds. Each is made through jvol, and noted as Python that makes the
 * same change to a twin of the file, {@code f}.
 */
final class TwinChanges {
  private static final int MOST_OBJECTS = 40;

  private final Group root;
  private final StringBuilder python = new StringBuilder();

  TwinChanges(Group root) {
    this.root = root;
  }

  String python() {
    return python + "pass";
  }

  private void note(String statement, Object... texts) {
    Object[] quoted =
        Arrays.stream(texts).map(text -> Hdf5Library.quote(text) + ".encode()").toArray();
    python.append(String.format(Locale.ROOT, statement, quoted)).append('\n');
  }

  /** Java's text of a name that is not UTF-8 would be other bytes to Python. */
  private static boolean isAscii(String name) {
    return name.chars().allMatch(c -> c < 128);
  }

  private List<Entry> entries() {
    List<Entry> all = new ArrayList<>();
    root.visit(all::add);
    all.removeIf(entry -> !isAscii(entry.path()));
    int step = all.size() / MOST_OBJECTS + 1;
    return IntStream.range(0, all.size()).filter(i -> i % step == 0).mapToObj(all::get).toList();
  }

  /** Adds to, overwrites, resizes and renames in up to 40 objects. */
  void change() {
    dropMark(root, "/", "_nc3_strict");
    List<Node> nodes = new ArrayList<>(List.of(root));
    entries().stream().filter(Entry::isFirstHardLink).forEach(entry -> nodes.add(entry.node()));
    for (Node node : nodes) {
      note("node = h5o.open(f.id, %s)", node.path());
      changeAttributes(node.attributes());
      if (node instanceof Group group) {
        group.createDataset("added group/added dataset", new String[] {"one", ""});
        note("h5py.Group(node)['added group/added dataset'] = ['one', '']");
      } else if (node instanceof Dataset dataset && isWritable(dataset)) {
        changeData(dataset);
      }
    }
  }

  /** Removes an attribute that would make jvol do more for netCDF than the library does. */
  private void dropMark(Node node, String path, String name) {
    if (node.attributes().names().contains(name)) {
      node.attributes().delete(name);
      note("h5a.delete(h5o.open(f.id, %s), %s)", path, name);
    }
  }

  private void changeAttributes(Attributes attributes) {
    List<String> names =
        attributes.names(Order.NAME).stream().filter(TwinChanges::isAscii).toList();
    if (!names.isEmpty()) {
      attributes.rename(names.get(0), "renamed");
      note("h5a.rename(node, %s, b'renamed')", names.get(0));
    }
    for (int i = 1; i < Math.min(3, names.size()); i++) {
      note("h5a.delete(node, %s)", names.get(i));
    }
    if (names.size() > 2) {
      attributes.delete(names.get(2));
    }
    for (String name : names.size() > 1 ? List.of(names.get(1), "added") : List.of("added")) {
      attributes.put(name, new long[] {4, 5});
      note(
          "h5a.create(node, %s, h5t.STD_I64LE, h5s.create_simple((2,))).write(np.array([4, 5]))",
          name);
    }
  }

  private static boolean isWritable(Dataset dataset) {
    Filters filters = Filters.of(() -> ServiceLoader.load(Filter.class));
    Shape shape = dataset.shape();
    return dataset.layout() != Layout.VIRTUAL
        && dataset.layout() != Layout.EXTERNAL
        && shape.rank() > 0
        && shape.isCountable()
        && shape.count() < (64 << 20) / dataset.type().size()
        && dataset.filters().stream()
            .allMatch(step -> filters.find(step.id()).filter(f -> f.canEncode(step)).isPresent());
  }

  private void changeData(Dataset dataset) {
    Shape shape = dataset.shape();
    if (shape.count() > 1) {
      copyElement(dataset, shape.coordinatesOf(shape.count() - 1), shape.coordinatesOf(0));
    }
    if (dataset.layout() == Layout.CHUNKED) {
      long[] dims = shape.dims();
      dims[dims.length - 1] = dims[dims.length - 1] * 2 / 3;
      resize(dataset, dims);
      Arrays.setAll(
          dims,
          d ->
              shape.maxDim(d) == Shape.UNLIMITED
                  ? shape.dim(d) + 2
                  : Math.min(shape.maxDim(d), shape.dim(d) + 2));
      resize(dataset, dims);
      Shape grown = dataset.shape();
      if (grown.count() > 1) {
        copyElement(dataset, grown.coordinatesOf(0), grown.coordinatesOf(grown.count() - 1));
      }
    }
  }

  private void resize(Dataset dataset, long[] dims) {
    dataset.resize(dims);
    note("node.set_extent(tuple(" + Arrays.toString(dims) + "))");
  }

  private void copyElement(Dataset dataset, long[] from, long[] to) {
    dataset.write(Selection.points(to), Memory.of(dataset.readElements(Selection.points(from))));
    note("copy_element(node, " + Arrays.toString(from) + ", " + Arrays.toString(to) + ")");
  }

  /** Deletes a third of the links, and moves another third, children first. */
  void delete() {
    List<Entry> entries = entries();
    for (Entry entry : entries) {
      if (entry.isFirstHardLink() && entry.node() instanceof Dataset dataset) {
        dropMark(dataset, entry.path(), "DIMENSION_LIST");
        if (dataset.attributes().names().contains("REFERENCE_LIST")) {
          dropMark(dataset, entry.path(), "CLASS");
        }
      }
    }
    List<String> paths = new ArrayList<>(entries.stream().map(Entry::path).toList());
    Collections.reverse(paths);
    for (int i = 0; i < paths.size(); i++) {
      if (i % 3 == 0) {
        root.delete(paths.get(i));
        note("f.id.unlink(%s)", paths.get(i));
      } else if (i % 3 == 1 && !(root.link(paths.get(i)) instanceof Link.UserDefined)) {
        root.move(paths.get(i), "moved " + i);
        note("f.id.links.move(%s, f.id, %s)", paths.get(i), "moved " + i);
      }
    }
  }
}
