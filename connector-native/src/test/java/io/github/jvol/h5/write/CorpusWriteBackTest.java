package io.github.jvol.h5.write;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Attribute;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.Node;
import io.github.jvol.Transaction;
import io.github.jvol.Values;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.MissingFilterException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.testing.Samples;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What is read as Java's objects from any dataset or attribute of the corpus can be written back.
 */
@Tag("interop")
class CorpusWriteBackTest {
  /** So much of the start of each dataset is tried. */
  private static final long BYTES = 32 << 10;

  private final List<String> faults = new ArrayList<>();
  private final Map<String, Integer> counts = new TreeMap<>();

  @Test
  void whatWasReadCanBeWrittenBack(@TempDir Path folder) throws IOException {
    for (String name : Samples.corpus()) {
      Path original = Samples.reference().resolve("corpus/" + name);
      Path copy = folder.resolve("copy.h5");
      Files.deleteIfExists(copy);
      Files.write(copy, Files.readAllBytes(original));
      try (JvolFile source = Jvol.open(original);
          JvolFile file = Jvol.edit(TestFiles.at(copy));
          Transaction transaction = file.begin()) {
        List<Node> nodes = new ArrayList<>(List.of(source.root()));
        source
            .root()
            .visit(
                entry -> {
                  if (entry.isFirstHardLink()) {
                    nodes.add(entry.node());
                  }
                });
        nodes.forEach(node -> check(name, node, transaction.root().get(node.path())));
        transaction.abort();
      } catch (JvolException e) {
        faults.add(name + ": " + e);
      }
    }
    System.out.println("written back: " + counts);
    assertEquals("", String.join("\n", faults));
    assertTrue(counts.containsKey("datasets") && counts.containsKey("attributes"));
  }

  private void check(String file, Node from, Node to) {
    for (Attribute attribute : from.attributes().stream().toList()) {
      compare(
          file + ":" + from.path() + "@" + attribute.name(),
          "attributes",
          attribute,
          Selection.all(),
          objects -> {
            to.attributes()
                .put(attribute.name(), attribute.type(), attribute.shape(), Memory.of(objects));
            return to.attributes().get(attribute.name()).read(Object.class);
          });
    }
    if (from instanceof Dataset dataset && dataset.type().size() > 1 << 20) {
      // One element of millions of numbers is too slow as objects.
      double[] numbers = dataset.readDoubles();
      ((Dataset) to).write(numbers);
      assertTrue(Arrays.equals(numbers, ((Dataset) to).readDoubles()), file);
      counts.merge("datasets", 1, Integer::sum);
    } else if (from instanceof Dataset dataset) {
      Selection start = corner(dataset);
      compare(
          file + ":" + from.path(),
          "datasets",
          dataset,
          start,
          objects -> write((Dataset) to, start, objects));
    }
  }

  /**
   * Data that jvol only reads, or that a write would allocate at great length, goes into a twin.
   */
  private List<Object> write(Dataset dataset, Selection selection, List<Object> objects) {
    try {
      if (dataset.chunk().orElse(dataset.shape()).count() < (4 << 20) / dataset.type().size()) {
        dataset.write(selection, objects);
        return dataset.read(Object.class, selection);
      }
    } catch (UnsupportedException e) {
      assertTrue(e.getMessage().contains("can only be read"), e::getMessage);
    }
    int twins = counts.merge("of them in a twin", 1, Integer::sum);
    Dataset twin =
        dataset
            .root()
            .createDataset("twin" + twins, DatasetSpec.of(dataset.type(), objects.size()));
    twin.write(objects);
    return twin.read(Object.class);
  }

  private void compare(
      String label,
      String kind,
      Values from,
      Selection selection,
      UnaryOperator<List<Object>> write) {
    List<Object> objects;
    try {
      objects = from.read(Object.class, selection);
    } catch (MissingFilterException | NotFoundException e) {
      counts.merge("without their filter or external file", 1, Integer::sum);
      return;
    }
    if (!plain(objects).equals(plain(write.apply(objects)))) {
      faults.add(label + ": other values are read back");
    }
    counts.merge(kind, 1, Integer::sum);
  }

  private static Selection corner(Dataset dataset) {
    long[] dims = dataset.shape().dims();
    long left = BYTES / dataset.type().size();
    for (int d = dims.length - 1; d >= 0; d--) {
      dims[d] = Math.min(dims[d], Math.max(1, left));
      left /= Math.max(1, dims[d]);
    }
    return dims.length == 0 ? Selection.all() : Selection.box(new long[dims.length], dims);
  }

  /** Returns a value that equals another by its content. */
  private static Object plain(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(CorpusWriteBackTest::plain).toList();
    }
    if (value instanceof Map<?, ?> map) {
      return plain(new ArrayList<>(map.values()));
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : value;
  }
}
