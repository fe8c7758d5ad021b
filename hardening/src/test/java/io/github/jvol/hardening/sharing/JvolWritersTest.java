package io.github.jvol.hardening.sharing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** jvol's writers among themselves, and what else their processes do to a lock. */
@EnabledOnOs(OS.LINUX)
class JvolWritersTest extends Parties {
  @ParameterizedTest
  @ValueSource(strings = {"native:a.h5", "subfiling:a.h5", "folder:a.h5"})
  void aSecondClassLoaderDoesNotDropTheLock(String location) throws IOException {
    Party rival = jvol();
    Party first = jvol().does("create", location).does("begin").does("write", 1, 100_000);
    first.does("twin", "open", location, "r+").isRefused(BUSY, "twin", "begin");
    first.does("twin", "close");
    rival.does("open", location, "r+").isRefused(BUSY, "begin");
    first.does("commit");
    assertEquals("[1, 2]", rival.commits(2).ask("whole"));
  }

  @Test
  void closingAStreamDoesNotDropTheLock() throws IOException {
    Party rival = jvol();
    jvol().does("create", FILE).does("begin").does("stream", FILE);
    rival.does("open", FILE, "r+").isRefused(BUSY, "begin");
    rival.isRefused(BUSY, "replace", FILE).isRefused(BUSY, "delete", FILE);
  }

  @Test
  void withoutJnaALostLockEndsTheTransactionBeforeItWritesAgain() throws IOException {
    Party rival = jvol();
    Party first = jvol(WITHOUT_JNA).does("create", FILE).commits(1);
    assertTrue(first.warnings().contains("needs JNA"), first.warnings());
    first.does("begin").does("write", 2, 100_000);
    rival.does("open", FILE, "r+").isRefused(BUSY, "begin");

    first.does("stream", FILE);
    rival.does("begin").does("write", 3, 500_000);
    first.isRefused("lock was lost", "write", 4, 100_000).does("abort");
    assertEquals("[1, 3]", rival.does("commit").ask("whole"));

    first.does("open", FILE + "?locking=required", "r+").isRefused("needs JNA", "begin");
  }

  @Test
  void withLockingOffTheOvertakenWriterStopsBeforeItWrites() throws IOException {
    Party rival = jvol();
    Party first = jvol().does("create", FILE + "?locking=off").does("begin");
    first.does("write", 1, 10_000);
    rival.does("open", FILE, "r+").commits(2);
    first.isRefused("another program wrote", "write", 3, 100_000).does("abort");
    assertEquals("[2]", rival.ask("whole"));
    assertEquals("", first.warnings());
  }

  @ParameterizedTest
  @ValueSource(strings = {"native:a.h5", "subfiling:a.h5", "daos-sim:a?pool=p", "folder:a.h5"})
  void onlyAChangeToAnHdf5FileLoadsJna(String location) throws IOException {
    Path classes = scratch.resolve("classes");
    Party party = jvol("-Xlog:class+load:file=" + classes).does("create", location).does("close");
    assertEquals("[]", party.does("open", location, "r").ask("whole"));
    assertFalse(Files.readString(classes).contains("com.sun.jna"));
    party.does("open", location, "r+").commits(1);
    assertEquals(
        location.matches("(native|subfiling):.*"),
        Files.readString(classes).contains("com.sun.jna"));
  }
}
