package io.github.jvol.h5.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.model.Link;
import io.github.jvol.spi.Resources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The short cuts that only long lists take. */
@Isolated
class ManyObjectsTest {
  @TempDir Path folder;

  /** Returns pairs of names whose hashes are equal. */
  private static List<String> twins(int pairs) {
    Map<Integer, String> seen = new HashMap<>();
    List<String> twins = new ArrayList<>();
    for (int i = 0; twins.size() < 2 * pairs; i++) {
      String other = seen.put(Checksum.of(("t" + i).getBytes(UTF_8)), "t" + i);
      if (other != null) {
        twins.addAll(List.of(other, "t" + i));
      }
    }
    return twins;
  }

  @Test
  void namesAreFoundAlikeBeforeAndAfterAListing() {
    List<String> names = twins(2);
    String absent = names.remove(0);
    IntStream.range(0, 5000).forEach(i -> names.add("n" + i));
    try (JvolFile file =
        Jvol.create(
            TestFiles.at(folder.resolve("a.h5")),
            root -> {
              for (String name : names) {
                root.createSoftLink(name, "/to/" + name);
                root.attributes().put(name, "of " + name);
              }
            })) {
      Group root = file.root();
      for (int pass = 0; pass < 2; pass++) {
        for (String name : names) {
          assertEquals("/to/" + name, ((Link.Soft) root.link(name)).path().toString());
          assertEquals("of " + name, root.attributes().get(name).readString());
        }
        assertFalse(root.contains(absent) || root.attributes().contains(absent));
        assertEquals(names.stream().sorted().toList(), root.names());
        assertEquals(root.names(), root.attributes().names());
      }
    }
  }

  /** A sixteenth of the smallest budget holds what about 90 of these datasets have. */
  @Test
  void aCopyGoesOnWhenItCannotKeepWhatItHasRead() {
    long usual = Resources.memory();
    Resources.setMemory(1 << 20);
    try (JvolFile source =
            Jvol.create(
                TestFiles.at(folder.resolve("a.h5")),
                root ->
                    IntStream.range(0, 300)
                        .forEach(
                            i ->
                                root.createDataset("d" + i, new int[] {i, -i})
                                    .attributes()
                                    .put("name", "d" + i)));
        JvolFile copy =
            Jvol.create(
                TestFiles.at(folder.resolve("b.h5")),
                root -> root.copyContent(source.root(), CopyOptions.defaults()))) {
      for (int i = 0; i < 300; i++) {
        Dataset dataset = copy.root().dataset("d" + i);
        assertArrayEquals(new int[] {i, -i}, dataset.readInts());
        assertEquals("d" + i, dataset.attributes().get("name").readString());
      }
    } finally {
      Resources.setMemory(usual);
    }
  }
}
