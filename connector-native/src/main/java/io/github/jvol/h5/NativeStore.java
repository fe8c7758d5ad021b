package io.github.jvol.h5;

import io.github.jvol.connectors.chunk.ChunkEngine;
import io.github.jvol.connectors.place.StagingFolder;
import io.github.jvol.error.StaleException;
import io.github.jvol.h5.journal.EpochImage;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.journal.LockedDraft;
import io.github.jvol.h5.storage.Distance;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.view.IdleSources;
import io.github.jvol.h5.view.NativeView;
import io.github.jvol.h5.view.ReadContext;
import io.github.jvol.h5.write.FileEditor;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.model.Link;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.SharedWrites;
import io.github.jvol.spi.StagedWrites;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An open file: the journal supplies each epoch's bytes, and the format layer their meaning. */
final class NativeStore implements Store {
  private final Storage storage;
  private final Journal journal;
  private final ReadContext context;
  private final Versions versions;

  /** Set if the file is in a place that takes changes without a lock. */
  private final @Nullable OptimisticTurns optimistic;

  /**
   * Whether the version that was opened has been shown, so that a later one is worth asking for.
   */
  private final AtomicBoolean seen;

  private final AtomicReference<@Nullable Committed> lastCommit = new AtomicReference<>();

  NativeStore(Request request, Storage storage, Journal journal, Function<Request, Store> sources) {
    this(request, storage, journal, sources, null);
  }

  NativeStore(
      Request request,
      Storage storage,
      Journal journal,
      Function<Request, Store> sources,
      @Nullable OptimisticTurns optimistic) {
    this.optimistic = optimistic;
    seen = new AtomicBoolean(!request.option(Options.AS_OPENED).orElse(false));
    this.storage = storage;
    this.journal = journal;
    this.versions =
        new NativeVersions(
            journal,
            this::present,
            this::change,
            this::restore,
            this::collectStaged,
            () -> optimistic == null || optimistic.mayRetainByAge());
    this.context = new ReadContext(request, new ChunkEngine(request), sources, new IdleSources());
  }

  @Override
  public FileId id() {
    return context.request().id();
  }

  /** Returns the journal, having asked a distant place for the file's present version. */
  private Journal present() {
    Distance distance = storage.distance();
    if (seen.getAndSet(true) && distance != null) {
      distance.renew();
    }
    if (optimistic != null) {
      optimistic.forget();
      optimistic.checkNotReplaced();
    }
    return journal;
  }

  /** Until it is published, a new file is this handle's alone. */
  private JournalTurn turn() {
    return optimistic == null || storage.distance() == null ? () -> journal : optimistic.take();
  }

  /** Makes a change that is no epoch. */
  private void change(Consumer<Journal> change) {
    try (JournalTurn turn = turn()) {
      change.accept(turn.journal());
      turn.finish();
    }
  }

  @Override
  public StoreView latest() {
    for (EpochImage newest = present().latest(); ; ) {
      try {
        return viewOf(newest);
      } catch (StaleException e) {
        // Another process has committed and pruned since, unless the epoch is still the same.
        Epoch refused = newest.epoch();
        newest = journal.latest();
        if (newest.epoch().equals(refused)) {
          throw e;
        }
      }
    }
  }

  @Override
  public StoreView view(long epoch) {
    return viewOf(present().at(epoch));
  }

  private NativeView viewOf(EpochImage snapshot) {
    return NativeView.open(snapshot, snapshot.epoch(), context);
  }

  @Override
  public List<Epoch> epochs() {
    return present().epochs();
  }

  @Override
  public StoreTransaction begin() {
    JournalTurn turn = turn();
    LockedDraft draft = null;
    try {
      draft = turn.journal().begin();
      Committed last = lastCommit.getAndSet(null);
      return new NativeTransaction(
          turn, draft, last != null && last.is(draft.base().epoch()) ? last.editor() : null);
    } catch (RuntimeException | Error e) {
      try (turn) {
        if (draft != null) {
          draft.close();
        }
        throw e;
      }
    }
  }

