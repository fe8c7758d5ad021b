package io.github.jvol.connectors.kv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The base on a store with a conditional put, when each call in turn fails, is late or is
 * overtaken.
 */
class OptimisticTest {
  private final Logger log = Logger.getLogger(Cleanup.class.getPackageName());
  private final Server start = new Server();

  @BeforeEach
  void prepare() {
    log.setLevel(Level.OFF);
    Versions.create(start.conditional(), false, 1, 2, 3);
  }

  @AfterEach
  void restore() {
    log.setLevel(null);
  }

  private static void collect(Connector connector, Duration grace) {
    Request request = Server.REQUEST.with(KeyValueConnector.GRACE, grace);
    try (Store store = connector.open(request, true)) {
      store.prune(0);
      store.versions().orElseThrow().shorten();
    } catch (NotFoundException e) {
      assertThrows(NotFoundException.class, () -> connector.delete(request));
    }
  }

  private static void collect(Server server) {
    collect(server.conditional(), Duration.ZERO);
  }

  @ParameterizedTest
  @EnumSource
  void writerIsToldTheTruthOrUnknown(Changes change) {
    Server clean = start.copy();
    Server.Client counted = clean.conditional();
    assertNull(change.attempt(counted));
    for (int trial = 0; trial < 8 * counted.calls.size(); trial++) {
      int first = trial / 8;
      boolean forGood = trial % 2 == 1;
      // The fourth kind lands only after a collection.
      int kind = trial % 8 / 2;
      Server.Fate fate =
          List.of(Server.Fate.FAILS, Server.Fate.LOSES_REPLY, Server.Fate.LANDS_LATE)
              .get(Math.min(kind, 2));
      Server server = start.copy();
      Server.Client writer = server.conditional();
      writer.fates =
          call ->
              call.number() == first
                  ? fate
                  : forGood && call.number() > first ? Server.Fate.FAILS : Server.Fate.DONE;
      JvolException failure = change.attempt(writer);
      String where = fate + " at " + writer.calls.get(first) + ", trial " + trial + ": " + failure;
      if (kind == 3) {
        collect(server);
      }
      server.landLateCalls();
      List<Integer> found = Changes.found(server.conditional());
      if (failure instanceof UnknownOutcomeException) {
        assertTrue(forGood, where);
        assertTrue(found.equals(Changes.BEFORE) || found.equals(change.after), where);
      } else {
        assertTrue(failure == null || failure instanceof StorageException, where);
        assertEquals(failure == null ? change.after : Changes.BEFORE, found, where);
      }
      collect(server);
      assertEquals(found, Changes.found(server.conditional()), where);
      assertEquals(
          keys(found.equals(change.after) ? clean : start).size(), keys(server).size(), where);
    }
  }

  /** A writer that failed may have put what the head carries, which the next would anyway. */
  private static Set<String> keys(Server server) {
    HeadRecord head = HeadRecord.decode(server.values.get(HeadRecord.KEY));
    HistoryKeys history = new HistoryKeys(null, head.history());
    Set<String> keys = new HashSet<>(server.values.keySet());
    keys.removeAll(history.carriedBy(head).keySet());
    keys.remove(history.commitKey(head.newest()));
    return keys;
  }

  @ParameterizedTest
  @CsvSource({
    "COMMIT,true",
    "LARGE_COMMIT,false",
    "LARGE_COMMIT,true",
    "RESTORE,true",
    "REPLACE,false",
    "REPLACE,true",
    "TAG,true",
    "PRUNE,true"
  })
  void writerThatIsPausedPastACollectionFailsCleanly(Changes change, boolean rivalCommits) {
    Set<Boolean> outcomes = new HashSet<>();
    for (int number = 0; ; number++) {
      Server server = start.copy();
      Server.Client writer = server.conditional();
      List<Integer> left = new ArrayList<>();
      var paused =
          writer.pauseAt(
              number,
              () -> {
                if (rivalCommits) {
                  Changes.on(store -> Versions.commit(store, 9)).accept(server.conditional());
                }
                collect(server);
                left.addAll(Changes.found(server.conditional()));
              });
      JvolException failure = change.attempt(writer);
      if (paused.get() == null) {
        break;
      }
      String where = paused.get() + ": " + failure;
      List<Integer> found = Changes.found(server.conditional());
      outcomes.add(failure == null);
      if (failure != null) {
        assertInstanceOf(BusyException.class, failure, where);
        assertEquals(left, found, where);
      } else {
        assertEquals(change.after, found.stream().filter(version -> version != 9).toList(), where);
        assertTrue(change == Changes.REPLACE || found.contains(9) == rivalCommits, where);
      }
    }
    assertEquals(
        change == Changes.TAG || change == Changes.PRUNE ? Set.of(true) : Set.of(true, false),
        outcomes);
  }

