package io.github.jvol.connectors.kv;

import io.github.jvol.connectors.objects.EpochSearch;
import io.github.jvol.connectors.objects.ObjectModel;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Marks;
import io.github.jvol.model.SpaceUse;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A file's marks, which lie in its head, and its notes, which lie in the epochs' records. */
@SuppressWarnings("try") // Locks are held, not used.
record KeyValueVersions(KeyValueFile file, HistoryKeys history, ObjectModel objects)
    implements Versions {
  @Override
  public CommitNote note(long epoch) {
    HistoryKeys.checkReadable(file.head(), epoch);
    return history.commit(epoch).note();
  }

  @Override
  public Marks marks() {
    return file.head().marks();
  }

  @Override
  public Optional<Epoch> epochAt(Instant time) {
    return file.following(
        head ->
            EpochSearch.at(
                time,
                head.oldest(),
                head.newest(),
                number -> new Epoch(history.id, number, history.commit(number).time())));
  }

  private void mark(Function<HeadRecord, Marks> change) {
    try (CheckedStore.Lock lock = file.lockWriter()) {
      HeadRecord head = file.recover();
      history.advance(head.marked(change.apply(head)));
    }
  }

  @Override
  public void tag(String name, long epoch) {
    mark(
        head -> {
          HistoryKeys.checkReadable(head, epoch);
          return head.marks().withTag(name, epoch);
        });
  }

  @Override
  public void untag(String name) {
    mark(head -> head.marks().withoutTag(name));
  }

  @Override
  public void retainFor(Duration age) {
    mark(head -> head.marks().retainingFor(age));
  }

  /**
   * What differs is stored again, since a blob is deleted once the first epoch without it is
   * oldest.
   */
  @Override
  public StoreView restore(long epoch, CommitNote note) {
    try (CheckedStore.Lock lock = file.lockWriter()) {
      HeadRecord head = file.recover();
      HistoryKeys.checkReadable(head, epoch);
      try (EpochDraft draft = EpochDraft.after(history, head, () -> {})) {
        draft.restore(tree(epoch), tree(head.newest()));
        draft.describe(note);
        return objects.view(draft.commit());
      }
    }
  }

  private Tree tree(long epoch) {
    return new Tree(history, epoch, history.commit(epoch));
  }

  /** Counts the bytes of values. Nothing is free, since what is not needed is deleted. */
  @Override
  public Optional<SpaceUse> space() {
    return Optional.of(file.following(this::measure));
  }

  private SpaceUse measure(HeadRecord head) {
    Commit last = history.commit(head.newest());
    long live = last.encode().length + tree(head.newest()).storedBytes(last.root());
    long past = 0;
    for (long epoch = head.oldest(); epoch <= head.newest(); epoch++) {
      Commit commit = history.commit(epoch);
      past += epoch < head.newest() ? commit.encode().length : 0;
      if (epoch > head.oldest()) {
        past += bytesOf(commit.freed()) + bytesOf(commit.freedPages());
        for (Blob page : commit.freedPages()) {
          past += bytesOf(Blob.readList(ByteBuffer.wrap(history.read(page, epoch - 1))));
        }
      }
    }
    return new SpaceUse(live + past, past, 0);
  }

  private static long bytesOf(List<Blob> blobs) {
    return blobs.stream().mapToLong(Blob::length).sum();
  }
}
