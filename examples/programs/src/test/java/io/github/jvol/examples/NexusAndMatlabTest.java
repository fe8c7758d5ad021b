package io.github.jvol.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples' files, as their users' tools see them. */
@Tag("interop")
class NexusAndMatlabTest {
  @TempDir Path folder;

  private String run(String... command) throws Exception {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, process.waitFor(), printed);
    return printed;
  }

  private void python(String script, String argument) throws Exception {
    run(System.getenv("JVOL_PYTHON"), "-c", script, argument);
  }

  @Test
  void h5pyReadsAllFramesThroughTheMaster() throws Exception {
    NexusMaster.main(new String[] {folder.toString()});
    python(
        """
        import sys, h5py, numpy as np
        f = h5py.File(sys.argv[1])
        entry = f[f.attrs["default"]]
        group = entry[entry.attrs["default"]]
        assert (entry.attrs["NX_class"], group.attrs["NX_class"]) == ("NXentry", "NXdata")
        data = group[group.attrs["signal"]]
        assert data.is_virtual and data.dtype == "u2" and data.shape == (12, 32, 48), data
        assert (data[...] == np.arange(12)[:, None, None] + np.arange(32 * 48).reshape(32, 48)).all()
        """,
        "master.nxs");
  }

  @Test
  void matioReadsTheMatrixAndTheString() throws Exception {
    MatlabFile.main(new String[] {folder.resolve("a.mat").toString()});
    String matrix = run("matdump", "-d", "a.mat", "A").replaceAll(" +\\n", "\n");
    assertTrue(matrix.contains("1 2 3\n4 5 6"), matrix);
    String label = run("matdump", "-d", "a.mat", "label");
    assertTrue(label.contains("1 x 5") && label.contains("25 °C"), label);
    python(
        "import sys, scipy.io; assert scipy.io.matlab.matfile_version(sys.argv[1]) == (2, 0)",
        "a.mat");
  }

  @Test
  void variablesAreStoredAsMatlabStoresThem() throws Exception {
    String reference = System.getProperty("jvol.reference");
    assumeTrue(reference != null, "-Djvol.reference names no corpus");
    MatlabFile.main(new String[] {folder.resolve("a.mat").toString()});
    python(
        """
        import sys, h5py
        def form(d):
            attributes = {k: (d.attrs.get_id(k).get_type(), d.attrs.get_id(k).shape, v) for k, v in d.attrs.items()}
            return d.id.get_type(), d.ndim, attributes
        def header(name):
            block = open(name, "rb").read(512)
            return block[:31], block[116:], h5py.File(name).userblock_size
        ours, real = h5py.File("a.mat"), h5py.File(sys.argv[1])
        assert header("a.mat") == header(sys.argv[1])
        assert form(ours["A"]) == form(real["a2x2"])
        assert form(ours["label"]) == form(real["string"]) and ours["label"].shape[1] == real["string"].shape[1]
        """,
        Path.of(reference, "corpus/matlab/v7.3/array.mat").toAbsolutePath().toString());
  }
}
