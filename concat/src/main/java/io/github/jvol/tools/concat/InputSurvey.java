package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Node;
import io.github.jvol.error.JvolException;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.space.Shape;
import io.github.jvol.tools.concat.CommonType.Room;
import io.github.jvol.tools.concat.Schema.Column;
import io.github.jvol.tools.concat.Schema.Table;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.StringType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over the inputs. It checks each against the schema, and learns where its rows go
 * and which types they need. Files may be surveyed in any order, by many threads and ranks.
 */
final class InputSurvey {
  final Schema schema;
  final Problems problems;
  final Problems warnings;

  private final Inputs inputs;

  /** For each table that has rows, those of each file. */
  private final long[] @Nullable [] rows;

  /** For each column, the types that differ from the schema's, and the first file with each. */
  private final Map<Integer, Map<Datatype, Integer>> otherTypes = new HashMap<>();

  private final Map<Integer, Room> rooms = new HashMap<>();
  private final AtomicLong largestChunk = new AtomicLong();

  InputSurvey(Schema schema, Inputs inputs, Problems problems, Problems warnings) {
    this.warnings = warnings;
    this.schema = schema;
    this.inputs = inputs;
    this.problems = problems;
    rows = new long[schema.tables.size()][];
  }

  void visit(int file) {
    attempt(
        file,
        () ->
            inputs.use(
                file,
                input -> {
                  Listing listing = Listing.of(input.root());
                  compareNames(file, listing);
                  for (Table table : schema.tables) {
                    visit(file, listing, table);
                  }
                  if (schema.index != null && listing.dataset(schema.index.path()) != null) {
                    checkKeys(file, listing, input.events(schema));
                  }
                }));
  }

  private void attempt(int file, Runnable step) {
    try {
      step.run();
    } catch (JvolException e) {
      problems.add(file, e);
    }
  }

  private void refuse(String kind, int file, String path, String reason) {
    problems.add(kind, file, inputs.location(file), path, reason);
  }

  /** What lies in a group that is missing, or extra, is not reported again. */
  private void compareNames(int file, Listing listing) {
    Map<String, Node> nodes = listing.nodes();
    nodes.forEach(
        (path, node) -> {
          boolean group = node instanceof Group;
          if (group ? schema.columns.containsKey(path) : schema.groups.contains(path)) {
            refuse("kind", file, path, "it is a " + node.kind() + ", but not in " + schema.source);
          } else if (!(group ? schema.groups.contains(path) : schema.columns.containsKey(path))
              && schema.groups.contains(Listing.parent(path))) {
            refuse("extra", file, path, "this " + node.kind() + " is not in " + schema.source);
          }
        });
    for (Set<String> paths : List.of(schema.groups, schema.columns.keySet())) {
      for (String path : paths) {
        if (!nodes.containsKey(path) && nodes.get(Listing.parent(path)) instanceof Group) {
          refuse("missing", file, path, "it is missing, but " + schema.source + " has it");
        }
      }
    }
  }

  private void visit(int file, Listing listing, Table table) {
    Map<Long, List<String>> byRows = new LinkedHashMap<>();
    for (Column column : table.columns) {
      Dataset dataset = listing.dataset(column.path());
      if (dataset != null) {
        attempt(
            file,
            () -> {
              long count = Rows.all(dataset.shape()).count();
              if (count > 0 || file == 0) {
                checkType(file, column, dataset);
              }
              for (String source : dataset.missingSources()) {
                refuse(
                    "source", file, column.path(), "the virtual source " + source + " is missing");
              }
              if (checkShape(file, column, dataset.shape())) {
                byRows.computeIfAbsent(count, absent -> new ArrayList<>()).add(column.path());
              }
            });
      }
    }
    if (byRows.isEmpty()) {
      return;
    }
    var usual = Collections.max(byRows.entrySet(), Comparator.comparing(e -> e.getValue().size()));
    noteRows(table.index, file, usual.getKey());
    String others = usual.getValue().get(0) + " has " + usual.getKey();
    byRows.remove(usual.getKey());
    byRows.forEach(
        (count, paths) ->
            paths.forEach(
                path -> refuse("rows", file, path, "it has " + count + " rows, but " + others)));
  }

  private boolean checkShape(int file, Column column, Shape shape) {
    Shape expected = column.shape();
    boolean alike =
        (shape.rank() == 0 || expected.rank() == 0)
            ? shape.equals(expected)
            : Rows.resized(shape, 0).equals(Rows.resized(expected, 0));
    if (!alike) {
      refuse(
          "shape",
          file,
          column.path(),
          "its shape is %s, but %s in %s; only the rows may differ"
              .formatted(extent(shape), extent(expected), schema.source));
    }
    return alike;
  }

  static String extent(Shape shape) {
    return shape.rank() == 0 ? shape.toString() : Arrays.toString(shape.dims());
  }

