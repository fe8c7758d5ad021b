package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.HARD_LINKS;
import static io.github.jvol.spi.Capability.NAMED_TYPES;
import static io.github.jvol.spi.Capability.REFERENCES;
import static io.github.jvol.spi.Capability.SOFT_LINKS;
import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.STRING;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Memory;
import io.github.jvol.space.Selection;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Pipelines;
import io.github.jvol.type.ReferenceType;

/** A small tree with something of everything that a connector can store. */
final class Showcase {
  private Showcase() {}

  static void write(Topic topic, Group root) {
    root.attributes().put("scale", 0.5);
    root.createGroup("empty");
    root.createDataset("fields/contiguous", Memory.of(RuleChecks.ramp(1, 120)).shaped(4, 5, 6));
    root.createDataset("fields/compact", DatasetSpec.of(FLOAT64, 7).compact())
        .write(RuleChecks.ramp(-3, 7));
    root.createDataset("fields/scalar", Memory.of(new int[] {42}).shaped());
    root.createDataset("fields/unwritten", DatasetSpec.of(INT16, 9).fill(3));
    DatasetSpec chunked = DatasetSpec.of(INT32, 40, 30).chunks(8, 7).fill(-1);
    Dataset partial =
        root.createDataset(
            "fields/chunked",
            Pipelines.available(topic).contains("deflate") ? chunked.deflate(1) : chunked);
    partial.write(Selection.slice("5:25"), RuleChecks.ramp(0, 600));
    partial.attributes().put("range", new int[] {0, 599});
    if (topic.can(VARIABLE_LENGTH) && topic.storable().dataset(STRING)) {
      root.createDataset("text", new String[] {"one", "", "three"});
    }
    if (topic.can(HARD_LINKS)) {
      root.createHardLink("same", partial);
    }
    if (topic.can(SOFT_LINKS)) {
      root.createSoftLink("soft", "fields/scalar");
    }
    if (topic.can(NAMED_TYPES)) {
      root.createDataset("typed", DatasetSpec.of(root.createNamedType("type", INT16), 2));
    }
    if (topic.can(REFERENCES) && topic.storable().attribute(ReferenceType.OBJECT)) {
      root.attributes().put("favourite", partial.reference());
    }
  }
}
