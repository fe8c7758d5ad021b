package io.github.jvol.hardening.sharing;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Upgrades of the format and exclusive handles, beside the release and the HDF5 library. */
@Tag("interop")
class JournalVersionsTest extends Parties {
  private static final String NEWER = "journal format version 2";

  @ParameterizedTest
  @ValueSource(strings = {"native:", "subfiling:"})
  void theReleaseSharesItsFileUntilThatIsUpgraded(String connector) throws IOException {
    String options = connector.equals("native:") ? "?sync=true" : "?subfiles=3&stripe=777";
    String location = connector + folder.resolve(FILE) + options;
    Party release = release().does("create", location).commits(1);
    try (JvolFile file = Jvol.edit(location)) {
      file.update(root -> root.createDataset("bulk", new int[100_000]).write(new int[100_000]));
      file.update(root -> root.delete("bulk"));
      file.prune(1);
      assertTrue(file.space().orElseThrow().total() < 300_000, file.space().toString());
      release.commits(2).commits(3);

      long before = file.refresh() - 1;
      var later = file.root().get("w3").reference();
      assertThrows(NotFoundException.class, () -> file.tag("missing", 99));
      assertEquals("[1, 2, 3]", release.ask("whole"));

      file.restore(before);
      assertEquals(file.at(before).digest(), file.snapshot().digest());
      assertThrows(NotFoundException.class, () -> file.root().get(later));
      release.isRefused(NEWER, "begin").isRefused(NEWER, "open", location, "r");
      file.restore(before + 1);
    }
    assertEquals("[1, 2, 3, 4]", jvol().does("open", location, "r+").commits(4).ask("whole"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOpenHandleOfTheReleaseNeverMisreadsAnUpgradedContainer(boolean byTag) throws IOException {
    String location = "daos-sim:run?sync=false&pool=" + folder.resolve("pool");
    Party release = release().does("create", location).commits(1);
    int[] slots = new Random(1).ints(4096).toArray();
    slots[1] = 1;
    try (JvolFile file = Jvol.edit(location)) {
      file.update(
          root -> {
            root.delete("slots");
            root.createDataset("slots", DatasetSpec.of(INT32, 4096).deflate(1)).write(slots);
          });
      assertEquals("[1]", release.ask("whole"));
      if (byTag) {
        file.tag("brief");
        file.untag("brief");
      } else {
        file.update("a message", root -> {});
      }
      // This is kept as an edit beside its chunk, of which the release knows nothing.
      file.update(root -> root.dataset("slots").write(Selection.slice("1:2"), new int[] {7}));
    }
    release.isRefused("jvol.retain", "whole").isRefused("jvol.retain", "begin");
    release.isRefused("version 2", "open", location, "r");
  }

  @Test
  void anExclusiveHandleKeepsWritersOutAndLetsReadersIn() throws IOException {
    Party release = release().does("create", FILE).commits(1);
    Party library = h5py();
    Party rival = jvol();
    Party owner = jvol().does("open", FILE + "?exclusive=true&sync=false", "r+");
    release.isRefused(BUSY, "begin");
    owner.commits(2);
    library.isRefused(LOCKED, "open", FILE, "r+");
    assertEquals("[1, 2]", library.does("open", FILE, "r").ask("whole"));
    library.does("close");
    rival.isRefused(BUSY, "open", FILE + "?exclusive=true", "r+").isRefused(BUSY, "delete", FILE);
    rival.does("open", FILE + "?exclusive=true", "r");
    owner.commits(3);
    assertEquals("[1, 2, 3]", rival.ask("whole"));
    owner.does("close");
    release.isRefused(NEWER, "begin");
    rival.does("open", FILE, "r+").commits(4);

    owner.does("create", "new.h5?exclusive=true");
    library.isRefused(LOCKED, "open", "new.h5", "r+");
  }

  @Test
  void aConnectorWithoutExclusiveHandlesRefusesTheOption() {
    var refusal =
        assertThrows(InvalidException.class, () -> Jvol.create("memory:a?exclusive=true"));
    assertTrue(refusal.getMessage().contains("exclusive"), refusal.getMessage());
  }
}
