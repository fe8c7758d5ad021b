package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.space.Shape;
import io.github.jvol.tools.concat.Schema.Column;
import io.github.jvol.tools.concat.Schema.Table;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.StringType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a run will write, decided before it writes anything, and alike on every rank. */
final class OutputPlan {
  /**
   * One dataset of the output.
   *
   * @param index its place among the targets
   * @param source the inputs' dataset that gives its values, or from which its key is derived
   * @param info the dataset as it will be at the end
   * @param oldRows the rows that it has before the run
   */
  record Target(
      int index,
      String path,
      Column source,
      boolean isKey,
      DatasetInfo info,
      long oldRows,
      Offsets offsets) {
    long rowBytes() {
      return Rows.width(info.shape()) * info.type().size();
    }
  }

  final Schema schema;
  final boolean cutStrings;

  /** The datasets to create or to add rows to. */
  final List<Target> targets = new ArrayList<>();

  /** The identifiers whose key counts, left by {@link AddKey}, are to be continued. */
  final List<Column> counted = new ArrayList<>();

  private final InputSurvey survey;
  private final Inputs inputs;
  private final StorageRules storage;
  private final @Nullable EarlierOutput earlier;
  private Offsets events = new Offsets(new long[0]);
  private long oldEvents;

  /** Whether every input has the schema, so that its values can be looked at. */
  private final boolean sound;

  /** Makes the plan, and adds to the survey's problems whatever stands in its way. */
  OutputPlan(
      InputSurvey survey,
      Inputs inputs,
      Concat.Settings settings,
      @Nullable EarlierOutput earlier) {
    this.survey = survey;
    this.inputs = inputs;
    storage = settings.storage();
    cutStrings = settings.cutStrings();
    this.earlier = earlier;
    schema = survey.schema;
    sound = survey.problems.lines().isEmpty();
    schema.tables.forEach(this::add);
    if (earlier != null) {
      earlier.checkRest(schema, targets, survey.warnings);
    }
  }

  /** Returns a rough size of the memory that reading from an input takes. */
  long readingBytes() {
    return Math.max(8 << 20, 3 * survey.largestChunk());
  }

  /** Returns the key of a file's first event. */
  long firstEvent(int file) {
    return oldEvents + events.of(file).first();
  }

  private void add(Table table) {
    Offsets offsets = survey.takeOffsets(table);
    long oldRows = earlier == null ? 0 : earlier.rows(table);
    long rows = Math.addExact(oldRows, offsets.total());
    for (Column column : table.columns) {
      Shape shape = column.shape().isNull() ? Shape.NULL : Rows.resized(column.shape(), rows);
      add(column.path(), column, false, shape, offsets);
    }
    Column identifier = table.identifier;
    if (identifier == null) {
      return;
    }
    String key = identifier.path() + Schema.KEY_SUFFIX;
    if (earlier == null || earlier.has(key)) {
      add(key, identifier, true, Shape.of(rows, 1), offsets);
    }
    if (earlier != null && earlier.has(identifier.path() + Schema.COUNT_SUFFIX)) {
      counted.add(identifier);
    }
    if (identifier.equals(schema.index)) {
      events = offsets;
      oldEvents = oldRows;
    }
  }

  private void add(String path, Column source, boolean isKey, Shape shape, Offsets offsets) {
    long oldRows = Rows.all(shape).count() - offsets.total();
    Dataset old = null;
    if (earlier != null) {
      old = earlier.dataset(path, isKey ? Datatypes.INT64 : source.type(), shape, oldRows);
      if (old == null || offsets.total() == 0) {
        return;
      }
    }
    Datatype type = isKey ? Datatypes.INT64 : typeOf(source, old);
    DatasetInfo info = earlier != null && old != null ? earlier.grown(old, type, shape) : null;
    if (info == null) {
      info = (isKey ? storage.forKeys() : storage).of(type, shape);
    }
    if (offsets.total() > 0 && Rows.width(shape) > WorkUnits.MAX_BYTES / type.size()) {
      refuse(
          "row", path, "a row of " + Rows.width(shape) + " " + type + " is too large for the heap");
    }
    targets.add(new Target(targets.size(), path, source, isKey, info, oldRows, offsets));
  }

  private void refuse(String kind, String path, String reason) {
    survey.problems.add(kind, 0, schema.source, path, reason);
  }

  private Datatype typeOf(Column column, @Nullable Dataset old) {
    List<Datatype> types = new ArrayList<>(survey.types(column));
    if (old != null) {
      types.add(0, old.type());
    }
    if (column.type() instanceof StringType) {
      StringType.Encoding encoding = CommonType.encoding(types);
      CommonType.Room room = survey.room(column);
      if (cutStrings && room.bytes() >= CommonType.STRING_STEP) {
        if (room.bytes() > CommonType.STRING_STEP) {
          survey.warnings.add(
              "cut",
              0,
              schema.source,
              column.path(),
              "strings of up to " + room.bytes() + " bytes, here or in later files, are cut to 64");
        }
        room = new CommonType.Room(CommonType.STRING_STEP - 1, room.nul());
      }
      if (old != null && old.type() instanceof StringType kept) {
        return room.fits(kept) && kept.encoding() == encoding
            ? kept
            : room.and(CommonType.Room.of(old)).type(encoding);
      }
      return room.type(encoding);
    }
    Datatype joined = types.get(0);
    for (Datatype type : types) {
      Datatype wider = CommonType.join(joined, type);
      if (wider == null) {
        refuse("types", column.path(), "no type holds all of " + types);
        return joined;
      }
      joined = wider;
    }
    Datatype chosen = joined;
    return sound && types.stream().anyMatch(type -> CommonType.dependsOnValues(type, chosen))
        ? checkedType(column, old, chosen)
        : chosen;
  }

  /** Where signed integers meet uint64, either 64-bit type will do if all the values fit it. */
  private Datatype checkedType(Column column, @Nullable Dataset old, Datatype type) {
    List<Datatype> choices = new ArrayList<>(List.of(type));
    if (type instanceof IntegerType integer && integer.signed()) {
      IntegerType unsigned = Datatypes.UINT64.withOrder(integer.order());
      choices.add(unsigned.equals(old == null ? column.type() : old.type()) ? 0 : 1, unsigned);
    }
    List<String> misfits = new ArrayList<>();
    for (Datatype choice : choices) {
      Consumer<Dataset> check =
          dataset -> {
            if (!dataset.type().equals(choice) && dataset.shape().count() > 0) {
              WidenedReader.check(dataset, choice);
            }
          };
      try {
        Optional.ofNullable(old).ifPresent(check);
        for (int file = 0; file < inputs.size(); file++) {
          inputs.use(file, input -> check.accept(input.root().dataset(column.path())));
        }
        return choice;
      } catch (InvalidException e) {
        misfits.add(e.getMessage());
      }
    }
    survey.problems.add(
        column.path() + " values", 0, "no type holds every value: " + String.join("; ", misfits));
    return type;
  }
}
