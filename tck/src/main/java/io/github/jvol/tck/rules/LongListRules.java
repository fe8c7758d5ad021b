package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.HARD_LINKS;
import static io.github.jvol.spi.Capability.PERSISTENCE;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Peer;
import io.github.jvol.tck.harness.PeerMain;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Exhibit;
import io.github.jvol.tck.model.Ladder;
import io.github.jvol.tck.model.Specimens;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Section 18: lists and transactions that are longer than any page or batch. */
public abstract class LongListRules extends Topic {
  private static final int EPOCHS = 1100;

  @Rule(value = "18.1", edits = false)
  void manyLinksAreKept() {
    Exhibit.LINKS.isKept(this);
  }

  @Rule(value = "18.2", edits = false)
  void manyAttributesAreKept() {
    Exhibit.ATTRIBUTES.isKept(this);
  }

  @Rule(value = "18.3", edits = false)
  void manyChunksAreKept() {
    Exhibit.CHUNKS.isKept(this);
  }

  @Rule(value = "18.4", edits = false)
  void manyWritesAreKept() {
    Exhibit.WRITES.isKept(this);
  }

  @Rule(value = "18.5", needs = VARIABLE_LENGTH, edits = false)
  void manyStringsAreKept() {
    Exhibit.HEAP_VALUES.isKept(this);
  }

  @Rule(value = "18.6", edits = false)
  void deepGroupsAreKept() {
    Exhibit.DEPTH.isKept(this);
  }

  @Rule("18.7")
  void manyEpochsAreKept() {
    int newest = EPOCHS * plan().effort();
    Location file = freshUnsynced();
    Jvol.create(file).close();
    Name number = Name.of("number");
    List<Epoch> made = new ArrayList<>();
    try (Store store = Direct.open(file, true)) {
      made.add(store.latest().epoch());
      for (int epoch = 1; epoch <= newest; epoch++) {
        AttributeData data = new AttributeData(Shape.SCALAR, Specimens.ramp(epoch, 1));
        made.add(
            Direct.commit(store, draft -> draft.putAttribute(draft.root(), number, data)).epoch());
        assertEquals(epoch, made.get(epoch).number(), "the number of a commit");
      }
      Duration off = Duration.between(made.get(newest).time(), Instant.now()).abs();
      assertTrue(off.toMinutes() < 15, "the time of a commit is off by " + off);
      assertIterableEquals(made, store.epochs(), "the epochs that the writer lists");
    }
    for (int oldest : List.of(0, newest - 50)) {
      try (Store store = Direct.open(file, true)) {
        store.view(1);
        store.prune(oldest);
        if (oldest > 1) {
          assertThrows(
              StaleException.class, () -> store.view(1), "an epoch that was opened before");
        }
      }
      try (Store store = Direct.open(file, false)) {
        assertIterableEquals(made.subList(oldest, newest + 1), store.epochs(), "the epochs");
        assertEquals(made.get(newest), store.latest().epoch(), "the newest epoch");
        for (int epoch : Ladder.upTo(newest)) {
          if (epoch < oldest) {
            assertThrows(StaleException.class, () -> store.view(epoch), "pruned epoch " + epoch);
          } else {
            StoreView view = store.view(epoch);
            assertEquals(made.get(epoch), view.epoch());
            assertEquals(
                Optional.of(epoch),
                view.attribute(view.root(), number).map(data -> data.values().bytes().getInt(0)),
                "what an epoch holds");
          }
        }
      }
      if (can(PERSISTENCE)) {
        Peer peer = peer();
        assertEquals(PeerMain.describe(file), peer.tell(Peer.Command.DESCRIBE, file));
        peer.tell(Peer.Command.RELEASE, file);
      }
    }
  }

  @Rule(value = "18.8", needs = HARD_LINKS)
  void objectCountsManyHolders() {
    int holders = (1 << 16) + 1; // It is 1 in 8 and in 16 bits.
    Location file = freshUnsynced();
    Jvol.create(file).close();
    Store store = store(file, true);
    StoreView first =
        Direct.commit(
            store,
            draft -> {
              for (int i = 0; i < 300; i++) { // So that its token is not among the first.
                draft.createGroup(draft.root(), Name.of("g" + i));
              }
              Link held = new Link.Hard(draft.createGroup(draft.root(), Name.of("held")));
              Token group = draft.createGroup(draft.root(), Name.of("holders"));
              draft.createGroup(group, Name.of("other"));
              for (int i = 1; i < holders; i++) {
                draft.addLink(group, Name.of("h" + i), held);
              }
            });
    Token held = Direct.child(first, "held");
    assertEquals(holders, first.links(Direct.child(first, "holders")).size(), "the links listed");
    StoreView second =
        Direct.commit(store, draft -> draft.removeLink(draft.root(), Name.of("held")));
    RuleChecks.during(
        "after one link of many was removed",
        () -> assertEquals(ObjectKind.GROUP, second.object(held).kind()));
    StoreView third =
        Direct.commit(store, draft -> draft.removeLink(draft.root(), Name.of("holders")));
    assertThrows(NotFoundException.class, () -> third.object(held), "an object without links");
  }

  @Rule(value = "18.9", needs = RESIZE, edits = false)
  void shrinkingDropsManyChunks() {
    int chunks = 4200;
    Location file =
        fileWith(
            root ->
                root.createDataset("d", DatasetSpec.of(INT32, chunks).chunks(1))
                    .write(RuleChecks.ramp(1, chunks)));
    change(
        file,
        root -> {
          root.dataset("d").resize(1);
          root.dataset("d").resize(chunks);
        },
        root -> RuleChecks.holds(root, "d", Arrays.copyOf(new int[] {1}, chunks)));
  }
}
