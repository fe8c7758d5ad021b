package io.github.jvol.h5;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.VariedCommits;
import io.github.jvol.h5.testing.WatchedStorage;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RefreshTest {
  @Test
  void theNewestEpochIsFoundWheneverAnotherProcessCommitsAndPrunes() {
    SimulatedMachine machine = new SimulatedMachine();
    Jvol.create(VariedCommits.locationOf(() -> machine.open("f")), root -> root.createGroup("g"))
        .close();
    AtomicInteger readsLeft = new AtomicInteger();
    try (Journal other = Journal.open(machine.open("f"), true, false)) {
      Runnable churn = () -> other.prune(other.begin().commit().epoch().number());
      Storage raced =
          WatchedStorage.of(
              machine.open("f"),
              (written, position, bytes) -> {
                if (readsLeft.decrementAndGet() == 0) {
                  churn.run();
                }
              });
      try (JvolFile reader = Jvol.open(VariedCommits.locationOf(() -> raced))) {
        int moment = 0;
        do {
          churn.run();
          long newest = other.latest().epoch().number();
          readsLeft.set(++moment);
          assertTrue(reader.refresh() >= newest, "moment " + moment);
        } while (readsLeft.getAndSet(0) <= 0);
        assertTrue(moment > 3);
        assertEquals("g", reader.root().names().get(0));
      }
    }
  }
}
