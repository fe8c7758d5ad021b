package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.assertFails;
import static io.github.jvol.tools.Outcome.output;
import static io.github.jvol.tools.concat.Events.array;
import static io.github.jvol.tools.concat.Events.column;
import static io.github.jvol.tools.concat.Events.concat;
import static io.github.jvol.tools.concat.Events.digest;
import static io.github.jvol.tools.concat.Events.events;
import static io.github.jvol.tools.concat.Events.file;
import static io.github.jvol.tools.concat.Events.fresh;
import static io.github.jvol.tools.concat.Events.info;
import static io.github.jvol.tools.concat.Events.join;
import static io.github.jvol.tools.concat.Events.longs;
import static io.github.jvol.tools.concat.Events.storage;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConcatCommandsTest {
  @TempDir Path folder;

  private Path input(String name, Consumer<Group> content) {
    file(Location.of(folder.resolve(name)), content);
    return folder.resolve(name);
  }

  private Path list(String text) throws IOException {
    return Files.writeString(folder.resolve("list.txt"), text);
  }

  @Test
  void theOriginalsCommandLinesWork() throws IOException {
    Path input =
        input(
            "in.h5",
            events(array(1, 3), 3)
                .andThen(
                    root ->
                        root.createDataset("hits/wide", DatasetSpec.of(INT32, 1, 2000).fill(4))));
    Path list = list(input + "\n");
    Location out = fresh();
    String table =
        output(
            "concat", "-sdrp", "-t", 2, "-b", 0, "-z9", "-z", 1, "-k", "evt", "-m", 0, "-i", list,
            "-o", out, input);
    assertEquals(
        List.of("phase", "survey", "create", "read", "write", "commit", "total"),
        table.lines().skip(1).map(line -> line.substring(0, line.indexOf(' '))).toList());
    assertEquals("", output("concat", "-qa", "-t", 1, "-k", "evt", "-i", list, "-o", out));
    assertArrayEquals(array(1, 3, 5), longs(out, "hits/evt.seq"));
    assertArrayEquals(LongStream.generate(() -> 4).limit(6000).toArray(), longs(out, "hits/wide"));
    assertEquals(List.of(1), info(out, "hits/wide").filters().get(0).parameters());
    assertEquals("2 of 2 keys pass\n", output("check-key", "-d", "/spill/evt.seq", out));
    assertEquals(1, Outcome.of("check-key", "-d", "/spill/evt", out).status());
    assertFails("-a appends", "concat", "-i", list, "-o", out);
    assertFails("0 to 9", "concat", "-z", 10, input);
    assertFails("1 or 2", "concat", "-t", 3, input);
    assertFails("also an input", "concat", "-o", input, input);
  }

  @Test
  void anUntidyListReadsAsACleanOne() throws IOException {
    Location first = file(Location.parse("memory:mesure été 1"), events(array(1)));
    Path second = input("in 2.h5", events(array(2)));
    Location out = fresh();
    output(
        "concat",
        "-o",
        out,
        "-i",
        list("\uFEFF" + first + " \t\r\n\r\n  \r\n# no.h5\r\n" + second));
    assertArrayEquals(array(1, 2), longs(out, "spill/evt"));
    assertFails("names no files", "concat", "-i", list("# nothing\n"));
    assertFails("not text in UTF-8", "concat", "-i", second);
    assertFails("no such list", "concat", "-i", folder.resolve("none.txt"));
  }

  @Test
  void eachProblemGetsALine() {
    Outcome outcome =
        Outcome.of("concat", "-k", "evt", "-o", fresh(), file(events(array(1, 1), 2)));
    assertEquals(2, outcome.status());
    assertEquals(2, outcome.err().lines().filter(line -> line.startsWith("jvol: memory:")).count());
  }

  @Test
  void addKeyTakesTheOriginalsFlags() {
    Location file = file(events(array(1, 3), 3));
    assertEquals(
        "/spill/evt.seq_cnt\n",
        output("add-key", "-v", "-a", "-c", "-r", "^h\\(it\\)\\{1\\}s$", "-k", "/spill/evt", file));
    assertFails("-f replaces", "add-key", "-a", "-k", "/spill/evt", file);
    assertEquals(4, output("add-key", "-vfca", "-k", "/spill/evt", file).lines().count());
    assertFails("/spill/run", "add-key", file);
  }

  @Test
  void filesSortByTheirFirstElements() throws IOException {
    BiFunction<Integer, Integer, Path> run =
        (number, subrun) ->
            input(
                number + "_" + subrun + ".h5",
                root -> {
                  column(root, "spill/run", INT32, number, 99);
                  column(root, "spill/subrun", INT32, subrun, subrun);
                });
    List<String> names =
        Stream.of(run.apply(-1, 5), run.apply(9, 2), run.apply(9, 10), run.apply(10, 0))
            .map(Path::toString)
            .toList();
    Path list = list(String.join("\r\n", names.get(3), names.get(2), names.get(0), names.get(1)));
    output("sort-files", "-o", list, list);
    assertEquals(names, Files.readAllLines(list));
    assertFails(
        "have the same /spill/run: [9]", "sort-files", "-k", "/spill/run", "-o", list, list);
    assertFails("also an input", "sort-files", "-o", names.get(0), list);
    assertEquals(
        4,
        Outcome.of("sort-files", "-d", "-o", list, list)
            .err()
            .lines()
            .filter(line -> line.contains("/spill/run: it has 99"))
            .count());
  }

  /** The original cuts one string of the case "plain", which jvol does only when told to. */
  @ParameterizedTest
  @CsvSource({
    "plain, --cut-strings",
    "keyed, -k evt",
    "contiguous, -c -k evt",
    "append, -k evt",
    "add_key, -z 1"
  })
  void theOriginalsOutputIsMatched(String name, String flags) throws IOException {
    String reference = System.getProperty("jvol.reference");
    assumeTrue(reference != null, "-Djvol.reference names no folder");
    Path source = Path.of(reference, "reference", "concat", name);
    Path out = folder.resolve("out.h5");
    concatList(source.resolve("list.txt"), out, flags);
    if (name.equals("append")) {
      concatList(source.resolve("list2.txt"), out, "-a " + flags);
    } else if (name.equals("add_key")) {
      output("add-key", "-a", "-k", "/spill/run,/spill/subrun,/spill/evt", out);
    }
    Path real = folder.resolve("real.h5");
    try (InputStream in = new GZIPInputStream(Files.newInputStream(source.resolve("out.h5.gz")))) {
      Files.copy(in, real);
    }
    assertEquals(digest(Location.of(real)), digest(Location.of(out)));
    assertEquals(storage(Location.of(real)), storage(Location.of(out)));
  }

  private static void concatList(Path list, Path out, String flags) throws IOException {
    List<Object> args = new ArrayList<>(List.of("concat", "-o", out));
    args.addAll(List.of(flags.split(" ")));
    Files.readAllLines(list).forEach(name -> args.add(list.resolveSibling(name)));
    assertEquals(0, Outcome.of(args.toArray()).status());
  }

  private ProcessBuilder process(String launcher, String arguments) {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", launcher + " \"$@\" " + arguments, "sh"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-Xmx128m",
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("UCX_TLS", "self,sm");
    return builder;
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void fiveThousandInputsNeedFewDescriptors() throws Exception {
    Path input = input("in.h5", events(array(1, 3), 3));
    for (int i = 0; i < 5000; i++) {
      Files.copy(input, folder.resolve(i + ".h5"));
    }
    list(IntStream.range(0, 5000).mapToObj(i -> i + ".h5\n").collect(Collectors.joining()));
    assertEquals(
        new Outcome(0, "", ""), Outcome.of(process("ulimit -n 256 && exec", "concat -q -k evt")));
    assertArrayEquals(
        LongStream.range(0, 5000).map(i -> 2 * i + 1).toArray(),
        longs(Location.of(folder.resolve("out.h5")), "hits/evt.seq"));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aKilledRunLeavesNoOutputOrTheOldOne() throws Exception {
    long[] noise = new Random(1).longs(500_000, 0, 1 << 20).toArray();
    Path input = input("in.h5", root -> column(root, "g/x", INT32, noise));
    list((input + "\n").repeat(2000));
    Path out = folder.resolve("out.h5");
    killWhileWriting("concat -q -z 1");
    assertFalse(Files.exists(out));
    output("concat", "-z", 1, "-o", out, input);
    killWhileWriting("concat -q -a");
    assertArrayEquals(noise, longs(Location.of(out), "g/x"));
    output("concat", "-a", "-o", out, input);
    assertEquals(2 * noise.length, longs(Location.of(out), "g/x").length);
  }

  private void killWhileWriting(String arguments) throws Exception {
    long before = folderBytes();
    Process process = process("exec", arguments).start();
    try {
      while (folderBytes() < before + (3 << 20)) {
        assertFalse(process.waitFor(10, TimeUnit.MILLISECONDS), "it ended by itself");
      }
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  private long folderBytes() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.mapToLong(path -> path.toFile().length()).sum();
    }
  }

  @ParameterizedTest
  @Tag("interop")
  @CsvSource({
    "${JVOL_MPIEXEC_MPICH:-mpiexec.mpich} -launcher fork -hosts 127.0.0.1 -iface lo",
    "'${JVOL_MPIEXEC_OPENMPI:-mpiexec.openmpi} --allow-run-as-root --oversubscribe --bind-to none"
        + " --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo'"
  })
  void moreRanksThanFilesWorkUnderMpiexec(String mpiexec) throws Exception {
    Path first = input("a.h5", events(array(1, 3), 3, 3));
    Path second = input("b.h5", events(array(3), 3));
    input("bad.h5", events(array(3), 4));
    Outcome done = Outcome.of(process(mpiexec + " -n 3", "concat -k evt a.h5 b.h5"));
    assertEquals(0, done.status(), done::toString);
    assertEquals(1, done.out().lines().filter(line -> line.endsWith("ranks 3")).count());
    Location out = Location.of(folder.resolve("out.h5"));
    Digest alone = digest(join(concat(Location.of(first), Location.of(second)).key("evt")));
    assertEquals(alone, digest(out));
    Outcome failed = Outcome.of(process(mpiexec + " -n 2", "concat -a a.h5 bad.h5"));
    assertEquals(2, failed.status());
    assertEquals(1, failed.err().lines().filter(line -> line.contains("the value 4")).count());
    assertEquals(alone, digest(out));
  }

  @Tag("interop")
  @Test
  void theVariableThatTheErrorNamesChoosesTheMpiLibrary() throws Exception {
    input("a.h5", events(array(1, 3), 3, 3));
    String mpiexec =
        "${JVOL_MPIEXEC_MPICH:-mpiexec.mpich} -launcher fork -hosts 127.0.0.1 -iface lo -n 2";
    Outcome failed = Outcome.of(process("JVOL_MPI_LIBRARY=none.so " + mpiexec, "concat a.h5"));
    assertTrue(failed.err().contains("set JVOL_MPI_LIBRARY to"), failed::toString);
    Outcome done = Outcome.of(process("JVOL_MPI_LIBRARY=libmpich.so.12 " + mpiexec, "concat a.h5"));
    assertTrue(done.status() == 0 && done.out().contains("ranks 2"), done::toString);
  }
}
