package io.github.jvol.connectors.kv;

import io.github.jvol.error.JvolException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The changes that the sweeps try on a file whose epochs hold the versions 0 to 3. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes its fields.
enum Changes {
  COMMIT(on(store -> Versions.commit(store, 4)), 0, 1, 2, 3, 4),
  /** The head cannot carry it. */
  LARGE_COMMIT(
      on(
          store -> {
            try (StoreTransaction tx = store.begin()) {
              Versions.writeMuch(tx, 4);
              tx.commit();
            }
          }),
      0,
      1,
      2,
      3,
      4),
  RESTORE(
      on(store -> store.versions().orElseThrow().restore(1, CommitNote.of("back"))), 0, 1, 2, 3, 1),
  ABORT(
      on(
          store -> {
            try (StoreTransaction tx = store.begin()) {
              Versions.writeMuch(tx, 4);
            }
          }),
      0,
      1,
      2,
      3),
  TAG(on(store -> store.versions().orElseThrow().tag("good", 3)), 0, 1, 2, 3, Changes.TAGGED),
  PRUNE(on(store -> store.prune(2)), 2, 3),
  REPLACE(
      connector -> {
        try (Store store = connector.create(Server.REQUEST, true)) {
          Versions.commit(store, 7);
          store.publish();
        }
      },
      0,
      7),
  DELETE(connector -> connector.delete(Server.REQUEST));

  static final List<Integer> BEFORE = List.of(0, 1, 2, 3);
  static final int TAGGED = -1;

  private final Consumer<Connector> action;
  final List<Integer> after;

  Changes(Consumer<Connector> action, Integer... after) {
    this.action = action;
    this.after = List.of(after);
  }

  static Consumer<Connector> on(Consumer<Store> action) {
    return connector -> {
      try (Store store = connector.open(Server.REQUEST, true)) {
        action.accept(store);
      }
    };
  }

  /** Makes the change, and returns its failure or null. */
  JvolException attempt(Connector connector) {
    try {
      action.accept(connector);
      return null;
    } catch (JvolException e) {
      return e;
    }
  }

  /** Returns the version of each kept epoch, having read all of them, and then a mark for a tag. */
  static List<Integer> found(Connector connector) {
    List<Integer> found = new ArrayList<>(Versions.history(connector));
    if (!found.isEmpty()) {
      on(store ->
              store
                  .versions()
                  .orElseThrow()
                  .marks()
                  .tags()
                  .keySet()
                  .forEach(tag -> found.add(TAGGED)))
          .accept(connector);
    }
    return found;
  }
}
