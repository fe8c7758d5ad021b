package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.model.Elements;
import io.github.jvol.s3.testing.Minio;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Like {@link FrozenFilesTest}, for the objects of {@code s3-kv} and for jvol's notes in Zarr. */
class FrozenStoresTest {
  private static final Path FROZEN = Path.of("src/test/frozen-stores");

  @TempDir Path folder;

  enum Phase {
    SOLID,
    LIQUID
  }

  /** Has what plain Zarr would lose. */
  private static void fillArrays(Group root) {
    root.attributes().put("narrow", new short[] {1, -2});
    root.attributes().put("phase", new Phase[] {Phase.LIQUID});
    root.attributes().put("undefined", Float.NaN);
    root.createDataset("phases", List.of(Phase.SOLID, Phase.LIQUID));
    root.createDataset("names", new String[] {"größer", ""});
    root.createDataset(
            "g/rows",
            DatasetSpec.of(Datatypes.INT16, 0, 3).unlimited(0).chunks(2, 3).fill(-1).deflate(1))
        .append(new int[] {1, 2, 3});
  }

  /** Adds arrays of several chunks, which shards can hold. Null strings are noted by chunk. */
  private static void fillChunks(Group root) {
    fillArrays(root);
    root.dataset("g/rows").append(IntStream.range(0, 12).toArray());
    Dataset gaps = root.createDataset("gaps", DatasetSpec.of(String.class, 5).chunks(2));
    Elements mostlyNull = Elements.allocate(gaps.type(), 5);
    mostlyNull.setString(0, new byte[] {'a'});
    mostlyNull.setString(2 * gaps.type().size(), new byte[0]);
    gaps.write(Memory.of(mostlyNull));
  }

  private static Location inBucket(String bucket) {
    return Location.parse("s3-kv://" + bucket + "/frozen?endpoint=" + Minio.shared().endpoint());
  }

  @ParameterizedTest
  @ValueSource(strings = {"zarr-1.zip", "zarr-format2-1.zip", "zarr-shards-1.zip"})
  void aZarrStoreHasItsExactTypes(String archive) throws IOException {
    FrozenFilesTest.unpack(FROZEN.resolve(archive), folder);
    if (archive.contains("shards")) {
      assertTrue(
          Files.readString(folder.resolve("frozen/gaps/zarr.json")).contains("sharding_indexed"));
    }
    Consumer<Group> fill =
        archive.equals("zarr-1.zip") ? FrozenStoresTest::fillArrays : FrozenStoresTest::fillChunks;
    try (JvolFile frozen = Jvol.open("zarr:" + folder.resolve("frozen"));
        JvolFile model = Jvol.replace("memory:frozen-zarr", fill)) {
      assertEquals(model.at(1).digest(), frozen.snapshot().digest());
      Dataset rows = frozen.root().dataset("g/rows");
      assertEquals(model.root().dataset("g/rows").shape(), rows.shape());
      assertEquals(model.root().dataset("g/rows").filters(), rows.filters());
    }
  }

  @Tag("interop")
  @ParameterizedTest
  @ValueSource(strings = "s3-kv-3.zip")
  void everyEpochInABucketOpensAndTheFileCanGoOn(String archive) throws IOException {
    FrozenFilesTest.unpack(FROZEN.resolve(archive), folder);
    String bucket = Minio.shared().newPrivateBucket();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Minio.shared().put(bucket, folder.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    FrozenFilesTest.checkHistory(inBucket(bucket), true);
  }

  /** Writes the archive that {@code -Djvol.freeze=s3-kv-3} or {@code zarr-1} names. */
  @Test
  @EnabledIfSystemProperty(named = "jvol.freeze", matches = "(zarr(-format2|-shards)?|s3-kv)-\\d+")
  void freeze() throws IOException {
    String name = System.getProperty("jvol.freeze");
    Path archive = FROZEN.resolve(name + ".zip");
    assertFalse(Files.exists(archive), archive + " is frozen");
    if (name.startsWith("zarr")) {
      String options =
          name.contains("format2") ? "?format=2" : name.contains("shards") ? "?shards=1MiB" : "";
      Jvol.create("zarr:" + folder.resolve("frozen") + options, FrozenStoresTest::fillChunks)
          .close();
    } else {
      String bucket = Minio.shared().newPrivateBucket();
      History.writeWithVersions(inBucket(bucket));
      for (String key : Minio.shared().keys(bucket)) {
        Files.createDirectories(folder.resolve(key).getParent());
        Files.write(folder.resolve(key), Minio.shared().get(bucket, key));
      }
    }
    FrozenFilesTest.pack(folder, archive);
  }
}
