package io.github.jvol.hardening;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.JavaTypes;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.NamedType;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Link;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Selection;
import io.github.jvol.type.Datatypes;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A small file with a few epochs, which uses most of what a stored format has to keep. */
final class History {
  record Hit(int id, String label) {}

  static final List<Consumer<Group>> COMMITS =
      List.of(
          root -> {
            root.track(new Tracking(true, true));
            root.createDataset(
                    "g/rows",
                    DatasetSpec.of(Datatypes.INT16, 0, 3).unlimited(0).chunks(2, 3).fill(-1))
                .append(new int[] {1, 2, 3});
            root.createDataset(
                    "packed", DatasetSpec.of(Datatypes.FLOAT32, 40).chunks(16).shuffle().deflate(1))
                .write(IntStream.range(0, 40).toArray());
            root.createDataset("flat", new double[] {0.5, 1.5});
            NamedType type = root.createNamedType("hit", JavaTypes.of(Hit.class));
            root.createDataset("hits", DatasetSpec.of(type, 2))
                .write(List.of(new Hit(1, "µ"), new Hit(2, "")));
          },
          root -> {
            root.dataset("g/rows").append(new int[] {4, 5, 6, 7, 8, 9});
            root.attributes().put("to", root.get("flat").reference());
            root.createSoftLink("g/soft", "rows");
            root.createHardLink("again", root.get("g"));
            root.createExternalLink("out", "other.h5", "/x");
            root.createLink("user", new Link.UserDefined(99, new byte[] {1}));
          },
          root -> {
            root.dataset("flat").write(Selection.index(1), new double[] {2.5});
            root.dataset("g/rows").resize(2, 3);
            root.delete("packed");
          },
          root -> {
            root.dataset("g/rows").resize(4, 3);
            root.move("hits", "g/hits");
          });

  static final CommitNote NOTE = CommitNote.of("more rows, in µs").with("batch", "7");

  private History() {}

  /** Makes the commits, and prunes epoch 0, so that the file has free space too. */
  static void write(Location location) {
    try (JvolFile file = Jvol.create(location)) {
      COMMITS.forEach(file::update);
      file.prune(COMMITS.size());
    }
  }

  /** Does the same, with a note, a tag and an age. */
  static void writeWithVersions(Location location) {
    try (JvolFile file = Jvol.create(location.with("retain-for", "30000d"))) {
      for (int i = 0; i < COMMITS.size(); i++) {
        file.update(i == 1 ? NOTE : CommitNote.NONE, COMMITS.get(i));
      }
      file.tag("größer", 3);
      file.prune(COMMITS.size());
    }
  }
}
