package io.github.jvol.h5.write;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.CompactOptions;
import io.github.jvol.CopyOptions;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.testing.Warnings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a copy and a compaction keep beside the content, as the library sees it. */
@Tag("interop")
class CopyDetailsTest {
  private static final String DETAILED =
      """
      f.id.set_comment(b'/', b'the root')
      f.create_dataset('never', (8,), 'i4', chunks=(4,), fillvalue=7, fill_time='never', track_times=True)[:4] = 1
      f['t'] = np.dtype('f4')
      f.id.set_comment(b't', b'a type')
      early, names = h5p.create(h5p.DATASET_CREATE), h5p.create(h5p.LINK_CREATE)
      early.set_alloc_time(h5d.ALLOC_TIME_EARLY)
      call('H5Pset_fill_value', early, ctypes.c_int64(h5t.STD_I32LE.id), None)
      names.set_char_encoding(h5t.CSET_UTF8)
      h5py.Dataset(h5d.create(f.id, b'early', h5t.STD_I32LE, h5s.create_simple((2,)), early, names))[:] = 3
      g = h5py.Group(h5py.h5g.create(f.id, b'caf\\xe9'))
      for i in range(12):
        h5a.create(g.id, b'\\xe9%d' % i, h5t.STD_I32LE, h5s.create(h5s.SCALAR)).write(np.array(i))
        h5py.h5g.create(g.id, b'g%d' % i, names)
      """;

  @AutoClose private static final Hdf5Library LIBRARY = new Hdf5Library();

  @TempDir Path folder;

  private static void copy(Path from, Location to) {
    try (JvolFile source = Jvol.open(from)) {
      Jvol.replace(to, root -> root.copyContent(source.root(), CopyOptions.defaults())).close();
    }
  }

  /** Earlier releases made such filters mandatory, and the library gives shuffle no size there. */
  @Test
  void compactionKeepsTheFiltersOfVariableLengthData() {
    Path file = folder.resolve("a.h5");
    LIBRARY.create(
        file,
        "latest",
        "f.create_dataset('s', data=['a', 'bb'], dtype=h5py.string_dtype(), compression='gzip', shuffle=True)");
    try (JvolFile before = Jvol.open(file)) {
      var filters = before.root().dataset("s").filters();
      Jvol.compact(file);
      try (JvolFile after = Jvol.open(file)) {
        assertEquals(filters, after.root().dataset("s").filters());
      }
    }
    LIBRARY.run(file, "with h5py.File(path) as f:\n  assert f['s'][:].tolist() == [b'a', b'bb']");
  }

  @ParameterizedTest
  @ValueSource(strings = {"earliest", "latest", "user-block", "offsets-4", "shared"})
  void compactionKeepsEveryDetail(String kind) throws IOException {
    Path file = folder.resolve("a.h5");
    LIBRARY.create(file, kind, DETAILED);
    LIBRARY.run(
        file,
        """
        with h5py.File(path) as f:
          size = f.userblock_size
        with open(path, 'r+b') as raw:
          raw.write(b'x' * size)
        """);
    Path original = Files.copy(file, folder.resolve("original.h5"));
    Jvol.compact(TestFiles.at(file));
    assertTrue(Hdf5Library.oldDumpReads(file, "--properties"));
    assertTrue(Hdf5Library.newDumpReads(file, "--properties"));
    LIBRARY.run(
        file,
        """
        before = details(%s)
        assert before[repr((b'never', 'times'))][2] > 0 and before[repr((b'/', '/', b'early'))] == 1
        assert_same(before, details(path))
        add_to(path)
        with h5py.File(path) as f:
          assert f['never'][...].tolist() == [1] * 4 + [0] * 4
          assert f.userblock_size == size and open(path, 'rb').read(size) == b'x' * size
        """
            .formatted(Hdf5Library.quote(original)));
  }

