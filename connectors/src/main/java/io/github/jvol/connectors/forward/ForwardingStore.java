package io.github.jvol.connectors.forward;

import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.util.List;
import java.util.Optional;

/**
 * A file that passes every callback to another, and may wrap the views and transactions it gets.
 */
public class ForwardingStore implements Store {
  private final Store inner;

  /** Wraps a file, which it closes when it is closed. */
  public ForwardingStore(Store inner) {
    this.inner = inner;
  }

  /** Wraps each view: an epoch's, a new commit's, and the reading side of a transaction. */
  protected StoreView wrapView(StoreView view) {
    return view;
  }

  /** Wraps each transaction. An override passes {@code this::wrapView} on, as this one does. */
  protected StoreTransaction wrapTransaction(StoreTransaction transaction) {
    return new ForwardingTransaction(transaction, this::wrapView);
  }

  /**
   * Wraps the inner file's {@link Versions}, or hides them, as this does. A restore passes by every
   * wrapped transaction, and notes and tags are stored as they come. If that suits your connector,
   * return {@code Optional.of(new ForwardingVersions(versions, this::wrapView))}.
   */
  protected Optional<Versions> wrapVersions(Versions versions) {
    return Optional.empty();
  }

  @Override
  public Optional<Versions> versions() {
    return inner.versions().flatMap(this::wrapVersions);
  }

  @Override
  public FileId id() {
    return inner.id();
  }

  @Override
  public StoreView latest() {
    return wrapView(inner.latest());
  }

  @Override
  public StoreView view(long epoch) {
    return wrapView(inner.view(epoch));
  }

  @Override
  public List<Epoch> epochs() {
    return inner.epochs();
  }

  @Override
  public StoreTransaction begin() {
    StoreTransaction transaction = inner.begin();
    try {
      return wrapTransaction(transaction);
    } catch (RuntimeException | Error e) {
      try (transaction) {
        throw e;
      }
    }
  }

  @Override
  public void prune(long oldestKept) {
    inner.prune(oldestKept);
  }

  /** Where a {@code retain-for} is hidden, this is 0: pruning by number alone would break it. */
  @Override
  public long retention() {
    long epochs = inner.retention();
    boolean hidden =
        epochs > 0
            && inner
                .versions()
                .filter(facet -> wrapVersions(facet).isEmpty())
                .filter(facet -> !facet.marks().retainFor().isZero())
                .isPresent();
    return hidden ? 0 : epochs;
  }

  @Override
  public void retain(long epochs) {
    inner.retain(epochs);
  }

  @Override
  public void publish() {
    inner.publish();
  }

  @Override
  public void close() {
    inner.close();
  }
}
