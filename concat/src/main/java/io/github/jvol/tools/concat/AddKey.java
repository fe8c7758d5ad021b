package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Progress;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.type.Datatypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Adds partition keys to a file in place, as one commit. A row's key is the row of the index group
 * that has the same identifier, such as (run, subrun, evt), anywhere in the file.
 *
 * <p>Each setter changes this object and returns it.
 */
public final class AddKey {
  /** Which datasets are added to each group. NAME is that of the last index dataset. */
  public enum Form {
    /** {@code NAME.seq}: each row's key. */
    SEQUENCE,
    /** {@code NAME.seq_cnt}: each key that occurs, in ascending order, and its number of rows. */
    COUNTS,
    BOTH
  }

  private static final StorageRules STORAGE = new StorageRules(6, 0);
  private static final Shape CHUNK = Shape.of(StorageRules.CHUNK_ROWS, 1);

  private final List<String> index;
  private Form form = Form.SEQUENCE;
  private boolean replace;
  private Predicate<String> skipped = group -> false;
  private CommitNote note = CommitNote.NONE;
  private Progress progress = Progress.NONE;

  private AddKey(List<String> index) {
    this.index = index;
  }

  /**
   * Starts with the paths of the index datasets, which are in one group. All their columns count.
   */
  public static AddKey of(List<String> index) {
    if (index.isEmpty()) {
      throw new InvalidException("a key needs at least one index dataset");
    }
    return new AddKey(List.copyOf(index));
  }

  /** Sets which datasets are added; by default the sequence. */
  public AddKey form(Form wanted) {
    form = wanted;
    return this;
  }

  /** Sets whether keys that exist are replaced. By default they are an error. */
  public AddKey replace(boolean existing) {
    replace = existing;
    return this;
  }

  /** Leaves out the groups whose paths, without the first slash, pass a test. */
  public AddKey skip(Predicate<String> groups) {
    skipped = groups;
    return this;
  }

  /** Gives the commit a message and properties. */
  public AddKey note(CommitNote given) {
    note = given;
    return this;
  }

  /** Reports the work's progress. A listener that throws cancels it. */
  public AddKey progress(Progress listener) {
    progress = listener;
    return this;
  }

  /**
   * Adds the keys to every group that has datasets named like those of the index.
   *
   * @return the paths of the new datasets
   * @throws InvalidException if the index repeats an identifier, or lacks one that a group has
   */
  public List<String> run(Location location) {
    try (JvolFile file = Jvol.edit(location)) {
      List<String> added = new ArrayList<>();
      file.update(
          note,
          root -> {
            // No other commit can come now, and a snapshot lets all threads read at once.
            file.refresh();
            added.addAll(add(location, file, root));
          });
      return List.copyOf(added);
    }
  }

  private List<String> add(Location location, JvolFile file, Group root) {
    List<Dataset> datasets = index.stream().map(file.root()::dataset).toList();
    if (datasets.stream().map(dataset -> Listing.parent(dataset.path())).distinct().count() > 1) {
      throw new InvalidException("the index datasets " + index + " are not in one group");
    }
    EventIndex events = new EventIndex(datasets).check();
    List<String> names = datasets.stream().map(Dataset::name).toList();
    String name = names.get(names.size() - 1);
    Map<String, List<Dataset>> groups = groups(Listing.of(file.root()), names);
    Problems problems = new Problems();
    List<String> added = new ArrayList<>();
    List<Runnable> work = new ArrayList<>();
    groups.forEach(
        (group, identifiers) -> {
          Rows rows = identifiers.isEmpty() ? new Rows(0, 0) : events.rowsOf(identifiers);
          for (boolean counts :
              form == Form.BOTH ? List.of(false, true) : List.of(form == Form.COUNTS)) {
            String path =
                Listing.child(group, name + (counts ? Schema.COUNT_SUFFIX : Schema.KEY_SUFFIX));
            if (root.contains(path)) {
              if (!replace) {
                throw new AlreadyExistsException(
                    location + ": " + path + ": the key exists already");
              }
              root.delete(path);
            }
            Shape shape = counts ? Shape.of(0, 2) : Shape.of(rows.count(), 1);
            DatasetInfo info = STORAGE.chunked(Datatypes.INT64, shape, CHUNK);
            Dataset key = StorageRules.create(root, path, info);
            added.add(path);
            if (!counts) {
              RowWriter writer =
                  new RowWriter(
                      info,
                      file.capabilities().contains(Capability.ENCODED_CHUNKS),
                      location.plugins().filters());
              for (Rows part : rows.split(StorageRules.CHUNK_ROWS)) {
                work.add(
                    noting(
                        problems,
                        group,
                        part,
                        () ->
                            writer.write(
                                part,
                                elements(events.find(identifiers, part)),
                                RowWriter.Sink.of(key))));
              }
            } else if (rows.count() > 0) {
              work.add(
                  noting(problems, group, rows, () -> appendCounts(events, identifiers, 0, key)));
            }
          }
        });
    long each = 8L * StorageRules.CHUNK_ROWS;
    Tasks.run(
        (names.size() + 4) * each + 8L * events.events(),
        work.size(),
        i -> work.get(i).run(),
        i -> progress.report(i * each, work.size() * each));
    problems.check();
    return added;
  }

  /**
   * Returns each group's identifiers. An empty group needs only the first of them, and gets none.
   */
  private Map<String, List<Dataset>> groups(Listing listing, List<String> names) {
    Map<String, List<Dataset>> groups = new LinkedHashMap<>();
    for (Dataset first : listing.named(names.get(0))) {
      String group = Listing.parent(first.path());
      List<Dataset> all =
          names.stream()
              .map(name -> listing.dataset(Listing.child(group, name)))
              .filter(Objects::nonNull)
              .toList();
      boolean empty = Rows.all(first.shape()).count() == 0;
      if ((empty || all.size() == names.size()) && !skipped.test(group.substring(1))) {
        groups.put(group, all.size() == names.size() ? all : List.of());
      }
    }
    return groups;
  }

  /** Lets the other groups go on after one has an unknown identifier, so that all are reported. */
  private static Runnable noting(Problems problems, String group, Rows rows, Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (InvalidException e) {
        problems.add(
            group, (int) (rows.first() / StorageRules.CHUNK_ROWS), String.valueOf(e.getMessage()));
      }
    };
  }

  private static Elements elements(long[] keys) {
    Elements values = Elements.allocate(Datatypes.INT64, keys.length);
    values.bytes().asLongBuffer().put(keys);
    return values;
  }

  /**
   * Adds a row for each event that a group has: its key, counted from the given one, and its rows.
   */
  static void appendCounts(EventIndex events, List<Dataset> identifiers, long first, Dataset into) {
    long[] counts = new long[events.events()];
    for (Rows block : events.blocks(identifiers)) {
      for (long event : events.find(identifiers, block)) {
        counts[(int) event]++;
      }
    }
    long[] pairs = new long[2 * Math.min(counts.length, StorageRules.CHUNK_ROWS)];
    int filled = 0;
    for (int event = 0; event < counts.length; event++) {
      if (counts[event] > 0) {
        pairs[filled++] = first + event;
        pairs[filled++] = counts[event];
      }
      if (filled == pairs.length || event == counts.length - 1) {
        into.append(Arrays.copyOf(pairs, filled));
        filled = 0;
      }
    }
  }
}
