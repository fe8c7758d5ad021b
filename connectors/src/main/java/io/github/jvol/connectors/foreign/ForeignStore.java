package io.github.jvol.connectors.foreign;

import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A foreign file's one epoch. A new file is an empty {@link Staging} until it is published, and is
 * then read like any other.
 */
final class ForeignStore implements Store {
  private final ForeignConnector connector;
  private final Request request;
  private volatile @Nullable Staging staging;
  private volatile @Nullable ForeignFile file;
  private volatile @Nullable StoreView view;

  private ForeignStore(ForeignConnector connector, Request request) {
    this.connector = connector;
    this.request = request;
  }

  static Store open(ForeignConnector connector, Request request) {
    ForeignStore store = new ForeignStore(connector, request);
    try {
      store.latest();
      return store;
    } catch (RuntimeException | Error e) {
      try (store) {
        throw e;
      }
    }
  }

  static Store create(ForeignConnector connector, Request request, ForeignDraft draft) {
    ForeignStore store = new ForeignStore(connector, request);
    Staging staging = new Staging(request, draft);
    store.staging = staging;
    store.view = staging.empty();
    return store;
  }

  @Override
  public FileId id() {
    return request.id();
  }

  @Override
  public synchronized StoreView latest() {
    StoreView known = view;
    if (known == null) {
      ForeignFile opened =
          file != null ? file : Attempts.onName("open the file", () -> connector.read(request));
      file = opened;
      known = new PathView(opened);
      view = known;
    }
    return known;
  }

  @Override
  public StoreView view(long epoch) {
    StoreView only = latest();
    if (epoch != only.epoch().number()) {
      throw new NotFoundException("there is no epoch " + epoch + "; the format has no history");
    }
    return only;
  }

  @Override
  public List<Epoch> epochs() {
    return List.of(latest().epoch());
  }

  private Staging staging() {
    Staging open = staging;
    if (open == null) {
      throw connector.refusal();
    }
    return open;
  }

  @Override
  public StoreTransaction begin() {
    return staging().begin();
  }

  @Override
  public void prune(long oldestKept) {
    throw connector.refusal();
  }

  @Override
  public long retention() {
    return 0;
  }

  @Override
  public void retain(long epochs) {
    throw connector.refusal();
  }

  @Override
  public synchronized void publish() {
    staging().publish();
    view = null;
  }

  @Override
  @SuppressWarnings("try") // They are only there to be closed.
  public void close() {
    Attempts.run(
        "close the file",
        () -> {
          try (ForeignFile opened = file;
              Staging made = staging) {}
        });
  }
}
