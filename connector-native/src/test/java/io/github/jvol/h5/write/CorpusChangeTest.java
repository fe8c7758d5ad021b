package io.github.jvol.h5.write;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.jvol.CopyOptions;
import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Snapshot;
import io.github.jvol.Transaction;
import io.github.jvol.h5.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * jvol changes each corpus file, and the library makes the same changes to a twin. The library must
 * then find the same content in both, and be able to go on writing.
 */
@Tag("interop")
class CorpusChangeTest {
  /** The library fails on these as they are, so their twin starts as a copy that jvol wrote. */
  private static final Set<String> BEYOND_THE_LIBRARY =
      Set.of(
          "fast5/rle_basecall_table/rle_example.fast5",
          "generated/shared_messages_btree.h5",
          "generated/shared_messages_list.h5",
          "hdf5-1.14/tfcontents1.h5",
          "jhdf/superblock-extension.hdf5",
          "jhdf/test_attribute_with_creation_order.hdf5",
          "jhdf/utf8-fixed-length.hdf5",
          "jld2/singleton_struct_fields.jld2",
          "jld2/struct_reconstruction.jld2");

  @AutoClose private static final Hdf5Library LIBRARY = new Hdf5Library();

  @TestFactory
  Stream<DynamicTest> changesMatchTheLibrarys(@TempDir Path folder) throws IOException {
    Path corpus = Samples.reference().resolve("corpus");
    // External links, external storage and virtual datasets need their neighbours.
    try (Stream<Path> all = Files.walk(corpus)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        Path copy = folder.resolve(corpus.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.write(copy, Files.readAllBytes(file));
      }
    }

    return Samples.corpus().stream()
        .map(name -> dynamicTest(name, () -> check(name, folder.resolve(name))));
  }

  private static void check(String name, Path original) throws IOException {
    Path file = original.resolveSibling("ours.h5");
    Path twin = original.resolveSibling("twin.h5");
    Files.copy(original, file, StandardCopyOption.REPLACE_EXISTING);
    Files.copy(original, twin, StandardCopyOption.REPLACE_EXISTING);
    if (BEYOND_THE_LIBRARY.contains(name)) {
      try (JvolFile source = Jvol.open(original)) {
        CopyOptions decoded = CopyOptions.defaults().filters(List.of());
        Jvol.replace(twin, root -> root.copyContent(source.root(), decoded)).close();
      }
    }
    Digest before = digest(file);
    String changes = apply(file, TwinChanges::change);
    if (CorpusCopyTest.COMPLEX.contains(name)) {
      assertTrue(Hdf5Library.newDump(file).contains("DATASET \"added dataset\""));
    } else {
      judge(file, twin, changes);
    }
    String deletions = apply(file, TwinChanges::delete);
    try (JvolFile open = Jvol.open(file);
        Snapshot first = open.at(0)) {
      assertEquals(before, first.digest());
    }
    TestFiles.spoilFreeSpace(file);
    if (CorpusCopyTest.COMPLEX.contains(name)) {
      assertTrue(Hdf5Library.newDumpReads(file));
    } else {
      judge(file, twin, deletions);
      LIBRARY.run(file, "add_to(path)");
    }
  }

  private static Digest digest(Path file) {
    try (JvolFile open = Jvol.open(file)) {
      return Digest.of(open.root());
    }
  }

  private static String apply(Path file, Consumer<TwinChanges> changes) {
    try (JvolFile open = Jvol.edit(TestFiles.at(file));
        Transaction transaction = open.begin()) {
      TwinChanges twin = new TwinChanges(transaction.root());
      changes.accept(twin);
      transaction.commit();
      return twin.python();
    }
  }

  private static void judge(Path file, Path twin, String changes) {
    LIBRARY.with(twin, "r+", changes);
    String reference = Hdf5Library.quote(Samples.reference());
    LIBRARY.run(
        file,
        "assert_same(digest(%s, %s), digest(path, %s))"
            .formatted(Hdf5Library.quote(twin), reference, reference));
  }
}
