package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.output;
import static io.github.jvol.type.Datatypes.INT32;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.error.JvolException;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Meets a fault, takes the remedy from its message or from the manual, and carries it out. */
class RemediesTest {
  private static final int[] VALUES = IntStream.range(0, 2000).toArray();

  /** Its last chunk is large, and written only in part. */
  private static final String KILLED_WRITER =
      """
      f = h5py.File('run.h5', 'w', libver='latest')
      d = f.create_dataset('d', (0,), 'i4', maxshape=(None,), chunks=(16,))
      e = f.create_dataset('e', (0,), 'i4', maxshape=(None,), chunks=(2**22,), fill_time='never')
      f.flush()
      if %s: f.swmr_mode = True
      for x in d, e:
          x.resize((2000,)); x[:] = numpy.arange(2000); x.flush()
      os._exit(0)
      """;

  @TempDir Path folder;

  private static String find(String pattern, String text) {
    Matcher match = Pattern.compile(pattern).matcher(text);
    assertTrue(match.find(), () -> "no " + pattern + " in: " + text);
    return match.group(1);
  }

  private static String page(String name) throws IOException {
    return Files.readString(Path.of("../docs", name));
  }

  private static String failure(Object... args) {
    Outcome outcome = Outcome.of(args);
    assertEquals(2, outcome.status(), outcome::toString);
    return outcome.err();
  }

  private static String failure(Executable action) {
    return assertThrows(JvolException.class, action).getMessage();
  }

  /** The folders with the tools of HDF5 1.10, 1.14 and 2.2. */
  static Stream<Path> tools() {
    return Stream.of(
        Path.of(System.getenv("JVOL_H5DUMP")).getParent(),
        Path.of(System.getenv("JVOL_PYTHON")).getParent(),
        Path.of(System.getenv("JVOL_HDF5_HOME"), "bin"));
  }

  private Outcome run(Map<String, String> environment, List<String> command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    return Outcome.of(builder);
  }

  private void succeed(List<String> command) throws Exception {
    Outcome outcome = run(Map.of(), command);
    assertEquals(0, outcome.status(), () -> command + ": " + outcome);
  }

  private void tool(Path tools, String line) throws Exception {
    List<String> command = new ArrayList<>(List.of(line.split(" ")));
    command.set(0, tools.resolve(command.get(0)).toString());
    succeed(command);
  }

  private void h5py(String script) throws Exception {
    String python = System.getenv().getOrDefault("JVOL_PYTHON", "python3");
    succeed(List.of(python, "-c", "import h5py, numpy, os\n" + script));
  }

  /** Runs a command line of jvol's, whose files are in the folder. */
  private void jvol(String line) {
    assertTrue(line.startsWith("jvol "), line);
    output(
        Stream.of(line.split(" "))
            .skip(1)
            .map(word -> word.endsWith(".h5") ? folder.resolve(word) : word)
            .toArray());
  }