  private void checkType(int file, Column column, Dataset dataset) {
    Datatype type = dataset.type();
    if (file == 0 && type.contains(ReferenceType.class::isInstance)) {
      refuse("type", file, column.path(), "references cannot be joined, and its type is " + type);
    } else if (!CommonType.suits(column.type(), type)) {
      refuse(
          "type",
          file,
          column.path(),
          "its type is %s, but %s in %s".formatted(type, column.type(), schema.source));
      return;
    }
    dataset.chunk().ifPresent(chunk -> noteChunk(chunk.count() * type.size()));
    if (!type.equals(column.type())) {
      noteType(column.index(), type, file);
    }
    if (type instanceof StringType) {
      noteRoom(column.index(), Room.of(dataset));
    }
  }

  private void checkKeys(int file, Listing listing, EventIndex events) {
    for (Table table : schema.tables) {
      Column column = table.identifier;
      Dataset dataset = column == null ? null : listing.dataset(column.path());
      if (dataset == null) {
        continue;
      }
      try {
        if (Objects.equals(column, schema.index)) {
          events.check();
        } else if (!isInOrder(events, List.of(dataset))) {
          warnings.add(
              "order",
              file,
              inputs.location(file),
              dataset.path(),
              "its rows are not in the order of " + Schema.INDEX_GROUP + ", so its key decreases");
        }
      } catch (JvolException e) {
        problems.add(dataset.path() + " key", file, String.valueOf(e.getMessage()));
      }
    }
  }

  private static boolean isInOrder(EventIndex events, List<Dataset> identifiers) {
    boolean ordered = true;
    long last = 0;
    for (Rows block : events.blocks(identifiers)) {
      for (long event : events.find(identifiers, block)) {
        ordered &= event >= last;
        last = event;
      }
    }
    return ordered;
  }

  private synchronized void noteRows(int table, int file, long count) {
    if (count > 0) {
      long[] counts = rows[table];
      if (counts == null) {
        counts = new long[inputs.size()];
        rows[table] = counts;
      }
      counts[file] = count;
    }
  }

  private void noteChunk(long bytes) {
    largestChunk.accumulateAndGet(bytes, Math::max);
  }

  /** Returns the bytes in the largest chunk of any input. */
  long largestChunk() {
    return largestChunk.get();
  }

  private synchronized void noteType(int column, Datatype type, int file) {
    otherTypes.computeIfAbsent(column, absent -> new HashMap<>()).merge(type, file, Math::min);
  }

  private synchronized void noteRoom(int column, Room room) {
    rooms.merge(column, room, Room::and);
  }

  /** Returns where each file's rows of a table go. The survey then forgets them. */
  synchronized Offsets takeOffsets(Table table) {
    long[] counts = rows[table.index];
    rows[table.index] = null;
    return new Offsets(counts == null ? new long[0] : counts);
  }

  /** Returns a column's types, in the order in which the list first shows them. */
  synchronized List<Datatype> types(Column column) {
    return Stream.concat(
            Stream.of(column.type()),
            otherTypes.getOrDefault(column.index(), Map.of()).entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey))
        .toList();
  }

  synchronized Room room(Column column) {
    return rooms.getOrDefault(column.index(), Room.NONE);
  }

  /** Returns what this rank has learnt of its own files. A type travels as a file that has it. */
  synchronized byte[] toBytes(Rows files) {
    ByteWriter out = new ByteWriter().number(files.first()).number(files.end());
    for (long[] counts : rows) {
      out.number(counts == null ? 0 : 1);
      for (long file = files.first(); counts != null && file < files.end(); file++) {
        out.number(counts[(int) file]);
      }
    }
    out.number(largestChunk()).number(rooms.size());
    rooms.forEach(
        (column, room) -> out.number(column).number(room.bytes()).number(room.nul() ? 1 : 0));
    out.number(otherTypes.values().stream().mapToInt(Map::size).sum());
    otherTypes.forEach(
        (column, types) -> types.values().forEach(file -> out.number(column).number(file)));
    problems.write(out);
    warnings.write(out);
    return out.toBytes();
  }

  /** Adds what another rank has learnt. */
  void merge(byte[] message) {
    ByteReader in = new ByteReader(message);
    int first = in.integer();
    int end = in.integer();
    for (int table = 0; table < rows.length; table++) {
      for (int file = in.integer() == 0 ? end : first; file < end; file++) {
        noteRows(table, file, in.number());
      }
    }
    noteChunk(in.number());
    for (int left = in.integer(); left > 0; left--) {
      noteRoom(in.integer(), new Room(in.integer(), in.integer() != 0));
    }
    List<String> paths = List.copyOf(schema.columns.keySet());
    for (int left = in.integer(); left > 0; left--) {
      int column = in.integer();
      int file = in.integer();
      inputs.use(
          file, input -> noteType(column, input.root().dataset(paths.get(column)).type(), file));
    }
    problems.merge(in);
    warnings.merge(in);
  }
}
