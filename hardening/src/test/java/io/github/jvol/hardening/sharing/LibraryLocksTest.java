package io.github.jvol.hardening.sharing;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** jvol beside the HDF5 library, on a local disk. The formats give superblocks 0, 2 and 3. */
@Tag("interop")
class LibraryLocksTest extends Parties {
  @ParameterizedTest
  @ValueSource(strings = {"earliest", "v108", "latest"})
  void whoeverComesSecondIsRefusedBeforeAByteIsWritten(String format) throws IOException {
    Party jvol = jvol();
    Party h5py = h5py().does("create", FILE, format);
    jvol.does("open", FILE, "r+");
    for (int round : new int[] {10, 20}) { // Without an anchor, and with one.
      h5py.does("open", FILE, "r+");
      byte[] before = bytes();
      jvol.isRefused(BUSY, "begin").isRefused(BUSY, "replace", FILE);
      jvol.isRefused(BUSY, "delete", FILE);
      assertArrayEquals(before, bytes());
      assertEquals(List.of(FILE), names());
      h5py.does("write", round, 1000).does("close");

      jvol.does("begin").does("write", round + 1, 100_000);
      before = bytes();
      h5py.isRefused(LOCKED, "open", FILE, "r+");
      assertArrayEquals(before, bytes());
      jvol.does("commit");
    }
    assertEquals("[10, 11, 20, 21]", h5py.does("open", FILE, "r").ask("whole"));
  }

  @Test
  void itsReadersAreWelcomeBeforeAndDuringATransaction() throws IOException {
    Party early = h5py();
    Party late = h5py();
    Party jvol = jvol().does("create", FILE).commits(1);
    early.does("open", FILE, "r");
    jvol.does("begin").does("write", 2, 100_000);
    assertEquals("[1]", late.does("open", FILE, "r").ask("whole"));
    jvol.does("commit").does("replace", FILE).does("delete", FILE);
  }

  @Test
  void aKilledWritersLockIsGone() throws IOException {
    Party h5py = h5py();
    jvol().does("create", FILE).commits(1).does("begin").does("write", 2, 100_000).close();
    assertEquals("[1, 3]", h5py.does("open", FILE, "r+").does("write", 3, 1000).ask("whole"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"earliest", "v108"})
  void withoutJnaJvolGivesWayToItsWriter(String format) throws IOException {
    Party jvol = jvol(WITHOUT_JNA);
    Party h5py = h5py().does("create", FILE, format).does("open", FILE, "r+");
    jvol.does("open", FILE, "r+").isRefused("open for writing", "begin");
    h5py.does("close");

    jvol.does("begin").does("write", 1, 10_000);
    h5py.does("open", FILE, "r+").does("write", 2, 100_000);
    jvol.isRefused(BUSY, "write", 3, 100_000).does("abort");
    h5py.does("close");
    assertEquals("[2, 4]", jvol.commits(4).ask("whole"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"earliest", "v108", "latest"})
  void aWriterThatTakesNoLockIsNoticedBeforeItsValuesAreOverwritten(String format)
      throws IOException {
    Party jvol = jvol();
    Party h5py = h5py().does("create", FILE, format);
    jvol.does("open", FILE, "r+").commits(1).does("begin").does("write", 2, 10_000);
    h5py.does("open", FILE, "r+", false).does("write", 3, 100_000).does("close");
    jvol.isRefused("another program wrote", "write", 4, 100_000).does("abort");
    assertEquals("[1, 3]", h5py.does("open", FILE, "r").ask("whole"));
  }

  /** The library empties the file, and only then finds it locked. */
  @Test
  void modeWIsNoticed() throws IOException {
    Party h5py = h5py();
    Party jvol = jvol().does("create", FILE).does("begin").does("write", 1, 10);
    h5py.isRefused(LOCKED, "open", FILE, "w");
    jvol.isRefused("another program wrote", "commit");
    assertEquals(0, bytes().length);
  }
}
