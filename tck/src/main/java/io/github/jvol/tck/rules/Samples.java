package io.github.jvol.tck.rules;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.Dataset;
import io.github.jvol.Entry;
import io.github.jvol.Group;
import io.github.jvol.Location;
import io.github.jvol.Node;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** The files that the rules about reading are tried on, and the walk over their objects. */
final class Samples {
  /** Of a larger dataset, only a corner is tried. */
  private static final int MOST_ELEMENTS = 1 << 16;

  /** An object of a sample, as the API shows it and in the view that it came from. */
  interface Check<T extends Node> {
    void accept(Location file, StoreView view, T node);
  }

  private Samples() {}

  /** Returns the author's files, and one of the kit's own if the connector makes files. */
  static List<Location> of(Topic topic) {
    List<Location> files = new ArrayList<>();
    topic.plan().samples().forEach(sample -> files.add(topic.plan().under(sample.name())));
    if (topic.canCreate()) {
      files.add(topic.fileWith(root -> Showcase.write(topic, root)));
    }
    assertFalse(
        files.isEmpty(), "a read-only connector is checked on sample files, and none was given");
    return files;
  }

  static void eachObject(Topic topic, Check<Node> check) {
    for (Location file : of(topic)) {
      StoreView view = topic.store(file, false).latest();
      Direct.read(
          view,
          root ->
              nodes(root)
                  .forEach(
                      node ->
                          RuleChecks.during(
                              file + ", " + node.path(), () -> check.accept(file, view, node))));
    }
  }

  static List<Node> nodes(Group root) {
    List<Node> nodes = new ArrayList<>(List.of(root));
    root.visit(
        entry ->
            Optional.of(entry)
                .filter(Entry::isFirstHardLink)
                .map(Entry::node)
                .ifPresent(nodes::add));
    return nodes;
  }

  /** Calls a check for each dataset that has elements. */
  static void eachDataset(Topic topic, Check<Dataset> check) {
    AtomicBoolean any = new AtomicBoolean();
    eachObject(
        topic,
        (file, view, node) -> {
          if (node instanceof Dataset dataset && hasElements(dataset)) {
            any.set(true);
            check.accept(file, view, dataset);
          }
        });
    assumeTrue(any.get(), "no sample has a dataset with elements");
  }

  static boolean hasElements(Dataset dataset) {
    return dataset.shape().isCountable() && dataset.shape().count() > 0;
  }

  /** Returns the dimensions of a box that is small enough to hold. */
  static long[] corner(Dataset dataset) {
    long[] dims = dataset.shape().dims();
    for (int d = 0; Shape.of(dims).count() > MOST_ELEMENTS; d = (d + 1) % dims.length) {
      dims[d] -= dims[d] / 2;
    }
    return dims;
  }

  /** Returns the box of those dimensions at the origin. */
  static Selection box(long[] dims) {
    return Selection.box(new long[dims.length], dims);
  }
}
