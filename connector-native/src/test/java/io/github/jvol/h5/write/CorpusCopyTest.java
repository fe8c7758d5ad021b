package io.github.jvol.h5.write;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.jvol.CopyOptions;
import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.h5.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A copy of each corpus file has the original's digest, and three libraries can use it. */
@Tag("interop")
class CorpusCopyTest {
  /** Only HDF5 2 knows the complex class. */
  static final Set<String> COMPLEX = Set.of("hdfview/tcomplex.h5");

  /**
   * The library finds their types unequal. In the first, the bytes of a string are marked
   * big-endian. In the second, members are named in Latin-1, and the copy's in UTF-8.
   */
  private static final Set<String> RETYPED =
      Set.of("hdf5-json/vlen_string_dset_utc.h5", "hdfview/BugFixTests/test-symb2.h5");

  private static final Pattern UNREAD =
      Pattern.compile("\"skipped\": ?\"(large|filter|external-storage|unreadable)");

  @AutoClose private static final Hdf5Library LIBRARY = new Hdf5Library();

  @TestFactory
  Stream<DynamicTest> copiesAreFaithful(@TempDir Path folder) throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String name : Samples.corpus()) {
      Path expected = Samples.reference().resolve("corpus/" + name + ".digest.json");
      if (!UNREAD.matcher(Files.readString(expected)).find()) {
        tests.add(dynamicTest(name, () -> check(name, expected, folder.resolve("copy.h5"))));
      }
    }
    assertFalse(tests.isEmpty());
    return tests.stream();
  }

  private static void check(String name, Path expected, Path copy) throws IOException {
    Files.deleteIfExists(copy);
    Path original = Samples.reference().resolve("corpus/" + name);
    try (JvolFile source = Jvol.open(original);
        JvolFile target =
            Jvol.create(
                TestFiles.at(copy),
                root -> root.copyContent(source.root(), CopyOptions.defaults().fillMissing()))) {
      assertEquals(Digest.of(source.root()), Digest.of(target.root()));
    }
    // Following an external link is an error to h5dump, since the copy has no neighbours.
    String[] options = {"--header", "--properties"};
    boolean linksOut = Files.readString(expected).contains("\"externallink\"");
    if (linksOut) {
      options = new String[] {"--contents=1"};
    }
    assertTrue(Hdf5Library.newDumpReads(copy, options), "h5dump 2.2");
    if (!COMPLEX.contains(name)) {
      boolean revised = Files.readString(expected).contains("\"revised-reference\"");
      assertTrue(revised || Hdf5Library.oldDumpReads(copy, options), "h5dump 1.10");
      LIBRARY.run(
          copy,
          """
          import json
          with open(%s) as expected:
            assert_same(json.load(expected), digest(path, %s))
          # The library does not count the attributes that JLD2 puts on named types, but does the copy's.
          before, after = datatypes(%s), datatypes(path)
          changed = [key for key in before if before[key] != after[key]]
          assert len(changed) == %d, changed
          before, after = details(%3$s), details(path)
          assert_same(before, {key: after.get(key) for key in before})
          add_to(path)
          """
              .formatted(
                  Hdf5Library.quote(expected),
                  Hdf5Library.quote(Samples.reference()),
                  Hdf5Library.quote(original),
                  RETYPED.contains(name) ? 1 : 0));
    }
  }
}
