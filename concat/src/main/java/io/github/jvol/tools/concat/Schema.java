package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Location;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What every input must hold, as the first one shows it. */
final class Schema {
  /** The group whose rows are the events. */
  static final String INDEX_GROUP = "/spill";

  static final String KEY_SUFFIX = ".seq";
  static final String COUNT_SUFFIX = ".seq_cnt";

  /** One dataset, with its type and shape in the first file. */
  record Column(int index, String path, Table table, Datatype type, Shape shape) {}

  /**
   * Datasets that have the same rows in each file: those of a group, or all scalars, or all whose
   * shape is null.
   */
  static final class Table {
    final int index;
    final String group;
    final List<Column> columns = new ArrayList<>();

    /** The dataset that names each row's event, if the table is to get a key. */
    @Nullable Column identifier;

    Table(int index, String group) {
      this.index = index;
      this.group = group;
    }
  }

  final Location source;
  final Set<String> groups = new LinkedHashSet<>();
  final Map<String, Column> columns = new LinkedHashMap<>();
  final List<Table> tables = new ArrayList<>();
  final List<String> leftOut;

  /** The dataset that lists the events, if there is to be a key. */
  @Nullable Column index;

  Schema(Location source, Listing listing) {
    this.source = source;
    leftOut = listing.leftOut();
    Map<String, Table> known = new HashMap<>();
    listing
        .nodes()
        .forEach(
            (path, node) -> {
              if (!(node instanceof Dataset dataset)) {
                groups.add(path);
                return;
              }
              Shape shape = dataset.shape();
              String group = shape.rank() == 0 ? shape.toString() : Listing.parent(path);
              Table table = known.computeIfAbsent(group, name -> new Table(known.size(), name));
              if (table.columns.isEmpty()) {
                tables.add(table);
              }
              Column column = new Column(columns.size(), path, table, dataset.type(), shape);
              table.columns.add(column);
              columns.put(path, column);
            });
  }

  /** Notes what a run leaves out, and keys that it would stack without renumbering them. */
  void warn(Problems warnings) {
    leftOut.forEach(
        path ->
            warnings.add(
                "link",
                0,
                source,
                path,
                "it is left out: only groups and datasets are joined, under one name each"));
    for (String path : columns.keySet()) {
      if (Listing.parent(path).equals(INDEX_GROUP)
          && (path.endsWith(KEY_SUFFIX) || path.endsWith(COUNT_SUFFIX))) {
        warnings.add(
            "key", 0, source, path, "this key is stacked as it is; add-key -f renumbers it");
      }
    }
  }

  /** Gives a key to each table whose dataset of that name passes a test. */
  void addKey(String name, Predicate<String> wanted, Problems problems) {
    String indexPath = Listing.child(INDEX_GROUP, name);
    Column found = columns.get(indexPath);
    if (found == null || found.shape.rank() == 0) {
      problems.add(
          "key", 0, source, indexPath, "the key needs a dataset here, with a row for each event");
      return;
    }
    index = found;
    for (Table table : tables) {
      String path = Listing.child(table.group, name);
      Column column = columns.get(path);
      if (column != null && column.table == table && wanted.test(path)) {
        table.identifier = column;
      }
      if (columns.containsKey(path + KEY_SUFFIX) || groups.contains(path + KEY_SUFFIX)) {
        problems.add("key", 0, source, path + KEY_SUFFIX, "the input already has the key");
      }
    }
  }
}
