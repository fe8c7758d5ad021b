package io.github.jvol;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.Reference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DimensionsTest extends MemoryFiles {
  record Use(Reference dataset, int dimension) {}

  /** /g/v has the scales /x and /g/y. */
  private static void sample(Group root) {
    Dimensions v = root.createDataset("g/v", DatasetSpec.of(INT32, 2, 3)).dimensions();
    v.attach(0, root.createDataset("x", new int[] {1, 2}));
    v.attach(1, root.createDataset("g/y", new int[] {1, 2, 3}));
  }

  /** Reads every attachment from the attributes themselves, and checks that both sides have it. */
  static Set<String> attachments(Group root) {
    Set<String> forward = new HashSet<>();
    Set<String> back = new HashSet<>();
    root.visit(
        entry -> {
          if (!entry.isFirstHardLink()) {
            return;
          }
          Attributes attributes = entry.node().attributes();
          List<Reference[]> axes =
              attributes
                  .find("DIMENSION_LIST")
                  .map(list -> list.read(Reference[].class))
                  .orElse(List.of());
          for (int axis = 0; axis < axes.size(); axis++) {
            for (Reference scale : axes.get(axis)) {
              assertTrue(forward.add(entry.path() + " " + axis + " " + root.get(scale).path()));
            }
          }
          for (Use use :
              attributes
                  .find("REFERENCE_LIST")
                  .map(list -> list.read(Use.class))
                  .orElse(List.of())) {
            assertTrue(
                back.add(
                    root.get(use.dataset()).path() + " " + use.dimension() + " " + entry.path()));
          }
        });
    assertEquals(forward, back);
    return forward;
  }

  @Test
  void scalesAreAttachedListedLabelledAndDetached() {
    file(
        root -> {
          sample(root);
          Dataset data = root.dataset("g/v");
          Dataset x = root.dataset("x");
          Dataset feet = root.createDataset("else/feet", new int[] {3, 6});
          feet.dimensions().makeScale("Höhe");
          Dimensions v = data.dimensions();
          v.attach(0, feet);
          v.attach(0, feet);
          assertEquals(List.of(x, feet), v.scales(0));
          assertEquals(Optional.of("feet"), v.name(0));
          assertEquals(Optional.of("/g/y"), v.coordinates(1).map(Dataset::path));
          assertEquals(Optional.of("Höhe"), feet.dimensions().scaleName());
          assertEquals(Optional.of("x"), x.dimensions().name(0));
          assertEquals(List.of(new Dimensions.Attachment(data, 0)), x.dimensions().attachments());
          v.setLabel(1, "width");
          assertEquals(Optional.empty(), v.label(0));
          assertEquals(Optional.of("width"), v.name(1));
          v.setLabel(1, "");
          v.detach(0, x);
          assertEquals(Set.of("/g/v 0 /else/feet", "/g/v 1 /g/y"), attachments(root));
          v.detach(0, feet);
          v.detach(1, root.dataset("g/y"));
          assertEquals(List.of(), data.attributes().names());
          assertEquals(List.of("CLASS", "NAME"), x.attributes().names());
        });
  }

  @Test
  void aRefusalChangesNothing() {
    Dataset foreign = file(DimensionsTest::sample).root().dataset("x");
    file(
        root -> {
          sample(root);
          Dataset data = root.dataset("g/v");
          Dataset x = root.dataset("x");
          Dataset plain = root.createDataset("plain", new int[2]);
          Dataset table = root.createDataset("table", new int[2]);
          table.attributes().put("CLASS", "TABLE");
          Dataset odd = root.createDataset("odd", new int[2]);
          odd.attributes().put("DIMENSION_LIST", "x");
          Digest before = Digest.of(root);
          fails(InvalidException.class, "no dimension 2", () -> data.dimensions().attach(2, plain));
          fails(InvalidException.class, "a scale cannot", () -> x.dimensions().attach(0, plain));
          fails(
              InvalidException.class, "a scale cannot", () -> plain.dimensions().attach(0, plain));
          fails(InvalidException.class, "has scales", () -> plain.dimensions().attach(0, data));
          fails(InvalidException.class, "TABLE", () -> table.dimensions().attach(0, plain));
          fails(InvalidException.class, "CLASS", () -> plain.dimensions().attach(0, table));
          fails(InvalidException.class, "not about", () -> odd.dimensions().attach(0, plain));
          fails(
              InvalidException.class, "another file", () -> plain.dimensions().attach(0, foreign));
          fails(InvalidException.class, "NUL", () -> plain.dimensions().makeScale("a\0b"));
          fails(NotFoundException.class, "not attached", () -> data.dimensions().detach(1, x));
          assertEquals(before, Digest.of(root));
          assertEquals(List.of(), odd.dimensions().scales(0));
        });
  }

  @Test
  void anAttachmentEndsWithTheLastLinkOfEitherSide() {
    file(
        root -> {
          sample(root);
          root.createHardLink("z", root.dataset("x"));
          root.delete("x");
          root.move("g/v", "v");
          assertEquals(Set.of("/v 0 /z", "/v 1 /g/y"), attachments(root));
          root.delete("g");
          assertEquals(Set.of("/v 0 /z"), attachments(root));
          root.delete("v");
          assertFalse(root.dataset("z").attributes().contains("REFERENCE_LIST"));
        });
  }

  @Test
  void aPartialCopyKeepsWhatHasBothEnds() {
    JvolFile source = file(DimensionsTest::sample);
    Group from = source.root();
    List<String> warnings =
        Warnings.during(
            () ->
                file(
                    root -> {
                      assertEquals(
                          List.of(), root.copy(from.get("g/v"), "alone").attributes().names());
                      root.copy(from.get("x"), "x");
                      root.copy(from.get("g"), "g");
                      assertEquals(Set.of("/g/v 1 /g/y"), attachments(root));
                    }));
    assertEquals(2, warnings.size(), warnings::toString);
    source.update(
        root -> {
          root.copy(root.get("g"), "h");
          root.copy(root.get("x"), "unused");
          root.delete("g/v");
          root.copy(from.get("g/v"), "back");
          assertEquals(
              Set.of("/h/v 0 /x", "/h/v 1 /h/y", "/back 0 /x", "/back 1 /g/y"), attachments(root));
        });
  }

  @Test
  void bothSidesAgreeAfterRandomChanges() {
    Random random = new Random(5);
    Warnings.during(
        () -> {
          Group other = file(DimensionsTest::sample).root();
          file(
              root -> {
                int seen = 0;
                for (int step = 0; step < 150; step++) {
                  List<String> paths = new ArrayList<>();
                  root.visit(entry -> paths.add(entry.path()));
                  String fresh = "n" + step;
                  String any = paths.isEmpty() ? "" : paths.get(random.nextInt(paths.size()));
                  switch (paths.size() < 6 ? 0 : paths.size() > 30 ? 1 : random.nextInt(5)) {
                    case 0 -> sample(root.createGroup(fresh));
                    case 1 -> root.delete(any);
                    case 2 -> root.move(any, fresh + "/moved");
                    case 3 -> root.copy(root.get(any), fresh);
                    default -> root.copy(other.get(random.nextBoolean() ? "g" : "/"), fresh);
                  }
                  seen += attachments(root).size();
                }
                assertTrue(seen > 300, seen + " attachments");
              });
        });
  }
}