  @Test
  void pausedCollectorTakesNothingFromACommit() {
    for (int number = 0; ; number++) {
      Server server = start.copy();
      try (Store store = server.conditional().open(Server.REQUEST, true);
          StoreTransaction tx = store.begin()) {
        Versions.writeMuch(tx, 4);
        AtomicBoolean committed = new AtomicBoolean();
        Server.Client collector = server.conditional();
        var paused =
            collector.pauseAt(
                number,
                () -> {
                  try {
                    committed.set(tx.commit() != null);
                  } catch (BusyException e) {
                    // The fence was first.
                  }
                });
        collect(collector, Duration.ZERO);
        assertEquals(
            committed.get() ? Changes.COMMIT.after : Changes.BEFORE,
            Changes.found(server.conditional()),
            "" + paused);
        if (paused.get() == null) {
          assertTrue(number > 5);
          return;
        }
      }
    }
  }

  @Test
  void unfinishedWorkIsCollectedOnlyWhenAllOfItIsOld() {
    Set<String> used = keys(start);
    try (Store store = start.conditional().open(Server.REQUEST, true);
        Store created = start.conditional().create(Server.REQUEST, true);
        StoreTransaction tx = store.begin()) {
      Versions.writeMuch(tx, 4);
      Versions.commit(created, 7);
      Set<String> all = Set.copyOf(start.values.keySet());
      collect(start.conditional(), Duration.ofHours(1));
      assertEquals(all, start.values.keySet());
      start.times.replaceAll((key, time) -> time.minusSeconds(7200));
      Versions.commit(created, 8);
      collect(start.conditional(), Duration.ofHours(1));
      assertTrue(start.values.keySet().stream().noneMatch(key -> key.contains("-4-")));
      assertTrue(start.values.size() > used.size() + 5);
      start.times.replaceAll((key, time) -> time.minusSeconds(7200));
      collect(start.conditional(), Duration.ofHours(1));
      assertEquals(used, keys(start));
      assertThrows(BusyException.class, created::publish);
      assertThrows(BusyException.class, tx::commit);
    }
    assertEquals(Changes.BEFORE, Changes.found(start.conditional()));
  }

  @Test
  void latePutDoesNotBringBackADeletedFile() {
    Server.Client writer = start.conditional();
    writer.fates = call -> call.verb().equals("putIf") ? Server.Fate.LANDS_LATE : Server.Fate.DONE;
    assertInstanceOf(UnknownOutcomeException.class, Changes.COMMIT.attempt(writer));
    assertNull(Changes.DELETE.attempt(start.conditional()));
    start.landLateCalls();
    assertEquals(List.of(), Changes.found(start.conditional()));
    assertEquals(Set.of(HeadRecord.KEY), start.values.keySet());
  }

