package io.github.jvol.hardening.sharing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The file systems of clusters, as file_systems.c imitates them. */
@Tag("interop")
class FileSystemsTest extends Parties {
  private static final List<String> LOCATIONS =
      List.of("native:a.h5", "subfiling:s.h5?subfiles=2", "daos-sim:d?pool=pool", "folder:f");

  @ParameterizedTest
  @ValueSource(strings = {"nfs-locks", "old-kernel", "no-folder-sync", "other-device"})
  void twoWritersExcludeEachOtherOnEveryConnector(String kind) throws Exception {
    imitate(kind);
    Party one = jvol();
    Party other = jvol();
    for (String location : LOCATIONS) {
      one.does("create", location);
      other.does("open", location, "r+");
      for (int round : new int[] {10, 20}) {
        one.does("begin").does("write", round, 10_000);
        other.isRefused("another writer", "begin").isRefused(BUSY, "replace", location);
        other.isRefused(BUSY, "delete", location);
        one.does("commit");
        other.does("begin").does("write", round + 1, 10_000);
        one.isRefused("another writer", "begin");
        other.does("commit");
      }
      assertEquals("[10, 11, 20, 21]", one.ask("whole"));
      assertEquals("[1]", other.does("replace", location).commits(1).ask("whole"));
    }
    assertEquals("", one.warnings() + other.warnings());
  }

  @Test
  void onNfsOnlyATransactionAndTheLibraryExcludeEachOther() throws Exception {
    imitate("nfs-locks");
    Party h5py = h5py();
    Party jvol = jvol().does("create", FILE);
    for (int round : new int[] {10, 20}) {
      h5py.does("open", FILE, "r");
      jvol.isRefused("even the HDF5 library's readers", "begin");
      h5py.does("close").does("open", FILE, "r+").does("write", round, 1000);
      jvol.isRefused("another program has it open", "begin");
      h5py.does("close");
      jvol.does("begin").does("write", round + 1, 10_000);
      h5py.isRefused(LOCKED, "open", FILE, "r+");
      jvol.does("commit");
    }
    assertEquals("[10, 11, 20, 21]", h5py.does("open", FILE, "r").ask("whole"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"native:a.h5", "subfiling:a.h5", "folder:a.h5"})
  void withoutLocksTheOptionDecides(String location) throws Exception {
    imitate("no-locks");
    Party jvol = jvol();
    jvol.isRefused("UnsupportedException.*cannot lock", "create", location + "?locking=required");
    assertTrue(names().stream().noneMatch(name -> name.startsWith(".jvol")), "" + names());
    jvol.does("create", location + "?locking=off").commits(1);
    assertEquals("", jvol.warnings());

    jvol.does("open", location + "?locking=required", "r+");
    jvol.isRefused("locking=best-effort goes on", "begin");
    jvol.does("open", location + "?locking=best-effort", "r+").commits(2);
    assertEquals("[1, 2, 3]", jvol.does("open", location, "r+").commits(3).ask("whole"));
    assertEquals(1, jvol.warnings().lines().filter(line -> line.contains("cannot lock")).count());

    jvol.does("replace", location).does("delete", location);
    assertEquals(List.of(), names());
  }

  @Test
  void aHandleGoesOnWritingAFileThatHasBecomeReadOnly() throws Exception {
    Party one = jvol().does("create", FILE);
    imitate("no-privileges");
    Party other = jvol().does("open", FILE, "r+");
    assertTrue(folder.resolve(FILE).toFile().setReadOnly());
    other.isRefused("DeniedException", "twin", "open", FILE, "r+");
    other.does("begin").does("write", 1, 10_000);
    one.isRefused("another writer", "begin");
    assertEquals("[1]", other.does("commit").ask("whole"));
    assertEquals("[2]", other.does("replace", FILE).commits(2).ask("whole"));
  }

  @Test
  void onAnOldKernelALostLockEndsTheTransaction() throws Exception {
    imitate("old-kernel");
    Party jvol = jvol().does("create", FILE).does("begin").does("stream", FILE);
    jvol.isRefused("lock was lost", "commit");
  }

  @Test
  void aUserWithoutAHomeGetsNoStrayFolder() throws Exception {
    assertEquals("", jvol("-Duser.home=?").does("create", FILE).commits(1).warnings());
    assertEquals(List.of(FILE), names());
  }

  @Test
  void aPoolNeedsLocks() throws Exception {
    imitate("no-locks");
    jvol().isRefused("cannot lock", "create", "daos-sim:d?pool=pool");
  }

  @Test
  void aFolderSyncThatReallyFailsIsReported() throws Exception {
    imitate("failing-sync");
    jvol().isRefused("UnknownOutcomeException.*cannot sync the folder", "create", FILE);
  }

  @Test
  void clientsAgreeOnTheHistoryOfAFileThatJvolNeverChanged() throws Exception {
    Party here = jvol();
    h5py().does("create", FILE, "earliest");
    imitate("other-device");
    String history = here.does("open", FILE, "r").ask("history");
    assertEquals(history, jvol().does("open", FILE, "r").ask("history"));
  }
}
