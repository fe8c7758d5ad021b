package io.github.jvol.tck.rules;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.INT16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.primitives.Bytes;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.FileId;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Options;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Pipelines;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Section 10: the hash of a file's name, and the digest of its content. */
public abstract class HashingRules extends Topic {
  private static final Map<String, String> VECTORS =
      Map.ofEntries(
          Map.entry("", "8dc595627521b8624201bb072e27626c"),
          Map.entry("a", "64894a4e702b9178af8c1a6f69cb28d2"),
          Map.entry("abcdefg", "649f8091b870bca8af8c1a6f4b2ccd6c"),
          Map.entry("abcdefgh", "649f8091b870bc60438c1a6f4b2ccd6c"),
          Map.entry("abcdefghi", "649f8091b870bc60f66f1a6f4b2ccd6c"),
          Map.entry("abcdefghijklmno", "649f8091b870bc60f6dd73959d1c6004"),
          Map.entry("abcdefghijklmnop", "649f8091b870bc60f6dd73959d1c6094"),
          Map.entry("abcdefghijklmnopq", "d7be43091bb3de07291e92fa85b6d44a"),
          Map.entry("abcdefghijklmnopqrstuvwxyz012345", "d7b824f3595fd181132d3f340ca17c50"),
          Map.entry("abcdefghijklmnopqrstuvwxyz0123456", "db7c2f2eae53a0bc0077bc2abd4e4d63"),
          Map.entry("donn\u00e9es_\u00b5_\u6570\u636e.h5", "4a62bd0faf281293618ec7e209e8bcb2"),
          Map.entry(
              "/data/run/2016/detector/near/r00011981_s06_t00/events.calibrated.h5",
              "5ba24e5fc4c6f85e9d1d2fa787fb138a"),
          Map.entry(
              "/data/run/sim003/checkpoints/fields/timestep_009.h5",
              "795d76848609f680ce7282f108f57799"),
          Map.entry(
              "/data/run/sim008/checkpoints/fields/timestep_000.h5",
              "795d76848609f680ce7282f108f57799"));

  /** The names of the last two vectors, with no folders, so that any connector can hold them. */
  @SuppressWarnings("InlineFormatString")
  private static final String COLLIDING = "-data-run-sim%03d-checkpoints-fields-timestep_%03d.h5";

  private static final String FIXED_DATASET =
      "{\"kind\":\"dataset\",\"shape\":[2],\"class\":\"integer\","
          + "\"sha256\":\"ad47ab1aede0a7b8af007a36d82ccbbee709bec1066af6f44fed82bd2cb490ed\","
          + "\"attributes\":{";

  private static final String FIXED_ATTRIBUTE =
      "\"a\":{\"shape\":[],\"class\":\"compound\","
          + "\"sha256\":\"d5338fe2ea54791bd90e5da8e64a2c5d4a8c9056cf6d6da482fb4c2670a6ab91\"}";

  private record Pair(float number, String text) {}

  /** The definition, in big integers. */
  static String hash(String name) {
    BigInteger prime = BigInteger.ONE.shiftLeft(88).add(BigInteger.valueOf(0x13b));
    BigInteger hash = new BigInteger("6c62272e07bb014262b821756295c58d", 16);
    byte[] bytes = name.getBytes(UTF_8);
    for (int at = 0; at < bytes.length; at += 16) {
      byte[] block = Arrays.copyOfRange(bytes, at, at + 16);
      Bytes.reverse(block);
      hash = hash.xor(new BigInteger(1, block)).multiply(prime).mod(BigInteger.ONE.shiftLeft(128));
    }
    byte[] result = hash.setBit(128).toByteArray();
    Bytes.reverse(result);
    return HexFormat.of().formatHex(result, 0, 16);
  }

  /** Returns the name that is hashed: in a stack, that of the innermost file. */
  static String hashedName(Location file) {
    return file.resolve().request().name();
  }

  @Rule(value = "10.1", writes = false)
  void hashGivesTheVectors() {
    VECTORS.forEach(
        (name, expected) -> {
          assertEquals(expected, hash(name), "the definition, for '" + name + "'");
          assertEquals(expected, FileId.of(name).toString(), "FileId, for '" + name + "'");
        });
  }

