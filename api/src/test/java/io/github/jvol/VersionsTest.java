package io.github.jvol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.connectors.forward.ForwardingConnector;
import io.github.jvol.connectors.forward.ForwardingStore;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Tracking;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class VersionsTest {
  private final Location place = Location.of("memory", UUID.randomUUID().toString());
  private final JvolFile file = Jvol.create(place);

  @AfterEach
  void delete() {
    file.close();
    Jvol.delete(place);
  }

  /** A stacking connector as the first release let one be written, with an option called wait. */
  private static final class Released extends ForwardingConnector {
    @Override
    public Descriptor descriptor() {
      return Descriptor.of(SPI_VERSION, "released", "1", "")
          .withCapabilities(Set.of(Capability.values()))
          .withOptions(Option.flag("wait", ""))
          .stacking();
    }

    @Override
    protected Store wrap(Store inner, Request request) {
      return new ForwardingStore(inner);
    }
  }

  private Location stacked() {
    return Location.of(new Released(), "memory:" + place.name());
  }

  private static void count(Group root) {
    root.attributes().put("n", root.attributes().find("n").map(Attribute::readInt).orElse(0) + 1);
  }

  private List<Long> numbers() {
    return file.epochs().stream().map(Epoch::number).toList();
  }

  @Test
  void whatIsOverALimitIsRefusedAndChangesNothing() {
    assertThrows(InvalidException.class, () -> file.update("é".repeat(2049), VersionsTest::count));
    assertThrows(InvalidException.class, () -> file.update("\uD800", VersionsTest::count));
    assertThrows(InvalidException.class, () -> CommitNote.NONE.with("k", "v".repeat(4096)));
    assertThrows(InvalidException.class, () -> CommitNote.NONE.with("", "v"));
    for (String name : List.of("", "12", "+1", "-x", "a\nb", "x".repeat(129))) {
      assertThrows(InvalidException.class, () -> file.tag(name), name);
    }
    assertThrows(InvalidException.class, () -> file.tag("t", -1));
    assertEquals(Map.of(), file.tags());
    assertEquals(List.of(0L), numbers());

    for (String key : List.of("a", "b", "c", "d")) {
      file.update(CommitNote.NONE.with(key, "v".repeat(4095)), root -> {});
    }
    CommitNote more = CommitNote.NONE.with("e", "v");
    assertThrows(InvalidException.class, () -> file.restore(0, more));
    try (Transaction transaction = file.begin()) {
      assertThrows(InvalidException.class, () -> transaction.describe(more));
      transaction.describe(more.with("a", ""));
      assertEquals(5, transaction.commit());
    }
    assertEquals(Set.of("b", "c", "d", "e"), file.properties().keySet());
    try (JvolFile reader = Jvol.open(place)) {
      assertThrows(DeniedException.class, () -> reader.tag("t"));
      assertThrows(DeniedException.class, () -> reader.restore(0));
    }
  }

  @Test
  void timesHaveUnits() {
    assertEquals(
        List.of(0L, 5L, 10_000L, 60_000L, 7_200_000L, 604_800_000L, 1500L),
        Stream.of("0", "5ms", "10s", "1m", "2h", "7d", "PT1.5S")
            .map(text -> Options.WAIT.parse(text).toMillis())
            .toList());
    for (String text :
        List.of("", "10", "-1s", "1.5s", "1w", "PT-1S", "PT0.0001S", "9".repeat(18) + "d")) {
      assertThrows(InvalidException.class, () -> Options.WAIT.parse(text), text);
    }
  }

  @Test
  void ageAloneKeepsTheEpochThatWasTheNewestThen() throws InterruptedException {
    file.update(VersionsTest::count);
    file.update(VersionsTest::count);
    Thread.sleep(250);
    Jvol.edit(place.with("retain-for", "200ms")).close();
    file.update(VersionsTest::count);
    assertEquals(List.of(2L, 3L), numbers());
    assertEquals(2, file.prune(1, Duration.ofSeconds(Long.MAX_VALUE)));
    assertEquals(3, file.prune(1));
  }

  @Test
  void aReleasedStackRestoresByCopyingAndLosesNothingThatItCannotSee() {
    file.update(
        root -> {
          root.track(new Tracking(true, true));
          root.attributes().put("to", root.createDataset("z", new int[] {1}).reference());
          root.createHardLink("a", root);
        });
    file.tag("first");
    file.restore(0);
    try (JvolFile old = Jvol.edit(stacked().with("wait", "true"))) {
      assertFalse(old.hasVersions());
      assertTrue(assertThrows(UnsupportedException.class, old::tags).reason().contains("tags"));
      assertEquals(3, old.restore(1));
      assertEquals(List.of("z", "a"), old.root().names());
      assertEquals(file.at("first").digest(), Digest.of(old.root()));
      assertEquals(4, old.restore(0));
      assertEquals(Tracking.NONE, old.root().tracking());
    }
    try (JvolFile fresh = Jvol.replace(place.with("retain", "1").with("retain-for", "1d"))) {
      try (JvolFile old = Jvol.edit(stacked())) {
        old.update(VersionsTest::count);
        fresh.refresh();
        old.update(VersionsTest::count);
        assertEquals(3, old.epochs().size());
        fresh.tag("kept");
        fresh.refresh();
        assertEquals(1, old.prune(1));
        assertEquals(1, old.at(1).root().attributes().get("n").readInt());
      }
    }
  }

  private static CompletableFuture<Void> start(List<Thread> threads, Runnable work) {
    return CompletableFuture.runAsync(
        work,
        task -> {
          threads.add(new Thread(task));
          threads.get(threads.size() - 1).start();
        });
  }

  private static void awaitWaiting(List<Thread> threads) {
    while (threads.get(threads.size() - 1).getState() != Thread.State.TIMED_WAITING) {
      LockSupport.parkNanos(100_000);
    }
  }

  @Test
  void fortyUpdatesFromFourThreadsTakeTurnsInOrderAndPrune() {
    file.close();
    List<Integer> order = new CopyOnWriteArrayList<>();
    List<Thread> threads = new ArrayList<>();
    List<CompletableFuture<Void>> writers = new ArrayList<>();
    try (JvolFile shared = Jvol.edit(place.with("wait", "60s").with("retain", "2"))) {
      Transaction first = shared.begin();
      for (int id : List.of(0, 1, 2, 3)) {
        Consumer<Group> change =
            root -> {
              count(root);
              order.add(id);
              assertTrue(shared.epochs().size() <= 2);
            };
        writers.add(
            start(threads, () -> IntStream.range(0, 10).forEach(i -> shared.update(change))));
        awaitWaiting(threads);
      }
      first.abort();
      writers.forEach(CompletableFuture::join);
      assertEquals(40, shared.root().attributes().get("n").readInt());
      assertEquals(List.of(0, 1, 2, 3), order.subList(0, 4));
    }
  }

  @Test
  @Timeout(20)
  void aWaitEndsWithItsTimeAnInterruptOrAClose() {
    List<Thread> threads = new ArrayList<>();
    JvolFile patient = Jvol.edit(place.with("wait", "1h"));
    patient.update(root -> assertThrows(BusyException.class, patient::begin));
    Transaction held = file.begin();
    try (JvolFile hasty = Jvol.edit(place.with("wait", "30ms"))) {
      assertTrue(
          assertThrows(BusyException.class, () -> hasty.tag("t"))
              .reason()
              .endsWith("30 ms for a turn"));
    }
    CompletableFuture<Void> interrupted =
        start(
            threads,
            () -> {
              assertTrue(
                  assertThrows(BusyException.class, patient::begin)
                      .reason()
                      .contains("interrupted"));
              assertTrue(Thread.interrupted());
            });
    awaitWaiting(threads);
    threads.get(0).interrupt();
    interrupted.join();
    CompletableFuture<Void> closed =
        start(threads, () -> assertThrows(ClosedException.class, () -> patient.restore(0)));
    awaitWaiting(threads);
    patient.close();
    closed.join();
    CompletableFuture<Void> opening =
        start(threads, () -> Jvol.edit(place.with("wait", "1h").with("retain", "5")).close());
    awaitWaiting(threads);
    held.abort();
    opening.join();
    file.refresh();
    assertEquals(5, file.retention());
  }
}
