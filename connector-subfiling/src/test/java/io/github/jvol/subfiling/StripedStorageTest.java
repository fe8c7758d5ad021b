package io.github.jvol.subfiling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.testing.FailureSweep;
import io.github.jvol.h5.testing.LibrarySweep;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.VariedCommits;
import io.github.jvol.spi.Locking;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StripedStorageTest {
  private static final Striping ODD = new Striping(777, 3);

  private static StripedStorage over(SimulatedMachine machine, Striping striping, int threads) {
    List<Storage> subfiles =
        IntStream.range(0, striping.count()).mapToObj(i -> machine.open("sub" + i)).toList();
    return new StripedStorage(striping, subfiles, machine.open("stub"), 48, threads);
  }

  @ParameterizedTest
  @CsvSource({"1,3,300", "7,1,300", "777,12,30000", "4096,3,3000000", "70000,4,3000000"})
  void actsLikeOneArrayWithTheDocumentedMapping(int stripe, int count, int span) {
    SimulatedMachine machine = new SimulatedMachine();
    StripedStorage storage = over(machine, new Striping(stripe, count), 4);
    Random random = new Random(stripe);
    byte[] model = new byte[2 * span];
    int size = 0;
    for (int round = 0; round < (span > 100_000 ? 6 : 200); round++) {
      byte[] bytes = new byte[round == 1 ? span : 1 + random.nextInt(span / (round % 3 * 20 + 1))];
      random.nextBytes(bytes);
      int at = random.nextInt(span);
      storage.write(at, ByteBuffer.wrap(bytes));
      System.arraycopy(bytes, 0, model, at, bytes.length);
      size = Math.max(size, at + bytes.length);
      if (round % 5 == 3) {
        storage.fillOut(size);
        size = random.nextInt(size);
        storage.truncate(size);
        Arrays.fill(model, size, model.length, (byte) 0);
      }
      assertEquals(size, storage.stamp().size());
      int from = random.nextInt(size + 1);
      ByteBuffer read = ByteBuffer.allocate(span);
      storage.read(from, read);
      assertEquals(ByteBuffer.wrap(model, from, Math.min(span, size - from)), read.flip());
    }
    storage.fillOut(size);
    List<byte[]> subfiles =
        IntStream.range(0, count).mapToObj(i -> machine.get("sub" + i)).toList();
    assertEquals(size, subfiles.stream().mapToInt(bytes -> bytes.length).sum());
    for (int a = 0; a < size; a++) {
      assertEquals(
          model[a], subfiles.get(a / stripe % count)[a / stripe / count * stripe + a % stripe]);
    }
  }

  /** One thread keeps the order of the operations, and so a sweep, the same in every run. */
  private static SimulatedMachine withEmptySet(Striping striping) {
    SimulatedMachine machine = new SimulatedMachine();
    Jvol.create(VariedCommits.locationOf(() -> over(machine, striping, 1))).close();
    return machine;
  }

  private static FailureSweep sweep(SimulatedMachine machine) {
    return VariedCommits.sweep(machine, on -> over(on, ODD, 1));
  }

  @Test
  void aCrashLeavesTheOldEpochOrTheNew() {
    assertTrue(sweep(withEmptySet(ODD)).crashes() > 10L * VariedCommits.STEPS);
  }

  @Test
  void anErrorLeavesTheOldEpochOrTheNew() {
    assertTrue(sweep(withEmptySet(ODD)).errors() > 10L * VariedCommits.STEPS);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void theSweepFailsIfOneSubfileIsNotSynced(int subfile) {
    SimulatedMachine machine = withEmptySet(ODD);
    machine.skipSyncs(sync -> sync % ODD.count() == subfile);
    var failure = assertThrows(AssertionError.class, sweep(machine)::crashes);
    assertTrue(failure.getMessage().startsWith("moment "), failure.getMessage());
  }

  /** A patch that crosses a stripe is two writes, and the library fails on half of one. */
  @Test
  @Tag("interop")
  void theLibraryReadsAndWritesTheJoinedSetAfterAKillAtAnyMoment(@TempDir Path folder)
      throws IOException {
    SimulatedMachine machine = withEmptySet(ODD);
    LibrarySweep.run(machine, () -> over(machine, ODD, 1), () -> joined(machine), folder);
  }

  private static byte[] joined(SimulatedMachine machine) {
    List<byte[]> parts = IntStream.range(0, 3).mapToObj(i -> machine.get("sub" + i)).toList();
    int rows = parts.stream().mapToInt(part -> part.length / 777 + 1).max().orElseThrow();
    byte[] all = new byte[rows * 3 * 777];
    for (int i = 0; i < 3; i++) {
      for (int at = 0; at < parts.get(i).length; at++) {
        all[(at / 777 * 3 + i) * 777 + at % 777] = parts.get(i)[at];
      }
    }
    return all;
  }

  @Test
  void fusingFinishesTheCommitOfAKilledWriter(@TempDir Path folder) throws IOException {
    SimulatedMachine machine = withEmptySet(ODD);
    List<SimulatedMachine> moments = new ArrayList<>();
    try (JvolFile file = Jvol.edit(VariedCommits.locationOf(() -> over(machine, ODD, 1)))) {
      machine.observe(() -> moments.add(machine.afterKill()));
      file.update(root -> root.createGroup("added"));
    }
    for (int moment = 0; moment < moments.size(); moment++) {
      Path stub = Files.createFile(folder.resolve(moment + ".h5"));
      SubfileSet set = new SubfileSet(stub, "1", new Config(ODD, 1, "", ""), folder, folder);
      set.writeConfig(false, Locking.REQUIRED);
      for (int i = 0; i < ODD.count(); i++) {
        Files.write(set.subfile(i), moments.get(moment).get("sub" + i));
      }
      Path fused = folder.resolve("fused" + moment + ".h5");
      new SubfilingConnector().fuse(Sets.request(stub), fused, (done, all) -> {});
      // Without its anchor, the file is what other libraries see.
      byte[] bytes = Files.readAllBytes(fused);
      long end = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(28);
      Files.write(fused, Arrays.copyOf(bytes, (int) end));
      assertEquals(Sets.digest(stub), Sets.digest(fused), "moment " + moment);
    }
  }
}
