package io.github.jvol.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.UnsupportedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
  @Test
  void aMissingLibrarySaysWhatToInstall(@TempDir Path folder) {
    String file = folder.resolve("libmpi.so").toString();
    String message =
        assertThrows(
                UnsupportedException.class,
                () -> Library.load(Map.of("JVOL_MPI_LIBRARY", file, "PMI_SIZE", "2")))
            .getMessage();
    assertTrue(message.contains(file) && message.contains("apt-get install mpich"), message);
  }

  @Test
  void aLibraryThatDoesNotFindTheLaunchersRanksIsRefused() {
    for (String size :
        List.of(
            "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")) {
      Launch two = new Launch(Map.of(size, "2", "PMIX_RANK", "0"));
      two.check(2, () -> false);
      assertThrows(UnsupportedException.class, () -> two.check(1, () -> true), size);
    }
    new Launch(Map.of("PMI_SIZE", "1", "SLURM_STEP_NUM_TASKS", "4")).check(1, () -> false);
    new Launch(Map.of()).check(1, () -> false);
  }

  @Test
  void underPmixEveryLoneRankIsRefusedUnlessItIsReallyAlone() {
    Launch first = new Launch(Map.of("PMIX_RANK", "0"));
    Launch second = new Launch(Map.of("PMIX_RANK", "1"));
    first.check(1, () -> true);
    second.check(2, () -> false);
    assertThrows(UnsupportedException.class, () -> first.check(1, () -> false));
    assertThrows(UnsupportedException.class, () -> second.check(1, () -> true));
  }

  @Test
  @Tag("interop")
  void aLibraryWithoutThreadSupportIsRefused(@TempDir Path folder) throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("funneled.c"),
            "int MPI_Init_thread(void *c, void *v, int wanted, int *given) { *given = 1; return 0; }"
                + " int MPI_Finalize(void) { return 0; }");
    String file = folder.resolve("libfunneled.so").toString();
    var compiler = new ProcessBuilder("cc", "-shared", "-fPIC", "-o", file, source.toString());
    assertEquals(0, compiler.start().waitFor());
    Library library = Library.load(Map.of("JVOL_MPI_LIBRARY", file));
    String message = assertThrows(UnsupportedException.class, library::start).getMessage();
    assertTrue(message.contains("only MPI_THREAD_FUNNELED"), message);
  }

  @Test
  void theLauncherIsKnownByItsVariables() {
    assertEquals(Optional.empty(), Flavour.launching(Map.of("PATH", "/bin")));
    assertEquals(Optional.of(Flavour.MPICH), Flavour.launching(Map.of("PMI_RANK", "0")));
    assertEquals(
        Optional.of(Flavour.OPEN_MPI), Flavour.launching(Map.of("OMPI_COMM_WORLD_SIZE", "2")));
  }
}