  @Test
  void aConnectorWithoutDetailsGetsAWarningForEachKind() {
    Path file = folder.resolve("a.h5");
    LIBRARY.create(file, "user-block", DETAILED);
    try (Warnings warnings = new Warnings()) {
      copy(file, Location.parse("memory:details"));
      Jvol.delete("memory:details");
      for (String kind :
          List.of(
              "a comment, at / and 1 more",
              "time stamps",
              "declared but never written, at /never",
              "allocated and filled, at /early",
              "encoding of a name",
              "the user block")) {
        assertTrue(warnings.mention(kind), kind + " in " + warnings.messages());
      }
      assertEquals(6, warnings.messages().size(), warnings.messages()::toString);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "external storage|f.create_dataset('d', data=[1], external=[(path + '.raw', 0, 8)])",
        "paged aggregation|pass",
        "named type|f['t'] = np.dtype('i4'); f.create_dataset('d', (1,), f['t']); del f['t']",
        "references|f['d'] = 1; f.attrs['r'] = f['d'].ref; del f['d']",
        "maximum shape|h5a.create(f.id, b'a', h5t.STD_I8LE, h5s.create_simple((1,), (9,))).close()",
        "Latin-1|t = h5t.create(h5t.COMPOUND, 1); t.insert(b'\\xe9', 0, h5t.STD_I8LE); t.commit(f.id, b't')"
      })
  void whatACopyWarnsOfACompactionRefuses(String example) throws IOException {
    String[] parts = example.split("\\|", -1);
    Path file = folder.resolve("a.h5");
    LIBRARY.create(file, parts[0].startsWith("paged") ? "paged" : "earliest", parts[1]);
    try (Warnings warnings = new Warnings()) {
      copy(file, TestFiles.at(folder.resolve("copy.h5")));
      assertTrue(warnings.mention(parts[0]), warnings.messages()::toString);
    }
    byte[] before = Files.readAllBytes(file);
    String refusal =
        assertThrows(UnsupportedException.class, () -> Jvol.compact(TestFiles.at(file))).reason();
    assertTrue(refusal.contains(parts[0]), refusal);
    assertArrayEquals(before, Files.readAllBytes(file));
  }

  @Test
  void compactionKeepsChunksUnderAFilterThatItCannotApply() {
    Path file = folder.resolve("a.h5");
    LIBRARY.create(
        file, "latest", "f.create_dataset('d', data=np.arange(999), chunks=(100,), scaleoffset=0)");
    String stored =
        "result = f['d'].id.get_create_plist().get_filter(0), f['d'].id.read_direct_chunk((900,))";
    String before = LIBRARY.with(file, "r", stored);
    Jvol.compact(TestFiles.at(file));
    assertEquals(before, LIBRARY.with(file, "r", stored));
  }

  @Test
  void compactionAndTheLibrarysWriterKeepEachOtherOut() {
    Path file = folder.resolve("a.h5");
    LIBRARY.create(file, "earliest", "f['d'] = 1");
    LIBRARY.run(file, "writer = h5py.File(path, 'r+')");
    assertThrows(BusyException.class, () -> Jvol.compact(TestFiles.at(file)));
    LIBRARY.run(file, "writer.close()");
    List<String> attempts = new ArrayList<>();
    String attempt =
        "try:\n  h5py.File(path, 'r+').close()\nexcept BlockingIOError:\n  result = 'busy'";
    Jvol.compact(
        TestFiles.at(file),
        CompactOptions.defaults()
            .progress((done, total) -> attempts.add(LIBRARY.run(file, attempt))));
    assertEquals(Set.of("busy"), Set.copyOf(attempts));
  }

  @Test
  void compactionKeepsExtendedAttributesAndTheAccessControlList() {
    Path file = folder.resolve("a.h5");
    LIBRARY.create(file, "earliest", "f['d'] = 1");
    String access =
        "result = os.stat(path).st_mode, sorted((n, os.getxattr(path, n)) for n in os.listxattr(path))";
    LIBRARY.run(
        file,
        """
        import struct
        entries = (1, 6, -1), (2, 6, 4321), (4, 0, -1), (16, 6, -1), (32, 0, -1)
        os.setxattr(path, 'system.posix_acl_access', b'\\2\\0\\0\\0' + b''.join(struct.pack('<HHi', *e) for e in entries))
        os.setxattr(path, 'user.origin', b'beamline')
        """);
    String before = LIBRARY.run(file, access);
    Jvol.compact(TestFiles.at(file));
    assertEquals(before, LIBRARY.run(file, access));
  }
}
