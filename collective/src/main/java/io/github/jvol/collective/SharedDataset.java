package io.github.jvol.collective;

import io.github.jvol.Dataset;
import io.github.jvol.Memory;
import io.github.jvol.error.JvolException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A dataset within a {@link SharedTransaction}, on one rank. Its methods are not collective.
 *
 * <p>Where the writes of one synchronization overlap, the highest rank wins, and within a rank the
 * later write.
 */
public final class SharedDataset {
  private final SharedTransaction transaction;
  private final String path;
  private final int index;
  private final Token token;
  private final @Nullable Dataset onRoot;
  private DatasetInfo info;
  private List<QueuedWrite> queue = new ArrayList<>();

  /** Whether some rank may still hold writes to it. All ranks agree on this. */
  boolean inFlight;

  SharedDataset(
      SharedTransaction transaction,
      String path,
      int index,
      Token token,
      DatasetInfo info,
      @Nullable Dataset onRoot) {
    this.transaction = transaction;
    this.path = path;
    this.index = index;
    this.token = token;
    this.info = info;
    this.onRoot = onRoot;
  }

  /** Returns the path that it was first opened by. */
  public String path() {
    return path;
  }

  /** Returns the elements' type. */
  public Datatype type() {
    return info.type();
  }

  /** Returns the extent, as of the last collective call. */
  public Shape shape() {
    return info.shape();
  }

  /** Returns the shape of a chunk, if the layout is chunked. */
  public Optional<Shape> chunk() {
    return Optional.ofNullable(info.chunk());
  }

  /**
   * Queues a write, after checking that every value fits the type. A box or point beyond the extent
   * makes the dataset grow, within its maximum; a slice is cut to the extent.
   *
   * @param values must stay as they are until the future completes
   * @return completes within the call that ships the values, or fails with the transaction
   */
  public CompletableFuture<Void> write(Selection selection, Memory values) {
    return queue(selection, values, false);
  }

  /** Queues a copy of the values, so that the caller may change them at once. */
  public CompletableFuture<Void> writeCopy(Selection selection, Memory values) {
    return queue(selection, values, true);
  }

  private CompletableFuture<Void> queue(Selection selection, Memory values, boolean copy) {
    try {
      transaction.checkOpen();
      Region region = QueuedWrite.resolve(selection, info.shape());
      ElementSource source = RankSession.API.source(values, info.type(), region.count());
      if (region.count() == 0) {
        return CompletableFuture.completedFuture(null);
      } else if (copy) {
        Elements own = Elements.allocate(info.type(), region.count());
        source.get(0, own, 0, 1, own.count());
        source = own;
      }
      QueuedWrite write = new QueuedWrite(region, source);
      queue.add(write);
      return write;
    } catch (JvolException e) {
      throw e.at(transaction.label(), path);
    }
  }

  int index() {
    return index;
  }

  Token token() {
    return token;
  }

  DatasetInfo info() {
    return info;
  }

  Dataset onRoot() {
    return Objects.requireNonNull(onRoot);
  }

  List<QueuedWrite> queue() {
    return queue;
  }

  void resized(long[] dims) {
    info = info.withShape(info.shape().resized(dims));
  }

  void failed(Throwable cause) {
    takeQueue().forEach(write -> write.completeExceptionally(cause));
  }

  List<QueuedWrite> takeQueue() {
    List<QueuedWrite> taken = queue;
    queue = new ArrayList<>();
    return taken;
  }

  @Override
  public String toString() {
    return transaction.label() + ":" + path;
  }
}
