package io.github.jvol.connectors.kv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Name;
import io.github.jvol.model.SpaceUse;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyValueVersionsTest {
  private final Disk disk = new Disk();

  @Test
  void aRestoreReadsAndStoresOnlyWhatDiffers() {
    try (Store store = disk.create(Disk.REQUEST, false)) {
      try (StoreTransaction tx = store.begin()) {
        IntStream.range(0, 20_000).forEach(i -> tx.createGroup(tx.root(), Name.of("g" + i)));
        tx.commit();
      }
      try (StoreTransaction tx = store.begin()) {
        tx.removeLink(tx.root(), Name.of("g7777"));
        tx.commit();
      }
      store.publish();
    }
    Disk cold = disk.restart(null);
    try (Store store = cold.open(Disk.REQUEST, true)) {
      StoreView view = store.versions().orElseThrow().restore(1, CommitNote.NONE);
      assertTrue(
          cold.bytesGot + cold.bytesPut < cold.size() / 6,
          cold.bytesGot + " got and " + cold.bytesPut + " put of " + cold.size());
      assertEquals(store.view(1).links(view.root()), view.links(view.root()));
    }
  }

  @Test
  void historyIsWhatPruningFrees() {
    Versions.create(disk, false, 1, 2, 3);
    try (Store store = disk.open(Disk.REQUEST, true)) {
      store.versions().orElseThrow().restore(1, CommitNote.of("back"));
      SpaceUse space = store.versions().orElseThrow().space().orElseThrow();
      long size = disk.size();
      assertEquals(size - disk.values.get(HeadRecord.KEY).length, space.total());
      store.prune(4);
      assertEquals(size - disk.size(), space.history());
    }
  }
}
