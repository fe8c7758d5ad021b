package io.github.jvol.tck.harness;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.Attribute;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A series of contents in which epoch n holds generation n. Each differs from the last in its
 * attributes, links and data, so that a mixture of two is none of them. It needs no capability.
 */
public final class Generations {
  private static final int LENGTH = 1500;
  private static final List<String> DATASETS = List.of("chunked", "contiguous");

  private Generations() {}

  /** Commits so many further generations. */
  public static void commit(JvolFile file, int count) {
    for (int i = 0; i < count; i++) {
      file.update(Generations::advance);
    }
  }

  /** Turns a transaction's content into the next generation. */
  public static void advance(Group root) {
    int next = root.attributes().find("generation").map(Attribute::readInt).orElse(0) + 1;
    root.attributes().put("generation", next);
    if (next == 1) {
      root.createDataset("chunked", DatasetSpec.of(INT32, LENGTH).chunks(400));
      root.createDataset("contiguous", DatasetSpec.of(INT32, LENGTH));
    } else {
      root.delete("g" + (next - 1));
    }
    DATASETS.forEach(name -> root.dataset(name).write(RuleChecks.ramp(next * LENGTH, LENGTH)));
    root.createDataset("g" + next + "/own", RuleChecks.ramp(next, 100));
  }

  /** Checks that a group is exactly that generation. */
  public static void check(Group root, long generation) {
    int number = Math.toIntExact(generation);
    String epoch = "epoch " + number;
    if (number == 0) {
      assertEquals(List.of(), root.names(), "the links of " + epoch);
      assertEquals(List.of(), root.attributes().names(), "the attributes of " + epoch);
      return;
    }
    assertEquals(
        List.of("chunked", "contiguous", "g" + number), root.names(), "the links of " + epoch);
    assertEquals(number, root.attributes().get("generation").readInt(), "an attribute of " + epoch);
    for (String name : DATASETS) {
      assertArrayEquals(
          RuleChecks.ramp(number * LENGTH, LENGTH),
          root.dataset(name).readInts(),
          "the " + name + " dataset of " + epoch);
    }
    assertArrayEquals(
        RuleChecks.ramp(number, 100),
        root.dataset("g" + number + "/own").readInts(),
        "the new group's dataset in " + epoch);
  }

  /** Checks that a view is of that epoch, and holds its generation. */
  public static void check(StoreView view, long generation) {
    assertEquals(generation, view.epoch().number(), "the view's epoch");
    Direct.read(view, root -> check(root, generation));
  }

  /** Checks that a file lists exactly these epochs, and that each holds its generation. */
  public static void checkHistory(Location file, long oldest, long newest) {
    try (Store store = Direct.open(file, false)) {
      assertEquals(
          LongStream.rangeClosed(oldest, newest).boxed().toList(),
          Direct.numbers(store),
          "the epochs");
      check(store.latest(), newest);
      LongStream.rangeClosed(oldest, newest).forEach(epoch -> check(store.view(epoch), epoch));
    }
  }
}
