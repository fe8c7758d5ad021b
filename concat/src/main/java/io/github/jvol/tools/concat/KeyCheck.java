package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.space.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * The outcome of checking a partition key and its namesakes.
 *
 * @param checked the paths of the keys that were read
 * @param faults the first fault of each key that has one, with its path, row and value
 */
public record KeyCheck(List<String> checked, List<String> faults) {
  /** Copies the lists. */
  public KeyCheck {
    checked = List.copyOf(checked);
    faults = List.copyOf(faults);
  }

  /**
   * Checks that a key is 0, 1, 2 and so on, and that those of its name in other groups stay in its
   * range and never decrease. Each must be as long as the dataset that it is named after.
   */
  public static KeyCheck of(Group root, String key) {
    Dataset index = root.dataset(key);
    long events = Rows.all(index.shape()).count();
    List<Dataset> keys = new ArrayList<>(Listing.of(root).named(index.name()));
    keys.remove(index);
    keys.add(0, index);
    String[] faults = new String[keys.size()];
    Tasks.run(
        32 << 20, faults.length, i -> faults[i] = fault(keys.get(i), events, i == 0), i -> {});
    return new KeyCheck(
        keys.stream().map(Dataset::path).toList(),
        Arrays.stream(faults).filter(fault -> !fault.isEmpty()).toList());
  }

  /** Returns the empty text if there is no fault. */
  private static String fault(Dataset key, long events, boolean isIndex) {
    String path = key.path();
    if (Rows.width(key.shape()) != 1) {
      return path + ": a key has one column, but its shape is " + InputSurvey.extent(key.shape());
    }
    long row = 0;
    long last = 0;
    for (Iterator<Selection> blocks = key.blocks().iterator(); blocks.hasNext(); ) {
      for (long value : key.readLongs(blocks.next())) {
        if (isIndex ? value != row : value < last || value >= events) {
          String expected =
              isIndex
                  ? "not " + row
                  : value < 0 || value >= events
                      ? "but there are " + events + " events"
                      : "after " + last;
          return path + ": row " + row + " is " + value + ", " + expected;
        }
        last = value;
        row++;
      }
    }
    if (path.endsWith(Schema.KEY_SUFFIX)
        && key.root().find(path.substring(0, path.lastIndexOf('.'))).orElse(null)
            instanceof Dataset base
        && Rows.all(base.shape()).count() != row) {
      return "%s: it has %s rows, but %s has %s"
          .formatted(path, row, base.path(), Rows.all(base.shape()).count());
    }
    return "";
  }
}
