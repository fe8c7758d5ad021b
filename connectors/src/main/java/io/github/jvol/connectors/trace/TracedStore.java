package io.github.jvol.connectors.trace;

import io.github.jvol.connectors.forward.ForwardingStore;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.util.List;
import java.util.Optional;

/** A file whose callbacks are logged. It owns the log. */
final class TracedStore extends ForwardingStore {
  private final TraceLog log;

  TracedStore(Store inner, TraceLog log) {
    super(inner);
    this.log = log;
  }

  @Override
  protected StoreView wrapView(StoreView view) {
    return new TracedView(view, log);
  }

  @Override
  protected StoreTransaction wrapTransaction(StoreTransaction transaction) {
    return new TracedTransaction(transaction, this::wrapView, log);
  }

  @Override
  protected Optional<Versions> wrapVersions(Versions versions) {
    return Optional.of(new TracedVersions(versions, this::wrapView, log));
  }

  @Override
  public FileId id() {
    return log.event("id").call(() -> super.id());
  }

  @Override
  public StoreView latest() {
    return log.event("latest").call(() -> super.latest());
  }

  @Override
  public StoreView view(long epoch) {
    return log.event("view").call(() -> super.view(epoch));
  }

  @Override
  public List<Epoch> epochs() {
    return log.event("epochs").call(() -> super.epochs());
  }

  @Override
  public StoreTransaction begin() {
    return log.event("begin").call(() -> super.begin());
  }

  @Override
  public void prune(long oldestKept) {
    log.event("prune").run(() -> super.prune(oldestKept));
  }

  @Override
  public long retention() {
    return log.event("retention").call(() -> super.retention());
  }

  @Override
  public void retain(long epochs) {
    log.event("retain").run(() -> super.retain(epochs));
  }

  @Override
  public void publish() {
    log.event("publish").run(() -> super.publish());
  }

  @Override
  public void close() {
    try (log) {
      log.event("close").run(() -> super.close());
    }
  }
}