  /** An epoch that this handle made, and its editor, which still knows the objects it touched. */
  private record Committed(Epoch epoch, FileEditor editor) {
    /** Spelled out, since a record's own {@code equals} is slow until it has been compiled. */
    boolean is(Epoch other) {
      return epoch.number() == other.number()
          && epoch.time().equals(other.time())
          && epoch.history().equals(other.history());
    }
  }

  private final class NativeTransaction extends FileEditor {
    private final JournalTurn turn;
    private final LockedDraft draft;
    private @Nullable StagingFolder staging;

    NativeTransaction(JournalTurn turn, LockedDraft draft, @Nullable FileEditor previous) {
      super(draft, draft.base().epoch(), context, previous);
      this.turn = turn;
      this.draft = draft;
    }

    @Override
    public Optional<SharedWrites> share() {
      return storage.handle().map(this::loans);
    }

    @Override
    public Optional<StagedWrites> stage() {
      if (staging == null) {
        staging = StagingFolder.begin(context.request(), draft.base().epoch()).orElse(null);
      }
      return Optional.ofNullable(staging);
    }

    @Override
    public void describe(CommitNote note) {
      draft.describe(note);
    }

    @Override
    public StoreView commit() {
      StoreView view = staging == null ? commitDraft() : staging.commit(this::commitDraft);
      staging = null;
      return view;
    }

    private StoreView commitDraft() {
      finish();
      EpochImage made;
      try (turn) {
        made = draft.commit();
        turn.finish();
      }
      lastCommit.set(new Committed(made.epoch(), this));
      return new NativeView(made, made.epoch(), context);
    }

    @Override
    public void close() {
      try (turn) {
        super.close();
        draft.close();
        if (staging != null) {
          staging.discard();
          staging = null;
        }
      }
    }
  }

  @Override
  public Optional<Versions> versions() {
    return Optional.of(versions);
  }

  /** Commits an old epoch's bytes, as a transaction: epoch 0 may not be prepared for changes. */
  private StoreView restore(long epoch, CommitNote note) {
    try (JournalTurn turn = turn();
        LockedDraft draft = turn.journal().begin()) {
      if (!draft.restore(epoch)) {
        Set<Token> later = objectsOf(viewOf(draft.base()));
        later.removeAll(objectsOf(viewOf(turn.journal().at(epoch))));
        later.forEach(object -> draft.bury(object.value()));
      }
      try (NativeTransaction transaction = new NativeTransaction(turn, draft, null)) {
        transaction.describe(note);
        return transaction.commit();
      }
    }
  }

  /** Removes what dead transactions have staged. Whoever gets the lock knows that all are dead. */
  private void collectStaged() {
    StagingFolder.collect(
        context.request(),
        () -> {
          if (!context.request().isOnDisk()) {
            return Optional.of(latest().epoch());
          }
          begin().close();
          return Optional.empty();
        });
  }

  private static Set<Token> objectsOf(StoreView view) {
    Set<Token> found = new HashSet<>(Set.of(view.root()));
    for (Deque<Token> open = new ArrayDeque<>(found); !open.isEmpty(); ) {
      Token object = open.pop();
      if (view.object(object).kind() == ObjectKind.GROUP) {
        for (NamedLink named : view.links(object)) {
          if (named.link() instanceof Link.Hard hard && found.add(hard.target())) {
            open.push(hard.target());
          }
        }
      }
    }
    return found;
  }

  @Override
  public void prune(long oldestKept) {
    change(writer -> writer.prune(oldestKept));
  }

  @Override
  public long retention() {
    return optimistic == null ? journal.retention() : optimistic.retention();
  }

  @Override
  public void retain(long epochs) {
    change(writer -> writer.retain(epochs));
  }

  @Override
  public void publish() {
    journal.publish();
  }

  @Override
  public void close() {
    context.engine().close();
    context.idle().close();
    journal.close();
  }
}