  @Rule(value = "10.2", edits = false)
  void idIsTheHashOfTheNameAsGiven() {
    // A JVM in the POSIX locale cannot spell other letters in a path.
    boolean unicode = "UTF-8".equals(System.getProperty("sun.jnu.encoding"));
    for (String ending : List.of(".h5", " Mixed Case.H5", unicode ? "-\u00b5\u6570.h5" : "-u.h5")) {
      Location file = named(freshStem() + ending);
      String expected = hash(hashedName(file));
      try (JvolFile created = Jvol.create(file)) {
        assertEquals(expected, created.id().toString(), "the id of the new " + file);
      }
      assertEquals(
          expected, open(file.with(Options.CACHE, 1L << 20)).id().toString(), "the id of " + file);
    }
  }

  @Rule(value = "10.3", edits = false)
  void collidingNamesAreDifferentFiles() {
    List<Location> pair = collidingPair();
    Location first = pair.get(0);
    Location second = pair.get(1);
    Jvol.create(first, Generations::advance).close();
    RuleChecks.refused(NotFoundException.class, "opening the other name", () -> Jvol.open(second));
    assertThrows(NotFoundException.class, () -> Jvol.delete(second), "deleting the other name");
    if (isCreateOnly()) {
      Jvol.create(second).close();
      Jvol.replace(second).close();
      CreateOnlyRules.holds(first, 1);
      Jvol.delete(first);
      CreateOnlyRules.holds(second, 0);
      return;
    }
    try (JvolFile one = Jvol.edit(first);
        JvolFile other = Jvol.create(second)) {
      assertEquals(one.id(), other.id(), "the ids");
      one.update(
          root -> {
            Generations.advance(root);
            Generations.commit(other, 3);
          });
    }
    Generations.checkHistory(second, 0, 3);
    Jvol.replace(second).close();
    Generations.checkHistory(first, 0, 2);
    Jvol.delete(first);
    Generations.checkHistory(second, 0, 0);
  }

  /** Whether two endings collide depends on all before them, and on where the blocks begin. */
  private List<Location> collidingPair() {
    for (int attempt = 0; attempt < 100; attempt++) {
      String stem = freshStem();
      String start = hashedName(plan().under(stem));
      String padding = "_".repeat(-start.getBytes(UTF_8).length & 15);
      Map<FileId, String> seen = new HashMap<>();
      for (int i = 0; i < 10_000; i++) {
        String ending = padding + String.format(Locale.ROOT, COLLIDING, i / 100, i % 100);
        String earlier = seen.put(FileId.of(start + ending), ending);
        if (earlier != null) {
          return List.of(named(stem + earlier), named(stem + ending));
        }
      }
    }
    throw new AssertionError("the kit found no colliding names under " + plan().location());
  }

  @Rule(value = "10.4", edits = false)
  void digestDependsOnContentAlone() {
    List<UnaryOperator<DatasetSpec>> storages =
        new ArrayList<>(
            List.of(
                DatasetSpec::compact,
                DatasetSpec::contiguous,
                spec -> spec.chunks(1),
                spec -> spec.chunks(2).fill(-2)));
    Pipelines.available(this).forEach(filter -> storages.add(spec -> spec.filter(filter)));
    Map<String, String> expected =
        new HashMap<>(Map.of("/", "{\"kind\":\"group\",\"attributes\":{}}"));
    roundTrip(
        root -> {
          for (Endian order : List.of(Endian.LITTLE, Endian.BIG)) {
            if (!storable().dataset(INT16.withOrder(order))) {
              continue;
            }
            for (UnaryOperator<DatasetSpec> storage : storages) {
              String path = "/d" + expected.size();
              Dataset dataset =
                  root.createDataset(
                      path, storage.apply(DatasetSpec.of(INT16.withOrder(order), 2)));
              dataset.write(new int[] {1, -2});
              Datatype pair =
                  CompoundType.of("number", FLOAT32.withOrder(order))
                      .with("text", Datatypes.string(4));
              boolean labelled = storable().attribute(pair);
              if (labelled) {
                dataset
                    .attributes()
                    .put("a", pair, Shape.SCALAR, Memory.of(List.of(new Pair(1.5f, "hi"))));
              }
              expected.put(path, FIXED_DATASET + (labelled ? FIXED_ATTRIBUTE : "") + "}}");
            }
          }
        },
        root -> RuleChecks.sameEntries(expected, Digest.of(root).entries()));
  }
}
