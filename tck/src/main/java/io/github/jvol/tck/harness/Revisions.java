package io.github.jvol.tck.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.JvolFile;
import io.github.jvol.Snapshot;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import java.util.List;
import java.util.Map;

/** A history of commits, restores and tags, in which each epoch's note says what it holds. */
public final class Revisions {
  private static final String KEY = "generation";

  private Revisions() {}

  /**
   * Moves a tag to the newest epoch, and then commits a generation or restores the last but one.
   */
  public static long step(JvolFile file) {
    long newest = file.epoch().number();
    List<String> older = List.copyOf(file.tags().keySet());
    file.tag("at-" + newest, newest);
    older.stream().filter(tag -> !tag.equals("at-" + newest)).forEach(file::untag);
    if (newest % 3 == 2) {
      return file.restore(newest - 1, file.note(newest - 1));
    }
    long next = generation(file.note(newest)) + 1;
    return file.update(CommitNote.of("on").with(KEY, Long.toString(next)), Generations::advance);
  }

  private static long generation(CommitNote note) {
    return Long.parseLong(note.properties().getOrDefault(KEY, "0"));
  }

  /** Checks that the notes, the marks and the content agree, whenever the steps were cut off. */
  public static void check(JvolFile file) {
    long newest = file.epoch().number();
    for (Epoch epoch : file.epochs()) {
      try (Snapshot snapshot = file.at(epoch)) {
        Generations.check(snapshot.root(), generation(file.note(epoch.number())));
      }
    }
    assertEquals(file.note(newest).properties(), file.properties(), "the standing properties");
    Map<String, Long> tags = file.tags();
    assertTrue(
        tags.containsValue(newest) || tags.containsValue(newest - 1),
        "the tags at epoch " + newest + " are " + tags);
    tags.forEach(
        (name, epoch) -> {
          assertEquals("at-" + epoch, name, "a tag's name");
          file.at(name).close();
        });
  }
}
