package io.github.jvol.collective;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The changes of all ranks that become one epoch. Every method is collective: all ranks call it, in
 * the same order and with the same arguments. After any failure, nothing more can be done with it.
 */
public final class SharedTransaction {
  private final RankSession session;
  private final List<SharedDataset> open = new ArrayList<>();
  private final Map<Token, SharedDataset> byToken = new HashMap<>();
  private boolean ended;
  private @Nullable Throwable failure;

  private SharedTransaction(RankSession session) {
    this.session = session;
  }

  /** Runs the changes on this rank, and returns once all ranks' writes are in storage. */
  static void run(RankSession session, Consumer<SharedTransaction> changes) {
    SharedTransaction transaction = new SharedTransaction(session);
    try {
      session.ranks.together(
          () -> {
            session.begin();
            changes.accept(transaction);
            // What waits on a write's future may queue the next write.
            boolean shipped;
            do {
              shipped = transaction.ship("commit", transaction.open);
            } while (shipped);
            session.outlet.finish();
            session.ranks.barrier();
            return true;
          },
          transaction::stop);
    } catch (RuntimeException | Error e) {
      transaction.open.forEach(dataset -> dataset.failed(e));
      throw e;
    } finally {
      transaction.ended = true;
    }
  }

  private void stop() {
    ended = true;
    session.outlet.stop();
  }

  /** Changes the file's settings, as {@link SharedFile#configure} does. */
  public void configure(String settings) {
    step(() -> session.file.reconfigure(settings));
  }

  /** Creates a dataset, and the groups above it. */
  public SharedDataset createDataset(String path, DatasetSpec spec) {
    return step(
        () -> {
          String described = RankSession.API.describe(spec, session.file.location());
          String call = "createDataset(" + path + ", " + described + ")";
          return open(call, List.of(path), name -> session.root().createDataset(name, spec)).get(0);
        });
  }

  /** Opens a dataset. */
  public SharedDataset dataset(String path) {
    return datasets(List.of(path)).get(0);
  }

  /** Opens many datasets with one exchange. */
  public List<SharedDataset> datasets(List<String> paths) {
    return step(() -> open("dataset" + paths, paths, name -> session.root().dataset(name)));
  }

  private List<SharedDataset> open(
      String call, List<String> paths, Function<String, Dataset> opener) {
    Deque<Dataset> found = new ArrayDeque<>();
    byte[] answer =
        session.file.ask(
            call,
            () -> {
              ByteWriter out = new ByteWriter();
              for (String path : paths) {
                Dataset dataset = opener.apply(path);
                found.add(dataset);
                out.number(dataset.token().value());
                out.bytes(RankSession.API.writableInfo(dataset).toBytes());
              }
              return out.toBytes();
            });
    ByteReader in = new ByteReader(answer);
    List<SharedDataset> datasets = new ArrayList<>();
    for (String path : paths) {
      Token token = new Token(in.number());
      DatasetInfo info = DatasetInfo.fromBytes(in.bytes());
      SharedDataset made = new SharedDataset(this, path, open.size(), token, info, found.poll());
      if (byToken.putIfAbsent(token, made) == null) {
        open.add(made);
      }
      datasets.add(byToken.get(token));
    }
    return datasets;
  }

  /**
   * Lets rank 0 use the whole API on the transaction's root group: attributes, groups, links,
   * resizing, reading. It sees every write that any rank has queued so far. On the other ranks the
   * action is not run.
   */
  public void onRoot(Consumer<Group> action) {
    ship("onRoot", open);
    step(
        () -> {
          session.outlet.drain();
          open.forEach(dataset -> dataset.inFlight = false);
          byte[] answer =
              session.file.ask(
                  "onRoot",
                  () -> {
                    action.accept(session.root());
                    return changedExtents();
                  });
          for (ByteReader in = new ByteReader(answer); in.hasMore(); ) {
            open.get(in.integer()).resized(in.numbers());
          }
          return true;
        });
  }

  private byte[] changedExtents() {
    ByteWriter out = new ByteWriter();
    for (SharedDataset dataset : open) {
      try {
        Shape shape = dataset.onRoot().shape();
        if (!shape.equals(dataset.shape())) {
          out.number(dataset.index()).numbers(shape.dims());
        }
      } catch (NotFoundException deleted) {
        // It is reported if some rank writes to it.
      }
    }
    return out.toBytes();
  }

  /**
   * Ships all queued writes to their owners, which merge and encode them, and grows datasets as
   * needed. Owners keep the result until a flush, as far as {@code aggbuflimit} lets them.
   */
  public void synchronize() {
    ship("synchronize", open);
  }

  /** Synchronizes one dataset. */
  public void synchronize(SharedDataset dataset) {
    step(
        () -> {
          if (!open.contains(dataset)) {
            throw new InvalidException(dataset + " belongs to another transaction");
          }
          return true;
        });
    ship("synchronize(" + dataset.path() + " " + dataset.token() + ")", List.of(dataset));
  }

  /**
   * Synchronizes, and has each owner write what it holds, in the background. It is neither a
   * barrier nor a commit.
   *
   * @return the end of this rank's writes. If one fails, so does the commit
   */
  public CompletableFuture<Void> flush() {
    ship("flush", open);
    return step(() -> session.outlet.start(session.settings()));
  }

  private boolean ship(String call, List<SharedDataset> datasets) {
    return step(() -> new Synchronization(session, open).run(call, datasets));
  }

  private <T> T step(Supplier<T> work) {
    checkOpen();
    try {
      return session.ranks.together(work);
    } catch (RuntimeException | Error e) {
      failure = e instanceof JvolException known ? known.at(label(), null) : e;
      throw e;
    }
  }

  void checkOpen() {
    if (failure != null) {
      throw new ClosedException("the transaction has failed: " + failure.getMessage(), failure);
    } else if (ended) {
      throw new ClosedException("the transaction has ended");
    }
  }

  String label() {
    return session.file.toString();
  }
}
