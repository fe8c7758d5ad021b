package io.github.jvol.h5.write;

import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.journal.LockedDraft;
import io.github.jvol.h5.storage.FileStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** What the writer's tests do to whole files. */
final class TestFiles {
  private TestFiles() {}

  /** Returns a file's location without syncs, which these tests do not judge. */
  static Location at(Path file) {
    return Location.of("native", file.toString()).with("sync", "false");
  }

  /**
   * Drops the history, and overwrites every byte that is then free. A structure that was freed by
   * mistake is destroyed here, instead of by some later commit.
   */
  static void spoilFreeSpace(Path file) {
    try (Journal journal = Journal.open(FileStorage.open(file, true), true, false)) {
      journal.prune(journal.latest().epoch().number());
      try (LockedDraft draft = journal.begin()) {
        long end = draft.size();
        for (int size = 1 << 16; size > 0; ) {
          long position = draft.allocate(size);
          if (position >= end) {
            draft.free(position, size);
            size /= 2;
          } else {
            byte[] junk = new byte[size];
            Arrays.fill(junk, (byte) 0xA5);
            draft.write(position, ByteBuffer.wrap(junk));
          }
        }
        draft.commit();
      }
    }
  }

  /** Commits some changes, and then spoils the free space. */
  static void edit(Path path, Consumer<Group> changes) {
    try (JvolFile file = Jvol.edit(at(path))) {
      file.update(changes);
    }
    spoilFreeSpace(path);
  }
}
