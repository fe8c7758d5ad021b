package io.github.jvol.examples;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import java.nio.file.Path;
import java.util.List;

/**
 * Appends a row to a table that pandas wrote with {@code format="table", data_columns=True}.
 *
 * <p>Usage: {@code PandasRows FILE KEY SYMBOL PRICE}.
 */
public final class PandasRows {
  /** A row: the frame's index, and its columns. */
  public record Trade(long index, String symbol, double price) {}

  private PandasRows() {}

  public static void main(String[] args) {
    try (JvolFile file = Jvol.edit(Path.of(args[0]))) {
      file.update(
          root -> {
            Group frame = root.group(args[1]);
            long next = frame.dataset("table").shape().dim(0);
            append(frame, List.of(new Trade(next, args[2], Double.parseDouble(args[3]))));
          });
    }
  }

  static void append(Group frame, List<?> rows) {
    Dataset table = frame.dataset("table");
    table.append(rows);
    table.attributes().put("NROWS", table.shape().dim(0));
    // Queries would trust PyTables' indexes, and miss the new rows.
    if (frame.contains("_i_table")) {
      frame.delete("_i_table");
    }
  }
}
