package io.github.jvol.h5.journal;

import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Marks;
import java.util.List;

/** The labels of the next anchor, and with them its version: the first, until it will not do. */
final class LabelEdit {
  private final JournalUpdate change;
  private Labels labels;
  private boolean changed;
  private boolean upgrades;

  LabelEdit(JournalUpdate change, Labels found, boolean upgrades) {
    this.change = change;
    this.labels = found;
    this.upgrades = upgrades;
  }

  Labels get() {
    return labels;
  }

  void set(Labels next) {
    labels = next;
    changed = true;
  }

  void upgrade() {
    upgrades = true;
  }

  void retain(long epochs) {
    set(new Labels(epochs, labels.marks(), labels.note()));
  }

  void mark(Marks marks) {
    change.release(List.of(labels.marks()));
    BlockPointer block =
        marks.equals(Marks.NONE)
            ? BlockPointer.NONE
            : change.store(marks.write(new ByteWriter()).toBuffer());
    set(new Labels(labels.retention(), block, labels.note()));
  }

  /** Sets the note of a new epoch. The last one's has passed to its record. */
  void describe(CommitNote note) {
    if (!note.isEmpty() || !labels.note().isNone()) {
      BlockPointer block =
          note.isEmpty()
              ? BlockPointer.NONE
              : change.store(note.write(new ByteWriter()).toBuffer());
      set(new Labels(labels.retention(), labels.marks(), block));
    }
  }

  /** Writes the labels, as the last of an update's blocks. */
  Anchor.Terms store() {
    Anchor base = change.base();
    if (!base.isCurrentVersion() && !upgrades && labels.fitsFirstVersion()) {
      return Anchor.Terms.first(labels.retention());
    } else if (base.isCurrentVersion() && !changed) {
      return base.terms();
    }
    change.release(List.of(base.terms().labels()));
    return Anchor.Terms.current(
        labels.isEmpty() ? BlockPointer.NONE : change.store(labels.encode()));
  }

  /** Frees, as the first epoch is made, the labels that were replaced at epoch 0. */
  void releaseReplaced() {
    Anchor base = change.base();
    Extents tail = new Extents();
    tail.add(base.position() + Anchor.BYTES, base.end() - base.position() - Anchor.BYTES);
    for (BlockPointer block : List.of(base.terms().labels(), labels.marks())) {
      tail.remove(block.position(), block.length());
    }
    tail.forEach((start, length, source) -> change.release(start, length));
  }
}
