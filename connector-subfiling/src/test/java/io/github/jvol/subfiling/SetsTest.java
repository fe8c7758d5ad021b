package io.github.jvol.subfiling;

import static io.github.jvol.subfiling.Sets.at;
import static io.github.jvol.subfiling.Sets.digest;
import static io.github.jvol.subfiling.Sets.names;
import static io.github.jvol.subfiling.Sets.only;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.CopyOptions;
import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Transaction;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.testing.Child;
import io.github.jvol.spi.Locking;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class SetsTest {
  private static final String THREE = "subfiles=3&stripe=777&sync=false";

  @TempDir Path top;
  private Path folder;
  private Path stub;
  private Digest made;

  @BeforeEach
  void makeSet() throws IOException {
    folder = Files.createDirectory(top.resolve("run"));
    stub = folder.resolve("data.h5");
    made = Sets.make(at(stub, THREE));
  }

  private Path copy() throws IOException {
    return Sets.copy(folder, Files.createTempDirectory(top, "copy")).resolve("data.h5");
  }

  private static void assertNames(
      Class<? extends JvolException> kind, Object file, Executable work) {
    String message = assertThrows(kind, work).getMessage();
    assertTrue(message.contains(file.toString()), message);
  }

  @Test
  void theFilesAreNamedAndWrittenAsTheDriverDoes() throws IOException {
    Sets.make(at(stub, "subfiles=10&stripe=16KiB"));
    String stem = "data.h5.subfile_" + Files.getAttribute(stub, "unix:ino");
    List<String> subfiles =
        IntStream.rangeClosed(1, 10).mapToObj(k -> "%s_%02d_of_10".formatted(stem, k)).toList();
    assertEquals(
        Stream.concat(Stream.of("data.h5", stem + ".config"), subfiles.stream()).toList(),
        names(folder));
    assertEquals(
        "stripe_size=16384\naggregator_count=1\nsubfile_count=10\nhdf5_file=%s\nsubfile_dir=%s\n%s\n"
            .formatted(stub, folder, String.join("\n", subfiles)),
        Files.readString(only(folder, ".config")));
    assertArrayEquals(
        Arrays.copyOf(Files.readAllBytes(only(folder, "01_of_10")), 48), Files.readAllBytes(stub));
    assertEquals(0, Files.size(only(folder, "10_of_10")));
    Jvol.delete(stub);
    assertEquals(List.of(), names(folder));
  }

  @Test
  void theEnvironmentBeatsOptionsAndTheConfigBeatsBoth() throws IOException {
    Path parts = Files.createDirectory(top.resolve("parts"));
    Path configs = Files.createDirectory(top.resolve("configs"));
    Map<String, String> environment =
        Map.of(
            SubfilingSettings.STRIPE_SIZE,
            "0x800",
            SubfilingSettings.SUBFILE_PREFIX,
            parts.toString());
    String options = THREE + "&prefix=" + top + "&config-prefix=" + configs;
    Digest expected = Sets.make(at(stub, options, environment));
    assertEquals(List.of("data.h5"), names(folder));
    assertEquals(3, names(parts).size());
    assertEquals(new Striping(2048, 3), Config.read(only(configs, ".config")).striping());
    assertEquals(
        expected,
        digest(
            at(
                stub,
                "subfiles=5&stripe=999&prefix=" + parts,
                Map.of(
                    SubfilingSettings.STRIPE_SIZE,
                    "junk",
                    SubfilingSettings.CONFIG_PREFIX,
                    configs.toString()))));
    assertNames(CorruptException.class, "config-prefix", () -> digest(stub));

    Sets.make(at(stub, THREE, Map.of(SubfilingSettings.STRIPE_SIZE, "-1")));
    assertEquals(777, Config.read(only(folder, ".config")).striping().stripe());
    for (String bad : List.of("4k", "100")) {
      assertNames(
          InvalidException.class,
          SubfilingSettings.STRIPE_SIZE,
          () -> Sets.make(at(stub, THREE, Map.of(SubfilingSettings.STRIPE_SIZE, bad))));
    }
    assertThrows(NotFoundException.class, () -> Sets.make(at(stub, "prefix=" + top.resolve("no"))));
    assertEquals(5, names(folder).size());
  }

  @Test
  void stubsOfOneNameCanShareAPrefix() throws IOException {
    String options = THREE + "&prefix=" + Files.createDirectory(top.resolve("parts"));
    Path other = Files.createDirectory(top.resolve("other")).resolve("data.h5");
    Digest first = Sets.make(at(stub, options));
    Sets.make(at(other, options));
    Digest second = Sets.make(at(other, options + "&cache=0"));
    assertEquals(first, digest(at(stub, options)));
    assertEquals(second, digest(at(other, options)));
    assertEquals(8, names(top.resolve("parts")).size());
  }

  @Test
  void aCopyOpensChangesAndIsReplacedOnItsOwn() throws IOException {
    Path copy = copy();
    assertEquals(made, digest(copy));
    try (JvolFile file = Jvol.edit(copy)) {
      assertEquals(3, file.update(root -> root.createDataset("more", Sets.RAMP)));
      assertArrayEquals(Sets.RAMP, file.at(1).root().dataset("ramp").readInts());
    }
    assertEquals(Sets.make(at(copy, "subfiles=2&sync=false")), digest(copy));
    assertEquals(4, names(copy.getParent()).size());
    assertEquals(made, digest(stub));
  }

  @Test
  void aCopyFindsItsSubfilesInAFolderBelow() throws IOException {
    Digest expected =
        Sets.make(at(stub, THREE + "&prefix=" + Files.createDirectory(folder.resolve("p"))));
    Sets.copy(copy().getParent(), folder.resolve("backup"));
    assertEquals(expected, digest(copy()));
  }

  @Test
  void aFailedCreationLeavesTheOldSet() {
    List<String> before = names(folder);
    assertThrows(AlreadyExistsException.class, () -> Jvol.create(at(stub, THREE)));
    assertThrows(
        InvalidException.class,
        () -> Jvol.replace(at(stub, THREE), root -> root.createGroup("\0")));
    try (JvolFile file = Jvol.edit(stub);
        Transaction open = file.begin()) {
      assertThrows(BusyException.class, () -> Sets.make(at(stub, THREE)));
      assertThrows(BusyException.class, () -> fuse(stub, folder.resolve("out.h5")));
      open.commit();
    }
    assertEquals(before, names(folder));
    assertEquals(made, digest(stub));
  }

  @Test
  void variantsOfTheConfigReadTheSame() throws IOException {
    Path config = only(folder, ".config");
    String text = Files.readString(config);
    Files.createFile(top.resolve("outside"));
    for (String variant :
        List.of(
            text.replace("\n", "\r\n"),
            text + "\n\n \n",
            "\uFEFF" + text.strip(),
            text.replace("aggregator_count=1\nsubfile_count", "aggregator_count"),
            text.replaceAll("(?m)^data.*", "../outside")
                .replace(folder.toString(), top.toString()))) {
      Files.writeString(config, variant);
      assertEquals(made, digest(stub), variant);
    }
    Jvol.delete(stub);
    assertEquals(List.of("outside", "run"), names(top));
  }

  @Test
  void aWrongConfigIsNamed() throws IOException {
    Path config = only(folder, ".config");
    String text = Files.readString(config);
    for (String stripe :
        List.of("1554", "778", "7", "0", "-777", "", "777\nstripe_size=5", "9".repeat(19))) {
      Files.writeString(config, text.replace("size=777", "size=" + stripe));
      assertNames(CorruptException.class, "data.h5.subfile_", () -> digest(stub));
    }
    Files.writeString(config, text.replace("size=777", "size=1554"));
    assertNames(
        CorruptException.class, "superblock says 3 with stripes of 777", () -> digest(stub));
    Files.writeString(config, text.replace("subfile_count=3", "subfile_count=2"));
    assertNames(CorruptException.class, config.getFileName(), () -> digest(stub));
    Files.delete(config);
    assertNames(CorruptException.class, "no config", () -> digest(stub));
    assertEquals(made, digest(at(stub, THREE)));
  }

  @Test
  void twoConfigsThatFitAreBothNamed() throws IOException {
    Path copy = copy();
    for (Path file : SubfileSet.list(copy.getParent()).subList(1, 5)) {
      Files.copy(file, Path.of(file.toString().replaceFirst("subfile_\\d+", "subfile_1")));
    }
    assertNames(CorruptException.class, "subfile_1.config", () -> digest(copy));
    assertNames(CorruptException.class, only(folder, ".config").getFileName(), () -> digest(copy));
    Files.delete(copy.resolveSibling("data.h5.subfile_1_2_of_3"));
    assertEquals(made, digest(copy));
  }

  @Test
  void aSetCopiedOverAnotherIsNotTakenForIt() throws IOException {
    Path other = Files.createDirectory(top.resolve("other"));
    Digest restored;
    try (JvolFile file = Jvol.create(at(other.resolve("data.h5"), THREE))) {
      restored = Digest.of(file.root());
    }
    Path oldConfig = only(folder, ".config");
    Sets.copy(other, folder);
    assertNames(CorruptException.class, oldConfig, () -> digest(stub));
    assertNames(CorruptException.class, only(other, ".config").getFileName(), () -> digest(stub));
    assertNames(CorruptException.class, "move the config", () -> digest(stub));
    Files.move(
        oldConfig, Files.createDirectory(folder.resolve("old")).resolve(oldConfig.getFileName()));
    assertEquals(restored, digest(stub));
  }

  @Test
  void aSubfileThatLacksOneByteIsNamed() throws IOException {
    for (int k = 1; k <= 3; k++) {
      Path copy = copy();
      Path subfile = only(copy.getParent(), k + "_of_3");
      Files.write(
          subfile, Arrays.copyOf(Files.readAllBytes(subfile), (int) Files.size(subfile) - 1));
      assertNames(CorruptException.class, subfile, () -> digest(copy));
    }
  }

  @Test
  void aSetWithTinyStripesIsOnlyRead() throws IOException {
    assertOnlyACopyCanChange(0, 7, "stripes below 128");
  }

  @Test
  void aSetWhoseSuperblockLiesAcrossTwoStripesIsOnlyRead() throws IOException {
    assertOnlyACopyCanChange(512, 130, "across two stripes");
  }

  private void assertOnlyACopyCanChange(int userBlock, int stripe, String refusal)
      throws IOException {
    Path plain = top.resolve("plain.h5");
    Digest expected = Sets.make(Location.of(plain));
    byte[] content = Files.readAllBytes(plain);
    byte[] bytes = new byte[userBlock + content.length];
    System.arraycopy(content, 0, bytes, userBlock, content.length);
    Path tiny = Files.createFile(top.resolve("tiny.h5"));
    SubfileSet set =
        new SubfileSet(tiny, "1", new Config(new Striping(stripe, 2), 1, "", ""), top, top);
    set.writeConfig(false, Locking.REQUIRED);
    for (int i = 0; i < 2; i++) {
      ByteArrayOutputStream part = new ByteArrayOutputStream();
      for (int at = stripe * i; at < bytes.length; at += 2 * stripe) {
        part.write(bytes, at, Math.min(stripe, bytes.length - at));
      }
      Files.write(set.subfile(i), part.toByteArray());
    }
    assertEquals(expected, digest(tiny));
    assertNames(
        UnsupportedException.class,
        refusal,
        () -> {
          try (JvolFile file = Jvol.edit(tiny)) {
            file.update(root -> root.createGroup("new"));
          }
        });
    try (JvolFile source = Jvol.open(tiny);
        JvolFile copy =
            Jvol.create(
                top.resolve("copy.h5"),
                root -> root.copyContent(source.root(), CopyOptions.defaults()))) {
      assertEquals(expected, Digest.of(copy.root()));
      copy.update(root -> root.createGroup("new"));
    }
  }

  /** It starts a set, says so, and never gives it its name. */
  public static final class Creator {
    private Creator() {}

    public static void main(String[] args) {
      Jvol.replace(
              args[0],
              root -> {
                System.out.println("started");
                while (true) {
                  LockSupport.park();
                }
              })
          .close();
    }
  }

  @Test
  void whatAKilledCreatorLeftGoesWithTheNextSet() throws IOException {
    try (Child creator = Child.java(Creator.class, "subfiling:" + stub + "?" + THREE)) {
      assertEquals("started", creator.readLine());
    }
    assertEquals(made, digest(stub));
    // The links keep the next stub from getting an inode that was in use here.
    for (String name : names(folder)) {
      Files.createLink(top.resolve(name), folder.resolve(name));
    }
    Sets.make(at(stub, THREE));
    assertEquals(5, names(folder).size(), names(folder)::toString);
  }

  @Test
  void aMissingOrShortSubfileIsNamed() throws IOException {
    for (int k = 1; k <= 3; k++) {
      Path copy = copy();
      Path subfile = only(copy.getParent(), k + "_of_3");
      try (JvolFile open = Jvol.open(copy)) {
        for (long size : new long[] {Files.size(subfile) - 200, 3 * 777, 300, 10, 0}) {
          try (RandomAccessFile file = new RandomAccessFile(subfile.toFile(), "rw")) {
            file.setLength(size);
          }
          assertNames(CorruptException.class, subfile, () -> digest(copy));
          assertNames(CorruptException.class, subfile, () -> fuse(copy, top.resolve("out.h5")));
        }
        assertThrows(JvolException.class, () -> open.root().dataset("ramp").readInts());
      }
      Files.delete(subfile);
      assertNames(CorruptException.class, subfile, () -> digest(copy));
    }
    assertFalse(Files.exists(top.resolve("out.h5")));
  }

  private static void fuse(Path stub, Path output) {
    new SubfilingConnector().fuse(Sets.request(stub), output, (done, all) -> {});
  }

  @Test
  void fusingKeepsTheHistoryAndTheSet() throws IOException {
    Path fused = top.resolve("fused.h5");
    fuse(stub, fused);
    try (JvolFile plain = Jvol.open("native:" + fused);
        JvolFile set = Jvol.open(stub)) {
      assertEquals(made, Digest.of(plain.root()));
      assertEquals(set.epochs(), plain.epochs());
      assertEquals(set.at(1).digest(), plain.at(1).digest());
    }
    try (JvolFile plain = Jvol.edit(Files.copy(fused, top.resolve("changed.h5")))) {
      assertEquals(3, plain.update(root -> root.createDataset("more", Sets.RAMP)));
      assertEquals(made, plain.at(2).digest());
    }
    assertThrows(AlreadyExistsException.class, () -> fuse(stub, stub));
    assertThrows(InvalidException.class, () -> fuse(stub, only(folder, "1_of_3")));

    // This is what h5fuse leaves: a whole file in the stub's place.
    Files.write(stub, Files.readAllBytes(fused));
    try (JvolFile set = Jvol.edit(at(stub, ""))) {
      set.update(root -> root.createDataset("more", Sets.RAMP));
    }
    assertEquals(made, digest(stub));
  }

  @Test
  void relinkingGivesACopyTheNamesOfANewSet() throws IOException {
    Path copy = copy();
    String oldId = Files.getAttribute(stub, "unix:ino").toString();
    String newId = Files.getAttribute(copy, "unix:ino").toString();
    for (int run = 0; run < 2; run++) {
      Path config = new SubfilingConnector().relink(Sets.request(copy));
      assertEquals(
          names(folder).stream().map(name -> name.replace(oldId, newId)).toList(),
          names(copy.getParent()));
      assertEquals(
          Files.readString(only(folder, ".config"))
              .replace("subfile_" + oldId, "subfile_" + newId)
              .replace(folder.toString(), copy.getParent().toString()),
          Files.readString(config));
      assertEquals(made, digest(copy));
    }
  }

  @Test
  void aUrlIsRefused() {
    String url = "subfiling:http://127.0.0.1/data.h5";
    assertNames(UnsupportedException.class, "takes no URL", () -> Jvol.open(url));
    assertNames(UnsupportedException.class, "takes no URL", () -> Jvol.create(url));
    assertNames(UnsupportedException.class, "takes no URL", () -> Jvol.delete(url));
  }
}
