package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Location;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Filters;
import io.github.jvol.tools.concat.OutputPlan.Target;
import io.github.jvol.tools.concat.Schema.Column;
import io.github.jvol.tools.concat.Schema.Table;
import io.github.jvol.type.Datatype;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The output of earlier runs, and the checks that an append must pass. */
final class EarlierOutput {
  private final Location location;
  private final Listing listing;
  private final Problems problems;

  EarlierOutput(Location location, Group root, Problems problems) {
    this.location = location;
    this.problems = problems;
    listing = Listing.of(root);
  }

  /** Takes the keys that the inputs lack for gone, and returns their paths. */
  List<String> dropKeys(Schema schema) {
    List<String> keys =
        listing.nodes().keySet().stream()
            .filter(this::has)
            .flatMap(path -> Stream.of(path + Schema.KEY_SUFFIX, path + Schema.COUNT_SUFFIX))
            .filter(key -> has(key) && !schema.columns.containsKey(key))
            .toList();
    keys.forEach(listing.nodes()::remove);
    return keys;
  }

  boolean has(String path) {
    return listing.dataset(path) != null;
  }

  /** Tells whether a dataset has a key beside it, of either form. */
  boolean hasKeyOf(String path) {
    return has(path + Schema.KEY_SUFFIX) || has(path + Schema.COUNT_SUFFIX);
  }

  /** Returns the name of the identifier whose key the output has and the inputs lack, if any. */
  @Nullable String keyName(Schema schema) {
    return schema.columns.keySet().stream()
        .filter(path -> Listing.parent(path).equals(Schema.INDEX_GROUP) && hasKeyOf(path))
        .filter(path -> !schema.columns.containsKey(path + Schema.KEY_SUFFIX))
        .filter(path -> !schema.columns.containsKey(path + Schema.COUNT_SUFFIX))
        .map(path -> path.substring(Schema.INDEX_GROUP.length() + 1))
        .findFirst()
        .orElse(null);
  }

  void requireKey(String name) {
    String path = Listing.child(Schema.INDEX_GROUP, name);
    if (!hasKeyOf(path)) {
      refuse(path + Schema.KEY_SUFFIX, "there is no key to continue; add-key makes one");
    }
  }

  private void refuse(String path, String reason) {
    problems.add("output", -1, location, path, reason);
  }

  long rows(Table table) {
    return table.columns.stream()
        .map(column -> listing.dataset(column.path()))
        .filter(Objects::nonNull)
        .mapToLong(dataset -> Rows.all(dataset.shape()).count())
        .findFirst()
        .orElse(0);
  }

  /**
   * Returns the dataset that takes rows of a type and shape, or null after noting why none does.
   */
  @Nullable Dataset dataset(String path, Datatype type, Shape shape, long rows) {
    Dataset old = listing.dataset(path);
    if (old == null) {
      refuse(path, "the inputs have this dataset, but the output does not");
      return null;
    }
    Shape expected = shape.isNull() ? shape : Rows.resized(shape, rows);
    if (!Arrays.equals(old.shape().dims(), expected.dims())) {
      refuse(
          path,
          "its shape is %s, but its group and the inputs need %s"
              .formatted(InputSurvey.extent(old.shape()), InputSurvey.extent(expected)));
    } else if (!CommonType.suits(old.type(), type) && Rows.all(shape).count() > rows) {
      refuse(path, "its type is " + old.type() + ", but " + type + " in the inputs");
    } else {
      return old;
    }
    return null;
  }

  /** Returns a dataset with its storage as it is, or null if it is to be made afresh. */
  @Nullable DatasetInfo grown(Dataset old, Datatype type, Shape shape) {
    DatasetInfo info = StorageRules.describe(old);
    Shape chunk = info.chunk();
    long most = info.shape().maxDim(0);
    if (chunk == null || (most != Shape.UNLIMITED && most < shape.dim(0))) {
      if (info.shape().count() > 0) {
        refuse(
            old.path(),
            "it is %s, with at most %s rows, so it cannot grow to %s"
                .formatted(
                    info.layout(), chunk == null ? info.shape().dim(0) : most, shape.dim(0)));
      }
      return null;
    }
    Shape extent = info.shape().resized(shape.dims());
    if (type.equals(info.type())) {
      return info.withShape(extent);
    }
    Shape capped = StorageRules.cap(type, chunk);
    Filters installed = location.plugins().filters();
    List<FilterSpec> filters =
        info.filters().stream()
            .map(step -> installed.require(step).configure(step, type, capped))
            .toList();
    return new DatasetInfo(type, extent, Layout.CHUNKED, capped, filters, null, null);
  }

  /** Checks what the output has and the inputs lack: it must not fall behind its group. */
  void checkRest(Schema schema, List<Target> targets, Problems warnings) {
    Set<String> growing = new HashSet<>();
    targets.forEach(target -> growing.add(target.source().table().group));
    Set<String> known = new HashSet<>(schema.columns.keySet());
    known.addAll(schema.groups);
    for (Table table : schema.tables) {
      Column identifier = table.identifier;
      if (identifier != null) {
        known.add(identifier.path() + Schema.KEY_SUFFIX);
        known.add(identifier.path() + Schema.COUNT_SUFFIX);
      }
    }
    listing
        .nodes()
        .forEach(
            (path, node) -> {
              String group = Listing.parent(path);
              if (known.contains(path) || !schema.groups.contains(group)) {
                return;
              }
              if (node instanceof Dataset dataset
                  && dataset.shape().rank() > 0
                  && growing.contains(group)) {
                boolean key =
                    path.endsWith(Schema.KEY_SUFFIX) || path.endsWith(Schema.COUNT_SUFFIX);
                refuse(
                    path,
                    "the inputs lack it, so it would be left shorter than its group"
                        + (key ? "; append with --drop-keys, and then run add-key" : ""));
              } else {
                warnings.add(
                    "rest", -1, location, path, "the inputs lack it, so it stays as it is");
              }
            });
  }
}
