package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.connectors.chunk.Parallel;
import io.github.jvol.model.Elements;
import io.github.jvol.tools.concat.OutputPlan.Target;
import io.github.jvol.tools.concat.WorkUnits.Unit;
import io.github.jvol.type.StringType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Fills the units of one batch after another from the inputs, on all cores. */
final class BatchFiller {
  /** A task reads about this much of one file. */
  private static final long TASK_BYTES = 2 << 20;

  /** A unit with its values, which last until the next batch is read. */
  record Filled(Unit unit, Elements values) {}

  /** The rows that one file gives to a unit, counted among all that are added. */
  private record Piece(Filled filled, int file, Rows rows) {}

  private final OutputPlan plan;
  private final Inputs inputs;

  /** One array for all batches: the collector handles many arrays of a chunk's size badly. */
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  BatchFiller(OutputPlan plan, Inputs inputs) {
    this.plan = plan;
    this.inputs = inputs;
  }

  /**
   * Reads units.
   *
   * @param expected the size that later batches may have
   * @param pulse called often, on this thread
   */
  List<Filled> read(List<Unit> units, long expected, Runnable pulse) {
    List<Filled> filled = allocate(units, expected);
    Parallel.run(
        plan.readingBytes(),
        tasks -> {
          // Each unit waits at the next file that it draws on, so that no file is opened twice.
          NavigableMap<Integer, List<Piece>> waiting = new TreeMap<>();
          filled.forEach(unit -> queue(waiting, unit, unit.unit.added().first()));
          while (!waiting.isEmpty()) {
            List<Piece> pieces = waiting.pollFirstEntry().getValue();
            int first = 0;
            long bytes = 0;
            for (int i = 0; i < pieces.size(); i++) {
              Piece piece = pieces.get(i);
              queue(waiting, piece.filled, piece.rows.end());
              bytes += piece.rows.count() * piece.filled.unit.target().rowBytes();
              if (bytes >= TASK_BYTES || i == pieces.size() - 1) {
                List<Piece> some = pieces.subList(first, i + 1);
                tasks.accept(
                    () -> inputs.use(piece.file, input -> some.forEach(one -> read(input, one))));
                pulse.run();
                first = i + 1;
                bytes = 0;
              }
            }
          }
        });
    return filled;
  }

  private List<Filled> allocate(List<Unit> units, long expected) {
    long needed = units.stream().mapToLong(Unit::bytes).sum();
    if (needed > buffer.capacity()) {
      buffer = ByteBuffer.allocate(0);
      buffer = ByteBuffer.allocate(Math.toIntExact(Math.max(needed, expected)));
    }
    List<Filled> filled = new ArrayList<>();
    int at = 0;
    for (Unit unit : units) {
      ByteBuffer bytes = buffer.slice(at, (int) unit.bytes());
      filled.add(new Filled(unit, Elements.wrap(unit.target().info().type(), bytes)));
      at += bytes.capacity();
    }
    return filled;
  }

  private static void queue(Map<Integer, List<Piece>> waiting, Filled filled, long first) {
    long end = filled.unit.added().end();
    if (first < end) {
      Offsets offsets = filled.unit.target().offsets();
      int file = offsets.fileOf(first);
      Rows rows = new Rows(first, Math.min(end, offsets.of(file).end()) - first);
      waiting.computeIfAbsent(file, absent -> new ArrayList<>()).add(new Piece(filled, file, rows));
    }
  }

  private void read(Inputs.Input input, Piece piece) {
    Target target = piece.filled.unit.target();
    Dataset source = input.root().dataset(target.source().path());
    Rows ofFile = target.offsets().of(piece.file);
    if (Rows.all(source.shape()).count() != ofFile.count()
        || Rows.width(source.shape()) != Rows.width(target.source().shape())) {
      throw Inputs.changed(source);
    }
    Rows rows = new Rows(piece.rows.first() - ofFile.first(), piece.rows.count());
    Elements all = piece.filled.values;
    int at = (int) ((piece.rows.first() - piece.filled.unit.added().first()) * target.rowBytes());
    Elements part =
        Elements.wrap(all.type(), all.bytes().slice(at, (int) (rows.count() * target.rowBytes())));
    if (target.isKey()) {
      long first = plan.firstEvent(piece.file);
      long[] keys = input.events(plan.schema).find(List.of(source), rows);
      Arrays.setAll(keys, i -> first + keys[i]);
      part.bytes().asLongBuffer().put(keys);
    } else {
      if (plan.cutStrings && part.type() instanceof StringType type) {
        WidenedReader.readStrings(source, rows.in(source.shape()), type, part, true);
      } else {
        WidenedReader.read(source, rows.in(source.shape()), part);
      }
      if (!all.slots().isEmpty()) {
        all.put(at / all.type().size(), part, 0, 1, part.count());
      }
    }
  }
}
