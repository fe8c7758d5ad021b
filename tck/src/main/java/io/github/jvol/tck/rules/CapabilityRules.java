package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.CREATION_ORDER;
import static io.github.jvol.spi.Capability.ENCODED_CHUNKS;
import static io.github.jvol.spi.Capability.EXTERNAL_LINKS;
import static io.github.jvol.spi.Capability.FILTERS;
import static io.github.jvol.spi.Capability.HARD_LINKS;
import static io.github.jvol.spi.Capability.NAMED_TYPES;
import static io.github.jvol.spi.Capability.REFERENCES;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.spi.Capability.SOFT_LINKS;
import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.spi.Capability.WRITE;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.STRING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Tracking;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Request;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Pipelines;
import io.github.jvol.type.ReferenceType;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.function.Executable;

/** Section 15: each capability works if it is declared, and is refused if it is not. */
public abstract class CapabilityRules extends Topic {
  @Rule(value = "15.1", writes = false)
  void writing() {
    Location file = fresh();
    if (can(WRITE)) {
      Jvol.create(file, Generations::advance).close();
      Generations.checkHistory(file, 0, 1);
      return;
    }
    if (isCreateOnly()) {
      Jvol.create(file, Generations::advance).close();
      CreateOnlyRules.holds(file, 1);
      return;
    }
    Request.Inner top = file.resolveOutermost();
    for (Executable change :
        List.<Executable>of(
            () -> Jvol.create(file).close(),
            () -> Jvol.edit(file).close(),
            () -> Jvol.delete(file),
            () -> Direct.create(file, false).close(),
            () -> top.connector().delete(top.request()))) {
      refuses(WRITE, change);
    }
  }

  @Rule(value = "15.2", edits = false)
  void hardLinks() {
    bothWays(
        HARD_LINKS,
        root -> root.createHardLink("new", root.get("d")),
        root -> RuleChecks.holds(root, "new", 1, 2));
  }

  @Rule(value = "15.3", edits = false)
  void softLinks() {
    bothWays(
        SOFT_LINKS,
        root -> root.createSoftLink("new", "d"),
        root -> RuleChecks.holds(root, "new", 1, 2));
  }

  @Rule(value = "15.4", edits = false)
  void externalLinks() {
    Link link = new Link.External(Name.of("other.h5"), Name.of("/d"));
    bothWays(
        EXTERNAL_LINKS,
        root -> root.createLink("new", link),
        root -> assertEquals(link, root.link("new")));
  }

  @Rule(value = "15.5", edits = false)
  void namedTypes() {
    bothWays(
        NAMED_TYPES,
        root -> root.createNamedType("new", INT16),
        root -> assertEquals(INT16, root.namedType("new").type()));
  }

  @Rule(value = "15.6", edits = false)
  void variableLength() {
    assumeTrue(
        !can(VARIABLE_LENGTH) || storable().attribute(STRING),
        "the connector's limits leave out attributes of text");
    bothWays(
        VARIABLE_LENGTH,
        root -> root.attributes().put("new", "text"),
        root -> assertEquals("text", root.attributes().get("new").readString()));
  }

  @Rule(value = "15.7", edits = false)
  void references() {
    assumeTrue(
        !can(REFERENCES) || storable().attribute(ReferenceType.OBJECT),
        "the connector's limits leave out attributes of references");
    bothWays(
        REFERENCES,
        root -> root.attributes().put("new", root.reference()),
        root ->
            assertEquals(root.reference(), root.attributes().get("new").readOne(Reference.class)));
  }

  @Rule(value = "15.8", edits = false)
  void creationOrder() {
    Tracking tracking = new Tracking(false, true);
    bothWays(
        CREATION_ORDER,
        root -> root.track(tracking),
        root -> assertEquals(tracking, root.tracking()));
  }

  @Rule(value = "15.9", edits = false)
  void filters() {
    if (can(FILTERS)) {
      Pipelines.assume(this);
    }
    bothWays(
        FILTERS,
        root ->
            root.createDataset(
                    "new", DatasetSpec.of(INT32, 2).filter(FilterSpec.of(1, "deflate", 1)))
                .write(new int[] {3, 4}),
        root -> RuleChecks.holds(root, "new", 3, 4));
  }

  @Rule(value = "15.10", edits = false)
  void resizing() {
    bothWays(RESIZE, root -> root.dataset("d").resize(1), root -> RuleChecks.holds(root, "d", 1));
  }

  @Rule(value = "15.11", edits = false)
  void encodedChunks() {
    bothWays(
        ENCODED_CHUNKS,
        root ->
            root.dataset("d")
                .writeChunk(new long[] {1}, root.dataset("d").readChunk(0).orElseThrow()),
        root -> RuleChecks.holds(root, "d", 1, 1));
  }

  private void bothWays(Capability capability, Consumer<Group> use, Consumer<Group> check) {
    Location file =
        fileWith(
            root ->
                root.createDataset("d", DatasetSpec.of(INT32, 2).chunks(1))
                    .write(new int[] {1, 2}));
    if (can(capability)) {
      change(file, use, check);
    } else {
      Digest before = Digest.of(open(file).root());
      change(
          file,
          root -> refuses(capability, () -> use.accept(root)),
          root -> assertEquals(before, Digest.of(root)));
    }
  }

  static void refuses(Capability capability, Executable use) {
    UnsupportedException refusal =
        assertThrows(UnsupportedException.class, use, "without the capability " + capability);
    assertEquals(capability.refusal().reason(), refusal.reason());
  }
}
