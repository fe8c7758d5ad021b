package io.github.jvol.tools.concat;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.UINT32;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.spi.Options;
import io.github.jvol.type.Datatype;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.function.Executable;

/** Small event files for the tests. */
public final class Events {
  private Events() {}

  public static Location fresh() {
    return Location.parse("memory:" + UUID.randomUUID());
  }

  public static Location file(Consumer<Group> content) {
    return file(fresh(), content);
  }

  public static Location file(Location location, Consumer<Group> content) {
    Jvol.create(location.with(Options.SYNC, false), content).close();
    return location;
  }

  /** Writes a dataset of one column. */
  public static void column(Group root, String path, Datatype type, long... values) {
    root.createDataset(path, DatasetSpec.of(type, values.length, 1)).write(values);
  }

  public static void texts(Group root, String path, Datatype type, String... values) {
    root.createDataset(path, DatasetSpec.of(type, values.length, 1)).write(values);
  }

  /** Events in /spill, and hits whose energy is ten times their event's number. */
  public static Consumer<Group> events(long[] spill, long... hits) {
    return root -> {
      column(root, "spill/evt", UINT32, spill);
      column(root, "hits/evt", UINT32, hits);
      column(root, "hits/energy", FLOAT32, LongStream.of(hits).map(evt -> 10 * evt).toArray());
    };
  }

  public static long[] array(long... values) {
    return values;
  }

  public static Concat concat(Location... inputs) {
    return Concat.of(List.of(inputs));
  }

  public static Location join(Concat concat) {
    Location output = fresh();
    concat.run(output);
    return output;
  }

  public static <T> T read(Location file, Function<Group, T> reader) {
    try (JvolFile open = Jvol.open(file)) {
      return reader.apply(open.root());
    }
  }

  public static long[] longs(Location file, String path) {
    return read(file, root -> root.dataset(path).readLongs());
  }

  public static Digest digest(Location file) {
    return read(file, Digest::of);
  }

  public static DatasetInfo info(Location file, String path) {
    return read(file, root -> StorageRules.describe(root.dataset(path)));
  }

  /** Returns how each dataset is stored. */
  public static Map<String, DatasetInfo> storage(Location file) {
    Map<String, DatasetInfo> all = new TreeMap<>();
    try (JvolFile open = Jvol.open(file)) {
      Listing.of(open.root())
          .nodes()
          .forEach(
              (path, node) -> {
                if (node instanceof Dataset dataset) {
                  all.put(path, StorageRules.describe(dataset));
                }
              });
    }
    return all;
  }

  /** Checks that a run is refused with all these words, and leaves no output. */
  static InvalidException assertRefused(Concat concat, Object... words) {
    Location output = fresh();
    InvalidException refusal = assertInvalid(() -> concat.run(output), words);
    assertThrows(NotFoundException.class, () -> Jvol.open(output));
    return refusal;
  }

  static InvalidException assertInvalid(Executable action, Object... words) {
    InvalidException refusal = assertThrows(InvalidException.class, action);
    for (Object word : words) {
      assertTrue(
          refusal.getMessage().contains(word.toString()), word + " in " + refusal.getMessage());
    }
    return refusal;
  }
}
