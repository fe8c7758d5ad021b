package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.assertFails;
import static io.github.jvol.tools.Outcome.output;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.space.Selection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VirtualCommandsTest {
  private static final DatasetSpec ROWS = DatasetSpec.of(INT32, 0, 2).unlimited(0);

  @TempDir Path folder;
  private Path master;
  private Path copy;

  @BeforeEach
  void create() {
    master = folder.resolve("master.h5");
    copy = folder.resolve("copy.h5");
    Jvol.create(
            folder.resolve("a0.h5"), root -> root.createDataset("d", ROWS).append(new int[] {1, 2}))
        .close();
    Jvol.create(
            master,
            root -> {
              root.createDataset("all", ROWS.virtual(VirtualMapping.numbered("a%b.h5", "d", 1, 2)));
              root.createDataset(
                  "two",
                  DatasetSpec.of(INT32, 2, 2)
                      .fill(7)
                      .virtual(
                          VirtualMapping.of("a0.h5", "d", Selection.all(), Selection.index(0)),
                          VirtualMapping.of(
                              "b\u001b.h5", "d", Selection.all(), Selection.index(1))));
            })
        .close();
  }

  @Test
  void lsListsTheMappings() {
    assertEquals(
        """
        /  group
        /all  int32  [1, 2] of at most [unlimited, 2]  virtual
            [0:, 0:2] from a%b.h5:d [all]
        /two  int32  [2, 2]  virtual, fill 7
            [0:1, 0:2] from a0.h5:d [all]
            [1:2, 0:2] from b\\u001b.h5:d [all]
        """,
        output("ls", master));
  }

  @Test
  void aMissingSourceFailsACopyUnlessItIsToBeFilled() {
    assertFails("/two: the virtual source d in b", "copy", master, copy);
    assertFalse(Files.exists(copy));
    output("copy", master, copy, "--fill-missing");
    assertEquals("1,2\n7,7\n", output("dump", copy, "two", "--format", "csv").replace("\r", ""));
    assertFalse(output("ls", copy).contains("virtual"));
  }

  @Test
  void aMissingSourceFailsAConcatenation() {
    Path input = folder.resolve("input.h5");
    VirtualMapping gone = VirtualMapping.of("gone.h5", "d", Selection.all(), Selection.all());
    Jvol.create(input, root -> root.createDataset("g/v", DatasetSpec.of(INT32, 2, 1).virtual(gone)))
        .close();
    assertFails("the virtual source d in gone.h5 is missing", "concat", "-o", copy, input);
    assertFalse(Files.exists(copy));
  }

  @Test
  void keepVirtualKeepsTheMappings() {
    output("copy", master, copy, "--keep-virtual", "--filter", "deflate");
    assertEquals(output("ls", master), output("ls", copy));
    assertFails(
        "lacks the capability virtual-datasets", "copy", master, "memory:v", "--keep-virtual");
  }

  @Test
  void aSourceInTheSameFileMustBeCopiedWithIt() {
    try (JvolFile file = Jvol.edit(master)) {
      file.update(
          root -> root.createDataset("g/v", ROWS.virtual(VirtualMapping.growing(".", "/all", 2))));
    }
    assertFails(
        "/all is not among what is copied", "copy", master, copy, "--from", "g", "--keep-virtual");
    output("copy", master, copy, "--keep-virtual");
    output("copy", master, copy, "--to", "/100%", "--keep-virtual");
    assertTrue(output("ls", copy, "/100%/g/v").contains("from .:/100%%/all"));
    assertEquals(output("dump", master, "all"), output("dump", copy, "/100%/g/v"));
  }

  @Test
  void badMappingsAreRefusedAndChangeNothing() {
    Selection three = Selection.box(new long[] {0}, new long[] {3});
    Selection all = Selection.all();
    DatasetSpec pair = DatasetSpec.of(INT32, 2);
    Map<String, DatasetSpec> cases =
        Map.of(
            "gives 3 elements", pair.virtual(VirtualMapping.of("f", "d", three, all)),
            "reaches outside", pair.virtual(VirtualMapping.of("f", "d", all, three)),
            "shape is not known",
                pair.virtual(VirtualMapping.of("f", "d", Selection.rows(0, 2), all)),
            "points", pair.virtual(VirtualMapping.of("f", "d", all, Selection.points(new long[1]))),
            "1 to 65000 bytes", pair.virtual(VirtualMapping.of("", "d", all, all)),
            "unlimited along axis 0", pair.virtual(VirtualMapping.growing("f", "d")),
            "has %b exactly if", ROWS.virtual(VirtualMapping.numbered("f", "d", 1, 2)),
            "must be written %%", ROWS.virtual(VirtualMapping.numbered("f%03d", "d%b", 1, 2)),
            "no chunks, filters", pair.virtual().deflate(1));
    try (JvolFile file = Jvol.create(copy)) {
      file.update(
          root ->
              cases.forEach(
                  (words, spec) -> {
                    String reason =
                        assertThrows(InvalidException.class, () -> root.createDataset("g/v", spec))
                            .reason();
                    assertTrue(reason.contains(words), reason);
                  }));
      assertEquals(List.of(), file.root().names());
    }
  }
}
