package io.github.jvol.h5.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.testing.Child;
import io.github.jvol.h5.testing.Samples;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A damaged file gives a result or one of our exceptions, soon and in a small heap. */
class DamageTest {
  @TempDir static Path folder;

  @BeforeAll
  static void unpack() throws IOException {
    Samples.unpack(folder);
  }

  private static Digest digest(String name, byte[] bytes) {
    try (JvolFile file = Jvol.open(Damage.locate(folder.resolve(name), bytes))) {
      return Digest.of(file.root());
    }
  }

  @Test
  void aFileThatIsCutShortIsRefusedAtOnce() throws IOException {
    for (String name : List.of("structures-0-short-narrow-block.h5", "structures-200.h5")) {
      byte[] whole = Files.readAllBytes(folder.resolve(name));
      for (int size = whole.length - 1;
          size >= 0;
          size -= size > 1200 ? 997 : size > 200 ? 13 : 1) {
        Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(whole, size));
        assertThrows(CorruptException.class, () -> Jvol.open("native:" + cut), name + " " + size);
      }
    }
  }

  @Test
  void anObjectWithoutItsHeaderIsDamagedNotAbsent() throws IOException {
    Path path = folder.resolve("structures-110.h5");
    byte[] bytes = Files.readAllBytes(path);
    try (JvolFile file = Jvol.open(path)) {
      bytes[(int) file.root().get("records").token().value()] = 0;
    }
    try (JvolFile file = Jvol.open(Damage.locate(path, bytes))) {
      String message =
          assertThrows(CorruptException.class, () -> file.root().find("records")).getMessage();
      assertTrue(message.contains("/records: the object header at address"), message);
      assertEquals(3, file.root().group("few").names().size());
    }
  }

  @Test
  void aFlippedBitUnderAChecksumNeverChangesAValue() throws IOException {
    String name = "structures-110-short-shared.h5";
    byte[] whole = Files.readAllBytes(folder.resolve(name));
    Digest expected = digest(name, whole);
    Random random = new Random(2);
    Set<String> refused = new TreeSet<>();
    for (int[] block : Damage.checksummedBlocks(whole)) {
      String signature = new String(whole, block[0], 4, StandardCharsets.ISO_8859_1);
      if (refused.contains(signature)) {
        continue;
      }
      byte[] bytes = whole.clone();
      int at = random.nextInt(block[1] - 4, block[1] + 4);
      bytes[at] = (byte) (bytes[at] ^ 4);
      try {
        // Some blocks are no longer in use, and a digest needs no index by creation order.
        assertEquals(expected, digest(name, bytes));
      } catch (CorruptException e) {
        String place = block[0] == 0 ? "the superblock" : " at address " + block[0];
        assertTrue(e.reason().endsWith(place + " fails its checksum"), e.reason());
        refused.add(signature);
      }
    }
    assertEquals(
        "BTHD BTIN BTLF EADB EAHD EAIB EASB FADB FAHD FHIB FRHP OCHK OHDR SMTB \211HDF",
        String.join(" ", refused));
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void randomDamageGivesAResultOrOurException() throws IOException {
    List<String> args = new ArrayList<>(List.of("1", "25"));
    Samples.list(folder).forEach(file -> args.add(file.toString()));
    try (Child child = Child.java(Damage.class, args.toArray(String[]::new))) {
      String line = child.readLine();
      assertTrue(line != null && line.matches("read [1-9]\\d+ refused [1-9]\\d+"), line);
    }
  }
}
