package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.PERSISTENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Section 11: what failures look like, and what they leave behind. */
public abstract class ErrorRules extends Topic {
  @Rule(value = "11.1", edits = false)
  void failureNamesItsPlace() {
    Location missing = fresh();
    JvolException noFile =
        RuleChecks.refused(JvolException.class, "opening a missing file", () -> Jvol.open(missing));
    assertFalse(noFile.reason().isBlank(), "the failure gives no cause");
    assertTrue(
        noFile.location().orElse("").endsWith(missing.resolveOutermost().request().displayName()),
        noFile.getMessage());
    Location file = fileWith(root -> root.createGroup("g"));
    Group group = open(file).root().group("g");
    JvolException noAttribute =
        assertThrows(NotFoundException.class, () -> group.attributes().get("a"));
    assertTrue(
        noAttribute.location().orElse("").endsWith(file.resolveOutermost().request().displayName()),
        noAttribute.getMessage());
    assertEquals(Optional.of("/g"), noAttribute.path());
  }

  @Rule(value = "11.2", edits = false)
  void refusedChangeLeavesTheTransactionAsItWas() {
    change(
        generations(1),
        root -> {
          Generations.advance(root);
          Dataset data = root.dataset("contiguous");
          assertThrows(
              AlreadyExistsException.class, () -> root.createGroup("chunked"), "a taken name");
          assertThrows(
              AlreadyExistsException.class,
              () -> root.move("g2", "chunked"),
              "moving to a taken name");
          assertThrows(NotFoundException.class, () -> root.delete("g1"), "deleting twice");
          assertThrows(
              NotFoundException.class,
              () -> root.attributes().delete("missing"),
              "a missing attribute");
          assertThrows(InvalidException.class, () -> root.dataset("g2"), "a group as a dataset");
          assertThrows(
              InvalidException.class,
              () -> data.write(Selection.points(new long[] {1500}), new int[1]),
              "a point outside");
          assertThrows(InvalidException.class, () -> data.write(new int[3]), "too few values");
          assertThrows(
              InvalidException.class,
              () -> data.write(Selection.slice(":2"), new long[] {1, 1L << 40}),
              "a value too large");
          assertThrows(InvalidException.class, () -> data.resize(1501), "growing past the maximum");
        },
        root -> Generations.check(root, 2));
  }

  @Rule("11.3")
  void sourceFailureReachesTheCaller() {
    Location file = generations(1);
    Store store = store(file, true);
    for (String name : List.of("chunked", "contiguous")) {
      RuntimeException failure = new InvalidException("the source gives up");
      try (StoreTransaction draft = store.begin()) {
        Token dataset = Direct.child(draft, name);
        ElementSource source =
            (index, into, first, step, count) -> {
              if (index + count > 1000) {
                throw failure;
              }
            };
        assertSame(
            failure,
            assertThrows(
                RuntimeException.class,
                () -> draft.write(dataset, Region.all(draft.dataset(dataset).shape()), source),
                name));
      }
    }
    Generations.commit(edit(file), 1);
    Generations.checkHistory(file, 0, 2);
  }

  @Rule("11.4")
  void readingChangesNothing() {
    Location file = generations(1);
    try (JvolFile reader = Jvol.open(file)) {
      RuleChecks.refused(
          DeniedException.class, "a transaction on a read-only handle", reader::begin);
      assertThrows(
          DeniedException.class, () -> reader.prune(1), "pruning through a read-only handle");
      assertThrows(
          DeniedException.class, () -> reader.root().createGroup("g"), "changing an epoch");
    }
    Jvol.edit(file).close();
    Generations.checkHistory(file, 0, 1);
  }

  @Rule(value = "11.5", needs = PERSISTENCE, edits = false)
  void foreignFileIsCorruptAndLeftAlone() throws IOException {
    assumeTrue(
        new File(HashingRules.hashedName(generations(0))).exists(),
        "the connector's names are not paths");
    Location file = plan().under(freshStem() + ".h5");
    Path path = Path.of(HashingRules.hashedName(file));
    String text = "This is somebody's text, in no connector's format.\n".repeat(100);
    Files.writeString(path, text);
    try {
      RuleChecks.refused(CorruptException.class, "opening a text file", () -> Jvol.open(file));
      if (!isCreateOnly()) {
        RuleChecks.refused(CorruptException.class, "editing a text file", () -> Jvol.edit(file));
      }
      RuleChecks.refused(JvolException.class, "creating over a text file", () -> Jvol.create(file));
      assertEquals(text, Files.readString(path), "the text file");
    } finally {
      Files.deleteIfExists(path);
    }
  }
}