  private Outcome inNewJvm(Map<String, String> environment, String arguments) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String line = "exec \"$0\" -XX:TieredStopAtLevel=1 -cp \"$1\" \"$2\" " + arguments;
    String classes = System.getProperty("java.class.path");
    return run(environment, List.of("sh", "-c", line, java, classes, Main.class.getName()));
  }

  private Path create(String name, Consumer<Group> content) {
    Jvol.create(folder.resolve(name), content).close();
    return folder.resolve(name);
  }

  private Path create(String name) {
    return create(name, root -> root.createDataset("d", VALUES));
  }

  private void assertValues(String file, String dataset) {
    try (JvolFile read = Jvol.open(folder.resolve(file))) {
      assertArrayEquals(VALUES, read.root().dataset(dataset).readInts());
    }
  }

  private static void change(Group root, String dataset) {
    root.dataset(dataset).write(Selection.slice(":1"), new int[] {-1});
    assertEquals(-1, root.dataset(dataset).readInts()[0]);
  }

  private void change(String file, String dataset) {
    try (JvolFile edit = Jvol.edit(folder.resolve(file))) {
      edit.update(root -> change(root, dataset));
    }
  }

  @Tag("interop")
  @ParameterizedTest
  @ValueSource(strings = {"True", "False"})
  void aCopySavesAKilledWritersFile(String swmr) throws Exception {
    h5py(KILLED_WRITER.formatted(swmr));
    byte[] before = Files.readAllBytes(folder.resolve("run.h5"));
    String advice = find("'(jvol [^']+)'", failure(() -> change("run.h5", "d")));
    jvol(advice.replace("FILE", "run.h5").replace("NEW", "new.h5"));
    jvol(find("(?m)^(jvol copy .*)", page("sharing.md")));
    for (String copy : List.of("new.h5", "saved.h5")) {
      h5py("for d in h5py.File('" + copy + "').values(): assert list(d) == list(range(2000))");
      assertValues(copy, "d");
      assertValues(copy, "e");
      change(copy, "e");
    }
    assertArrayEquals(before, Files.readAllBytes(folder.resolve("run.h5")));
  }

  @Tag("interop")
  @ParameterizedTest
  @MethodSource("tools")
  void h5clearKeepsAKilledWritersDataOnlyAsTheManualRunsIt(Path tools) throws Exception {
    for (String swmr : List.of("True", "False")) {
      h5py(KILLED_WRITER.formatted(swmr));
      Path cut = Files.copy(folder.resolve("run.h5"), folder.resolve(swmr + ".h5"));
      tool(tools, "h5clear -s " + cut.getFileName());
      failure("dump", cut, "d");

      tool(tools, find("(?m)^(h5clear .*)", page("sharing.md")));
      assertValues("run.h5", "e");
      try (JvolFile file = Jvol.edit(folder.resolve("run.h5"))) {
        file.update(root -> root.createDataset("new", VALUES));
      }
      h5py("with h5py.File('run.h5', 'r+') as f: f['e'].resize((2**22,)); f['e'][2000:] = -1");
      assertValues("run.h5", "d");
      assertValues("run.h5", "new");
    }
  }

  @Tag("interop")
  @ParameterizedTest
  @MethodSource("tools")
  void h5repackJoinsTheFilesOfADriver(Path tools) throws Exception {
    h5py(
        """
        for name, options in ('run%d.h5', dict(driver='family', memb_size=1 << 20)), ('run', dict(driver='split')):
            with h5py.File(name, 'w', **options) as f: f['d'] = numpy.arange(2000)
        with h5py.File('many%d.h5', 'w', driver='family', memb_size=1024) as f: f['d'] = numpy.arange(2000)
        """);
    String family = failure("ls", folder.resolve("run0.h5"));
    String multi = failure("ls", folder.resolve("run-m.h5"));
    String advice = "'(h5repack [^']+)'";
    for (String line :
        List.of(
            find(advice, family)
                .replace("NAME", "run" + find("with (\\S+) in place", family) + ".h5"),
            find(advice, multi)
                .replace("NAME", "run-m.h5".replace(find("such as (\\S+),", multi), "")),
            find("`(h5repack run%d[^`]+)`", page("format.md")).replace("run", "many"),
            find("`(h5repack run [^`]+)`", page("format.md")))) {
      tool(tools, line.replace("NEW", "one.h5"));
      assertValues("one.h5", "d");
      Files.delete(folder.resolve("one.h5"));
    }
  }

  @Tag("interop")
  @ParameterizedTest
  @MethodSource("tools")
  void h5repackTurnsPagingOnAgain(Path tools) throws Exception {
    h5py("with h5py.File('run.h5', 'w', fs_strategy='page') as f: f['d'] = numpy.arange(2000)");
    jvol("jvol copy run.h5 run.h5 --from d --to e");
    String advice = find("`(h5repack -S [^`]+)`", page("format.md"));
    tool(tools, advice.replace("FILE", "run.h5").replace("NEW", "new.h5"));
    assertValues("new.h5", "e");
    h5py(
        """
        def paged(name):
            with h5py.File(name) as f:
                return f.id.get_create_plist().get_file_space_strategy()[0] == h5py.h5f.FSPACE_STRATEGY_PAGE
        assert paged('new.h5') and not paged('run.h5')
        """);
  }

  @Tag("interop")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "f['s'] = v; l = h5py.VirtualLayout(v.shape, 'i4'); l[:] = h5py.VirtualSource(f['s']);"
            + " f.create_virtual_dataset('d', l)",
        "f.create_dataset('d', data=v, external='values.bin')",
        "f.create_dataset('d', data=v, scaleoffset=0)"
      })
  void aCopyMakesValuesThatAreOnlyReadOrdinary(String making) throws Exception {
    h5py("v = numpy.arange(2000, dtype='i4')\nwith h5py.File('run.h5', 'w') as f: " + making);
    find("; (copy|a copy of) the dataset", failure(() -> change("run.h5", "d")));
    jvol("jvol copy run.h5 new.h5");
    jvol("jvol copy run.h5 run.h5 --from d --to e");
    assertValues("new.h5", "d");
    assertValues("run.h5", "e");
    change("new.h5", "d");
    change("run.h5", "e");
    assertValues("run.h5", "d");
  }

  @Tag("interop")
  @Test
  void aCopyOfAnUnknownDriversFileCanBeChanged() throws Exception {
    h5py(
        """
        with h5py.File('run%d.h5', 'w', driver='family') as f: f['d'] = numpy.arange(2000)
        open('run.h5', 'wb').write(open('run0.h5', 'rb').read().replace(b'NCSAfami', b'Somebody'))
        """);
    find("; (copy it)", failure(() -> change("run.h5", "d")));
    jvol("jvol copy run.h5 new.h5");
    assertValues("new.h5", "d");
    change("new.h5", "d");
  }

  @Tag("interop")
  @Test
  void h5fuseJoinsACopiedSetOnceItIsRelinked() throws Exception {
    Path first = Files.createDirectory(folder.resolve("first"));
    output(
        "copy",
        create("plain.h5"),
        "subfiling:" + first.resolve("run.h5") + "?subfiles=3&stripe=1024");
    try (Stream<Path> files = Files.list(first)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    jvol(
        find("`(jvol fuse [^`]+)` only", page("subfiling.md"))
            .replace("STUB", "run.h5")
            .replace("OUTPUT", "one.h5"));
    String relinking = find("`jvol (relink) STUB`", page("subfiling.md"));
    String config = output(relinking, folder.resolve("run.h5")).strip();
    succeed(
        List.of(
            "bash",
            Path.of(System.getenv("JVOL_PYTHON")).resolveSibling("h5fuse").toString(),
            "-f",
            config));
    h5py("for n in 'run.h5', 'one.h5': assert list(h5py.File(n)['d']) == list(range(2000))");
    assertValues("run.h5", "d");
    assertValues("first/run.h5", "d");
  }

  @Test
  void compactingDropsDeletedValuesAndTheirSpace() throws IOException {
    String secret = "a secret ".repeat(10_000);
    Path file = create("run.h5");
    try (JvolFile edit = Jvol.edit(file)) {
      edit.update(root -> root.createDataset("s", new String[] {secret}));
      // Pruning cuts off a free end.
      edit.update(root -> root.createDataset("later", new byte[20_000]));
      edit.update(root -> root.delete("s"));
    }
    output("prune", file, "--keep", "1");
    assertTrue(Files.readString(file, ISO_8859_1).contains("a secret"));
    jvol(
        find("'(jvol \\w+)' does both", output("prune", "--help").replaceAll("\\s+", " "))
            + " run.h5");
    assertValues("run.h5", "d");
    assertFalse(Files.readString(folder.resolve("run.h5"), ISO_8859_1).contains("a secret"));
    assertTrue(Files.size(folder.resolve("run.h5")) < secret.length() / 2);
  }

  @Test
  void reachAllowsALinkOutOfTheFolder() throws IOException {
    create("far.h5");
    Files.createDirectory(folder.resolve("in"));
    Path near = create("in/near.h5", root -> root.createExternalLink("d", "../far.h5", "/d"));
    String option = find("the option (\\S+)", failure("dump", near, "d"));
    assertEquals(
        output("dump", folder.resolve("far.h5"), "d"),
        output("dump", near + "?" + option.replace("FOLDER", folder.toString()), "d"));
  }

  @Test
  void theFlagsThatACommandAsksForWork() {
    Path one = create("one.h5");
    Path two = create("two.h5", root -> root.createGroup("g"));
    output("copy", one, two, find("; (\\S+) PATH copies", failure("copy", one, two)), "/in");
    assertValues("two.h5", "in/d");
    Object[] help = find("see 'jvol ([^']+)'", failure("ls")).split(" ");
    assertTrue(output(help).startsWith("Usage: jvol ls"));
  }

  private Path events(int run) {
    return create(
        run + ".h5",
        root -> {
          root.createDataset("spill/run", new int[] {run, run});
          root.createDataset("spill/subrun", new int[] {1, 1});
          root.createDataset("spill/evt", new int[] {1, 2});
        });
  }

  @Test
  void addKeyMakesTheKeyThatAnAppendLacksAndRenumbersAStackedOne() {
    Path joined = folder.resolve("joined.h5");
    output("concat", "-q", "-o", joined, events(1));
    Object[] append = {"concat", "-q", "-a", "-k", "evt", "-o", joined, events(2)};
    output(find("; (\\S+) makes one", failure(append)), joined);
    output(append);

    Path other = events(3);
    output("add-key", other);
    Path stacked = folder.resolve("stacked.h5");
    Outcome warned = Outcome.of("concat", "-o", stacked, joined, other);
    assertEquals(1, Outcome.of("check-key", stacked).status());
    jvol("jvol " + find("; (add-key \\S+) renumbers", warned.err()) + " stacked.h5");
    output("check-key", stacked);
  }

  @Test
  void aFileOpenForReadingIsChangedThroughEditAndUpdate() {
    Path path = create("run.h5");
    try (JvolFile file = Jvol.open(path)) {
      find("open it with (Jvol.edit)", failure(() -> file.update(root -> change(root, "d"))));
    }
    try (JvolFile file = Jvol.edit(path)) {
      find("the root of (file.update)", failure(() -> change(file.root(), "d")));
      file.update(root -> change(root, "d"));
    }
  }

  @Test
  void whatFitsNoArrayIsReadByBlocks() {
    Path path =
        create(
            "run.h5",
            root -> root.createDataset("d", DatasetSpec.of(INT32, 1L << 32).chunks(4096).fill(7)));
    try (JvolFile file = Jvol.open(path)) {
      Dataset d = file.root().dataset("d");
      find("(by blocks)", failure(d::readInts));
      assertEquals(7, d.readInts(d.blocks().iterator().next())[0]);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aUtf8LocaleOpensALinkToAFileWithSuchAName() throws Exception {
    create("far.h5");
    create("near.h5", root -> root.createExternalLink("d", "größe.h5", "/d"));
    succeed(List.of("sh", "-c", "mv far.h5 \"$(printf 'gr\\303\\266\\303\\237e.h5')\""));
    String dump = "dump near.h5 d --slice 1999: --format json";
    String locale = find("LC_ALL=(\\S+)", inNewJvm(Map.of("LC_ALL", "C"), dump).err());
    Outcome outcome = inNewJvm(Map.of("LC_ALL", locale), dump);
    succeed(List.of("sh", "-c", "rm gr*"));
    assertEquals("[1999]", outcome.out().replaceAll("\\s", ""), outcome::toString);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLargerHeapHelpsWhereItIsAdvised() throws Exception {
    create("deep.h5", root -> root.createGroup("group/".repeat(2000)));
    String digest = "digest deep.h5 >/dev/null";
    String flag =
        find("raise (\\S+)", inNewJvm(Map.of("JDK_JAVA_OPTIONS", "-Xmx16m"), digest).err());
    assertEquals(0, inNewJvm(Map.of("JDK_JAVA_OPTIONS", flag + "512m"), digest).status());

    // A list of files is held whole.
    Files.writeString(folder.resolve("list"), " ".repeat(30 << 20) + "\n");
    String concat = "concat -i list -o out.h5";
    String[] setting =
        find("such as (\\S+)", inNewJvm(Map.of("JDK_JAVA_OPTIONS", "-Xmx16m"), concat).err())
            .split("=", -1);
    find("(names no files)", inNewJvm(Map.of(setting[0], setting[1]), concat).err());
  }
}
