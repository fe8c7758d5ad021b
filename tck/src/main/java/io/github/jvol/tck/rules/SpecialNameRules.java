package io.github.jvol.tck.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Marks;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.Versions;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Exhibit;
import io.github.jvol.tck.model.SpecialNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Section 22: names that a store treats specially. */
public abstract class SpecialNameRules extends Topic {
  /** Ends of file names that differ little, or start one another. The first has to be accepted. */
  private static final List<String> ENDINGS =
      List.of(
          "a.h5",
          "A.h5",
          "a.H5",
          "a",
          "a.",
          "a.h5.",
          "a.h5 ",
          "a.hdf5",
          "a.h5.tmp",
          "a.h5.lock",
          "a.h5.1",
          "a.h50",
          "a_h5",
          "a-h5",
          "ah5",
          "a h5",
          "a  h5",
          "a+h5",
          "a%20h5",
          "a%h5",
          "a%2Eh5",
          "a,h5",
          "a;h5",
          "a=h5",
          "a&h5",
          "a'h5",
          "a~h5",
          "a@h5",
          "a(h5)",
          "a[h5]",
          "a#1",
          "a#2",
          "a*",
          "1",
          "01",
          "Aa",
          "BB",
          "\u00e9",
          "\u00c9",
          "e\u0301",
          "e",
          "\u6570",
          "\u636e",
          "n".repeat(130) + "1",
          "n".repeat(130) + "2",
          "n".repeat(256) + "1",
          "n".repeat(256) + "2",
          "n".repeat(1100) + "1",
          "n".repeat(1100) + "2");

  /** The most that a file system takes for a name. */
  private static final int LONGEST_SURE = 255;

  @Rule(value = "22.1", edits = false)
  void specialNamesAreKept() {
    Exhibit.ENTRY_NAMES.isKept(this);
  }

  @Rule(value = "22.2", edits = false)
  void specialTargetsAndNamesInTypesAreKept() {
    Exhibit.INNER_NAMES.isKept(this);
  }

  @Rule(value = "22.3", edits = false)
  void similarFileNamesAreTwoFilesOrRefused() {
    String stem = freshStem();
    Map<Location, Integer> files = new LinkedHashMap<>();
    for (String ending : ENDINGS) {
      Location file = named(stem + ending);
      int number = files.size();
      try {
        Jvol.create(file, root -> root.attributes().put("number", number)).close();
        files.put(file, number);
      } catch (AlreadyExistsException | InvalidException | UnsupportedException refusal) {
        if (files.isEmpty()
            || (ending.length() > LONGEST_SURE && refusal instanceof AlreadyExistsException)) {
          throw refusal;
        }
      } catch (JvolException refusal) {
        if (ending.length() <= LONGEST_SURE) {
          throw refusal;
        }
      }
    }
    holdTheirNumbers(files, "once all are made");
    // The shortest first, since a careless delete takes all that start with the name.
    List<Location> byLength = new ArrayList<>(files.keySet());
    byLength.sort(Comparator.comparingInt(file -> file.name().length()));
    for (Location file : byLength) {
      holdTheirNumbers(
          Map.of(file, Objects.requireNonNull(files.get(file))), "after others were deleted");
      Jvol.delete(file);
      RuleChecks.refused(
          NotFoundException.class, "opening the deleted " + file, () -> Jvol.open(file));
    }
  }

  private static void holdTheirNumbers(Map<Location, Integer> files, String when) {
    files.forEach(
        (file, number) ->
            RuleChecks.during(
                file + " " + when,
                () -> {
                  try (JvolFile reader = Jvol.open(file)) {
                    assertEquals(
                        number, reader.root().attributes().get("number").readInt(), "its number");
                  }
                }));
  }

  @Rule("22.4")
  void specialTextsAreKeptInNotesAndTags() {
    Location file = generations(0);
    Store store = store(file, true);
    Versions versions = VersionRules.facet(store);
    List<CommitNote> notes = new ArrayList<>(List.of(CommitNote.NONE));
    Marks marks = Marks.NONE;
    for (String word : SpecialNames.words()) {
      CommitNote note = CommitNote.of(word).with(word, word);
      long epoch = Direct.commit(store, draft -> draft.describe(note)).epoch().number();
      notes.add(note);
      marks = marks.after(note);
      if (isTag(word)) {
        versions.tag(word, epoch);
        marks = marks.withTag(word, epoch);
      }
    }
    Versions reopened = VersionRules.facet(store(file, false));
    for (int epoch = 0; epoch < notes.size(); epoch++) {
      assertEquals(notes.get(epoch), reopened.note(epoch), "a note");
    }
    assertEquals(marks, reopened.marks(), "the marks");
    for (Map.Entry<String, Long> tag : marks.tags().entrySet()) {
      versions.untag(tag.getKey());
      assertEquals(marks.withoutTag(tag.getKey()), reopened.marks(), "without the tag " + tag);
      versions.tag(tag.getKey(), tag.getValue());
    }
  }

  private static boolean isTag(String name) {
    try {
      Marks.checkTag(name);
      return true;
    } catch (InvalidException refused) {
      return false;
    }
  }
}
