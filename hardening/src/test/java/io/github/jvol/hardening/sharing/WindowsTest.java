package io.github.jvol.hardening.sharing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.model.FileId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Windows JDK under Wine. .ci/check-windows runs the kit there. */
@Tag("interop")
class WindowsTest extends Parties {
  @BeforeEach
  void onWindows() {
    useWindows();
  }

  @Test
  void onlyATransactionAndTheLibraryExcludeEachOther() throws IOException {
    Party library = jvol();
    Party jvol = jvol().does("create", FILE).commits(1);
    library.does("hold", FILE, "r");
    assertEquals("[1]", jvol.ask("whole"));
    jvol.isRefused("even the HDF5 library's readers", "begin");
    jvol.isRefused(BUSY, "replace", FILE).isRefused(BUSY, "delete", FILE);
    library.does("drop").does("hold", FILE, "r+");
    jvol.isRefused(BUSY, "begin");
    library.does("drop");
    jvol.does("begin").does("write", 2, 10_000);
    library.isRefused(LOCKED, "hold", FILE, "r+");
    assertEquals("[1, 2]", jvol.does("commit").ask("whole"));
    assertEquals(List.of(FILE), names());
  }

  @Test
  void anOpenFileCanBeReplacedAndDeleted() throws IOException {
    Party holder = jvol();
    Party other = jvol();
    for (String location : List.of("native:a.h5", "subfiling:s.h5?subfiles=2")) {
      holder.does("create", location).commits(1);
      other.does("replace", location).commits(2);
      holder.isRefused("StaleException", "begin").does("close").does("open", location, "r+");
      assertEquals("[2, 3]", holder.commits(3).ask("whole"));
      other.does("close").does("delete", location).does("create", location).does("close");
      holder.isRefused("StaleException", "begin").does("close").does("delete", location);
    }
    assertEquals(List.of(), names());
  }

  @Test
  void aFileThatAKilledReplacementLeftAsideComesBack() throws IOException {
    Party jvol = jvol().does("create", FILE).commits(1).does("close");
    Files.move(folder.resolve(FILE), folder.resolve(".jvol-" + FileId.of(FILE) + "-old"));
    jvol.isRefused("AlreadyExistsException", "create", FILE);
    assertEquals("[1]", jvol.does("open", FILE, "r").ask("whole"));
    assertTrue(Files.exists(folder.resolve(FILE)));
  }
}
