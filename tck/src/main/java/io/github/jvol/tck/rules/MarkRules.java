package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.PERSISTENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Marks;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.Versions;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Peer;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;

/** Rules 27.15 and 27.16: notes and marks that change where a cache would not notice. */
public abstract class MarkRules extends Topic {
  private static final Duration AGE = Duration.ofDays(3);

  @Rule("27.15")
  void newFileHasNoneOfTheOldOnesNotesOrMarks() {
    Location file = generations(0);
    for (int life = 0; life < 3; life++) {
      CommitNote note = CommitNote.of("life " + life).with("key " + life, "value");
      try (Store store = Direct.open(file, true)) {
        Versions versions = VersionRules.facet(store);
        assertEquals(Marks.NONE, versions.marks(), "a new file's marks");
        for (int epoch = 1; epoch <= 3; epoch++) {
          CommitNote given = epoch == life + 1 ? note : CommitNote.NONE;
          Direct.commit(store, draft -> draft.describe(given));
          assertEquals(given, versions.note(epoch), "a new file's note");
        }
        versions.tag("tag", life);
        versions.retainFor(AGE);
        assertEquals(note.properties(), versions.marks().properties(), "a new file's properties");
      }
      if (life == 1) {
        Jvol.delete(file);
      }
      Jvol.replace(file).close();
    }
  }

  @Rule(value = "27.16", needs = PERSISTENCE)
  void marksCrossProcessesWithoutAnEpoch() {
    Location file = generations(3);
    Store store = store(file, true);
    Versions versions = VersionRules.facet(store);
    Peer peer = peer();
    for (int epoch = 1; epoch <= 2; epoch++) {
      versions.tag("here", epoch);
      assertEquals(Map.of("here", (long) epoch), versions.marks().tags(), "the tags");
      assertEquals("{here=" + epoch + "}", peer.inspect(Renamer.class, file), "its tags");
      assertEquals(Map.of("there", (long) epoch), versions.marks().tags(), "the renamed tag");
      assertEquals(AGE, versions.marks().retainFor(), "the age that a second process has set");
      store.prune(3);
      Generations.checkHistory(file, epoch, 3);
      versions.untag("there");
    }
    peer.tell(Peer.Command.RELEASE, file);
  }

  /** Renames a tag and sets an age in another process, and gives the tags that it found. */
  public static final class Renamer implements Function<Location, String> {
    public Renamer() {}

    @Override
    public String apply(Location file) {
      try (Store store = Direct.open(file, true)) {
        Versions versions = store.versions().orElseThrow();
        Marks found = versions.marks();
        versions.untag("here");
        versions.tag("there", found.epochOf("here"));
        versions.retainFor(AGE);
        return found.tags().toString();
      }
    }
  }
}
