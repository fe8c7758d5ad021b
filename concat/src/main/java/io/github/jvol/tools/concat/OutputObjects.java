package io.github.jvol.tools.concat;

import io.github.jvol.Attribute;
import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Memory;
import io.github.jvol.Node;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Shape;
import io.github.jvol.tools.concat.OutputPlan.Target;
import io.github.jvol.tools.concat.Schema.Column;
import io.github.jvol.type.ReferenceType;
import java.util.Arrays;
import java.util.List;

/** Makes the output's objects ready for their rows. Only one rank does. */
final class OutputObjects {
  private final OutputPlan plan;
  private final Inputs inputs;
  private final Group root;
  private final Problems warnings;

  OutputObjects(OutputPlan plan, Inputs inputs, Group root, Problems warnings) {
    this.plan = plan;
    this.inputs = inputs;
    this.root = root;
    this.warnings = warnings;
  }

  void create() {
    plan.schema.groups.forEach(root::requireGroup);
    plan.targets.forEach(target -> StorageRules.create(root, target.path(), target.info()));
  }

  /** Grows the datasets of an earlier output, whose root at the start of the run is given. */
  void grow(Group before, Runnable pulse) {
    plan.schema.groups.forEach(root::requireGroup);
    for (Target target : plan.targets) {
      Dataset old = before.dataset(target.path());
      DatasetInfo info = target.info();
      if (old.type().equals(info.type())
          && Arrays.equals(old.shape().maxDims(), info.shape().maxDims())) {
        root.dataset(target.path()).resize(info.shape().dims());
      } else {
        root.delete(target.path());
        rewrite(old, StorageRules.create(root, target.path(), info), pulse);
      }
    }
    for (int file = 0; file < inputs.size() && !plan.counted.isEmpty(); file++) {
      continueCounts(file);
      pulse.run();
    }
  }

  private void rewrite(Dataset old, Dataset fresh, Runnable pulse) {
    copyAttributes(old, fresh);
    Shape shape = fresh.shape();
    long width = Rows.width(shape);
    long step = Math.max(1, (16 << 20) / Math.max(1, width * fresh.type().size()));
    for (Rows rows : Rows.all(old.shape()).split(step)) {
      Elements values = Elements.allocate(fresh.type(), rows.count() * width);
      WidenedReader.read(old, rows.in(old.shape()), values);
      fresh.write(rows.in(shape), Memory.of(values));
      pulse.run();
    }
  }

  private void continueCounts(int file) {
    inputs.use(
        file,
        input -> {
          for (Column column : plan.counted) {
            AddKey.appendCounts(
                input.events(plan.schema),
                List.of(input.root().dataset(column.path())),
                plan.firstEvent(file),
                root.dataset(column.path() + Schema.COUNT_SUFFIX));
          }
        });
  }

  /** Gives every object those attributes of the first input that it does not have yet. */
  void keepAttributes() {
    inputs.use(
        0,
        input ->
            Listing.of(input.root())
                .nodes()
                .forEach((path, node) -> copyAttributes(node, root.get(path))));
  }

  private void copyAttributes(Node from, Node to) {
    for (String name : from.attributes().names()) {
      Attribute attribute = from.attributes().get(name);
      if (attribute.type().contains(ReferenceType.class::isInstance)) {
        warnings.add(
            from.path() + "@" + name,
            0,
            from + ": the attribute '" + name + "' holds references, and is left out");
      } else if (!to.attributes().contains(name)) {
        to.attributes()
            .put(name, attribute.type(), attribute.shape(), Memory.of(attribute.readElements()));
      }
    }
  }
}