  @ParameterizedTest
  @CsvSource({
    "LOSES_REPLY,3,0,",
    "FAILS,3,0,Busy",
    "LOSES_REPLY,70,0,",
    "FAILS,70,0,Busy",
    "LOSES_REPLY,3,99,",
    "LOSES_REPLY,70,99,Unknown"
  })
  void outcomeOfALostReplyIsFoundBehindLaterCommits(
      Server.Fate fate, int commits, long oldest, String told) {
    Server.Client writer = start.conditional();
    writer.fates =
        call -> {
          if (call.verb().equals("putIf") && writer.count("putIf") == 1) {
            return fate;
          } else if (call.verb().equals("putIf")) {
            Changes.on(
                    store -> {
                      for (int i = 0; i < commits; i++) {
                        try (StoreTransaction tx = store.begin()) {
                          tx.commit();
                        }
                      }
                      store.prune(oldest);
                    })
                .accept(start.conditional());
          }
          return Server.Fate.DONE;
        };
    JvolException failure = Changes.COMMIT.attempt(writer);
    assertTrue(
        told == null ? failure == null : failure.getClass().getSimpleName().startsWith(told),
        "" + failure);
    Changes.on(
            store -> {
              assertEquals(
                  3 + commits + (fate == Server.Fate.FAILS ? 0 : 1),
                  store.latest().epoch().number());
              assertEquals(fate == Server.Fate.FAILS ? 3 : 4, Versions.read(store.latest()));
            })
        .accept(start.conditional());
  }

  @Test
  void smallCommitPutsNothingOfItsOwnButTheHead() {
    Server.Client writer = start.conditional();
    assertNull(Changes.COMMIT.attempt(writer));
    assertTrue(
        writer.calls.stream().noneMatch(call -> call.key().contains("-4-")), "" + writer.calls);
    assertEquals(Changes.COMMIT.after, Changes.found(start.conditional()));
  }

  /**
   * The next commit may come before any call of a reader that holds an older head than its view.
   */
  @Test
  void readerFindsWhatANewerHeadCarries() {
    byte[] older = start.values.get(HeadRecord.KEY);
    assertNull(Changes.COMMIT.attempt(start.conditional()));
    for (int number = 0; number < 4; number++) {
      Server server = start.copy();
      Server.Client reader = server.conditional();
      try (Store store = reader.open(Server.REQUEST, false)) {
        StoreView view = store.latest();
        byte[] newer = server.values.put(HeadRecord.KEY, older);
        store.latest();
        server.values.put(HeadRecord.KEY, newer);
        reader.reset();
        reader.pauseAt(
            number,
            () -> Changes.on(rival -> Versions.commit(rival, 5)).accept(server.conditional()));
        assertEquals(4, Versions.read(view));
      }
    }
  }

  @Test
  void storeThatGainsAConditionalPutKeepsItsFiles() {
    Server server = new Server();
    Versions.create(server.locking(), false, 1, 2, 3);
    assertNull(Changes.COMMIT.attempt(server.conditional()));
    assertEquals(Changes.COMMIT.after, Changes.found(server.locking()));
    assertInstanceOf(UnsupportedException.class, Changes.TAG.attempt(server.locking()));
    assertNull(Changes.PRUNE.attempt(server.conditional()));
    collect(server);
    assertEquals(List.of(2, 3, 4), Changes.found(server.conditional()));
  }

  @Test
  void packGoesWithItsLastNode() {
    Server server = new Server();
    Random random = new Random(1);
    List<Set<Name>> models = new ArrayList<>(List.of(Set.of()));
    try (Store store = server.conditional().create(Server.REQUEST, false)) {
      store.publish();
      for (int epoch = 1; epoch <= 60; epoch++) {
        Set<Name> names = new HashSet<>(models.get(epoch - 1));
        try (StoreTransaction tx = store.begin()) {
          for (int i = epoch % 20 == 1 ? 3000 : 3; i > 0; i--) {
            Name name = Name.of("link " + random.nextInt(4000));
            if (names.add(name)) {
              tx.addLink(tx.root(), name, new Link.Soft(Name.of("x".repeat(300))));
            } else if (names.remove(name)) {
              tx.removeLink(tx.root(), name);
            }
          }
          if (epoch == 60) {
            names.forEach(name -> tx.removeLink(tx.root(), name));
            names.clear();
          }
          tx.commit();
        }
        models.add(names);
        int oldest = epoch == 60 ? 60 : Math.max(0, epoch - 2);
        store.prune(oldest);
        Changes.on(
                cold -> {
                  StoreView view = cold.view(oldest);
                  assertEquals(
                      models.get(oldest),
                      view.links(view.root()).stream()
                          .map(NamedLink::name)
                          .collect(Collectors.toSet()));
                })
            .accept(server.conditional());
      }
    }
    assertEquals(1, keys(server).size(), "the head, which carries an empty root");
  }
}
