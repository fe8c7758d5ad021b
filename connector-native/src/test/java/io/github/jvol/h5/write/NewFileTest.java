package io.github.jvol.h5.write;

import static io.github.jvol.h5.write.TestFiles.edit;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.STRING;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.NamedType;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.type.ReferenceType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other writers got wrong: the library reads each case, and goes on writing it. */
@Tag("interop")
class NewFileTest {
  @AutoClose private static final Hdf5Library LIBRARY = new Hdf5Library();

  private Path path;

  @BeforeEach
  void name(@TempDir Path folder) {
    path = folder.resolve("new.h5");
  }

  private void create(Consumer<Group> content) {
    Jvol.create(TestFiles.at(path), content).close();
  }

  private void h5py(String statements) {
    LIBRARY.with(path, "r+", statements);
  }

  private void assertBothDumpsRead() {
    assertTrue(Hdf5Library.oldDumpReads(path), "h5dump 1.10");
    assertTrue(Hdf5Library.newDumpReads(path), "h5dump 2.2");
  }

  @Test
  void emptyFile() {
    Jvol.create(path).close();
    assertBothDumpsRead();
    h5py("assert len(f) == 0; f['x'] = 1");
  }

  @Test
  void libraryFillsOurChunkNodes() {
    create(
        root -> {
          var data = root.createDataset("d", DatasetSpec.of(INT32, 30_000).unlimited(0).chunks(1));
          data.write(Selection.slice("1::3"), IntStream.range(0, 10_000).toArray());
          root.createDataset("after", new int[] {1, 2, 3});
        });
    h5py(
        """
        d = f['d']
        assert d.id.get_num_chunks() == 10000 and (d[1::3] == np.arange(10000)).all()
        d[0::3] = -1
        d.resize((31000,)); d[30000:] = 7
        d.resize((20000,))
        """);
    edit(
        path, root -> root.dataset("d").setAll(Selection.slice("2::3"), Memory.of(new int[] {-2})));
    h5py(
        """
        d = f['d']
        assert d.id.get_num_chunks() == 20000 and list(f['after']) == [1, 2, 3]
        assert (d[0::3] == -1).all() and (d[1::3] == np.arange(6667)).all() and (d[2::3] == -2).all()
        """);
  }

  @Test
  void manyEmptyAndLongStrings() {
    String[] texts = new String[70_000];
    Arrays.setAll(texts, i -> i % 7 == 0 ? "" : i == 5 ? "é".repeat(100_000) : "s" + i);
    create(
        root -> {
          root.createDataset("texts", texts);
          root.attributes().put("empty", "");
        });
    String check =
        """
        texts = f['texts'].asstr()[:]
        assert f.attrs['empty'] == '' and texts[5] == 'é' * 100000
        assert all(t == ('' if i % 7 == 0 else f's{i}') for i, t in enumerate(texts) if i > 1000)
        """;
    h5py(check + "f['texts'][6:1000] = 'library'");
    edit(
        path,
        root ->
            root.dataset("texts")
                .setAll(Selection.slice("6:1000:2"), Memory.of(new String[] {"jvol"})));
    h5py(check + "assert list(texts[6:1000]) == ['jvol', 'library'] * 497");
    assertBothDumpsRead();
  }

  @ParameterizedTest
  @ValueSource(strings = {"earliest", "latest", "offsets-4"})
  void attributesOver64KiB(String kind) {
    LIBRARY.create(path, kind, " f['d'] = 1; f['d'].attrs['old'] = 'kept'");
    edit(
        path,
        root -> {
          for (int i = 0; i < 40; i++) {
            root.get("d").attributes().put("big" + i, IntStream.range(i, 20_000).toArray());
          }
        });
    h5py(
        """
        a = f['d'].attrs
        assert a['old'] == 'kept' and all((a[f'big{i}'] == np.arange(i, 20000)).all() for i in range(40))
        del a['big3']; a['more'] = np.ones(30000)
        """);
    edit(path, root -> root.get("d").attributes().delete("big4"));
    h5py(
        "a = f['d'].attrs; assert len(a) == 40 and a['more'].sum() == 30000 and a['big39'][0] == 39");
    assertTrue(Hdf5Library.oldDumpReads(path, "-H") && Hdf5Library.newDumpReads(path, "-H"));
  }

  @Test
  void groupOf100000Links() {
    create(
        root -> {
          Group group = root.createGroup("g");
          group.track(new Tracking(true, false));
          Dataset target = root.createDataset("d", new int[] {4});
          for (int i = 100_000; i > 0; i--) {
            group.createHardLink("link " + i, target);
          }
        });
    h5py(
        """
        g, names = f['g'], []
        g.id.links.iterate(names.append, idx_type=h5py.h5.INDEX_CRT_ORDER)
        assert names == [b'link %d' % i for i in range(100000, 0, -1)]
        assert h5o.get_info(f['d'].id).rc == 100001
        for i in range(1, 20001): g.id.unlink(b'link %d' % i)
        for i in range(3000): g.id.links.create_soft(b'soft %d' % i, b'/d')
        """);
    edit(
        path,
        root -> IntStream.rangeClosed(20_001, 99_000).forEach(i -> root.delete("g/link " + i)));
    h5py(
        """
        g = f['g']
        assert list(g) == [f'link {i}' for i in range(100000, 99000, -1)] + [f'soft {i}' for i in range(3000)]
        for name in list(g): del g[name]
        assert h5o.get_info(f['d'].id).rc == 1
        """);
  }

  @Test
  void emptyShapes() {
    create(
        root -> {
          root.createDataset("unlimited", DatasetSpec.of(FLOAT32, 0, 3).unlimited(0).deflate(1));
          root.createDataset("none", DatasetSpec.of(FLOAT32, 0));
          root.createDataset("null", DatasetSpec.of(FLOAT32, Shape.NULL));
          root.attributes().put("none", new int[0]);
        });
    assertBothDumpsRead();
    h5py(
        """
        assert f['none'].shape == (0,) and f['null'].shape is None and f.attrs['none'].shape == (0,)
        f['unlimited'].resize((2, 3)); f['unlimited'][1] = 5
        """);
    edit(
        path,
        root ->
            assertArrayEquals(new int[] {0, 0, 0, 5, 5, 5}, root.dataset("unlimited").readInts()));
  }

  @Test
  void unwrittenElementsTakeNoSpace() throws IOException {
    create(
        root -> {
          root.createDataset("never", DatasetSpec.of(FLOAT64, 1L << 32).contiguous().fill(2.5));
          root.createDataset("chunked", DatasetSpec.of(FLOAT64, 1L << 40).chunks(9).fill(2.5))
              .write(Selection.slice("-1"), new double[] {1});
          root.createDataset("part", DatasetSpec.of(INT32, 9).contiguous().fill(6))
              .write(Selection.slice("3:5"), new int[] {1, 2});
          root.createDataset("compact", DatasetSpec.of(INT32, 2).compact().fill(6));
        });
    assertTrue(Files.size(path) < 64 << 10);
    h5py(
        """
        assert f['never'][-1] == 2.5 and list(f['chunked'][-2:]) == [2.5, 1] and f['chunked'][0] == 2.5
        assert list(f['part']) == [6, 6, 6, 1, 2, 6, 6, 6, 6] and list(f['compact']) == [6, 6]
        """);
  }

  @Test
  void eachElementOwnsItsCopyOfAStringFill() {
    DatasetSpec spec = DatasetSpec.of(STRING, 6).fill("none");
    create(
        root -> {
          root.createDataset("flat", spec.contiguous());
          root.createDataset("compact", spec.compact());
          root.createDataset("chunked", spec.unlimited(0).chunks(4));
          root.createDataset("never", spec.contiguous());
          for (String name : List.of("flat", "compact", "chunked")) {
            root.dataset(name).write(Selection.slice("1:6:4"), new String[] {"a", "b"});
          }
          root.dataset("chunked").resize(5);
          root.dataset("chunked").resize(6);
          root.dataset("flat").write(Selection.slice("5"), new String[] {"none"});
          root.dataset("compact").write(Selection.slice("5"), new String[] {"none"});
        });
    h5py("for name in 'flat', 'compact', 'chunked': f[name][0] = 'x'; f[name][4] = 'y'");
    edit(path, root -> root.dataset("chunked").resize(8));
    h5py("f['chunked'][7] = 'z'");
    LIBRARY.with(
        path,
        "r",
        """
        for name in 'flat', 'compact', 'chunked':
          assert list(f[name].asstr()[:6]) == ['x', 'a', 'none', 'none', 'y', 'none'], name
        assert f['never'][3] == b'none' and f['chunked'][6] == b'none'
        """);
  }

  @Test
  void namedTypesAreSharedAndCounted() {
    create(
        root -> {
          NamedType type = root.createNamedType("type", INT16);
          root.createDataset("a", DatasetSpec.of(type, 2));
          root.createDataset("b", DatasetSpec.of(type, 2));
          root.attributes().put("c", type, Shape.SCALAR, Memory.of(new int[] {3}));
        });
    h5py(
        "assert h5o.get_info(f['type'].id).rc == 4 and f['a'].id.get_type().committed(); del f['a']");
    edit(path, root -> root.delete("type"));
    h5py("assert h5o.get_info(f['b'].id.get_type()).rc == 2 and f.attrs['c'] == 3");
    edit(path, root -> root.attributes().delete("c"));
    h5py("assert h5o.get_info(f['b'].id.get_type()).rc == 1; del f['b']");
  }

  @Test
  void referencesOfAllKinds() throws IOException {
    create(
        root -> {
          Dataset data = root.createDataset("data", DatasetSpec.of(INT32, 4, 5));
          data.write(IntStream.range(100, 120).toArray());
          data.attributes().put("note", 77);
          Reference slab = data.reference(Selection.slice("::2, 1:3"));
          Reference points = data.reference(Selection.points(new long[] {3, 4}, new long[] {0, 0}));
          Reference union =
              data.reference(Selection.slice("0, :2").union(Selection.slice("3, 3:")));
          root.createDataset("objects", DatasetSpec.of(ReferenceType.OBJECT, 2))
              .write(Arrays.asList(data.reference(), null));
          root.createDataset("regions", DatasetSpec.of(ReferenceType.REGION, 4))
              .write(List.of(slab, points, union, data.reference(Selection.all())));
        });
    assertBothDumpsRead();
    h5py(
        """
        assert f[f['objects'][0]].name == '/data' and not f['objects'][1]
        got = [f[r][r].ravel().tolist() for r in f['regions']]
        assert got == [[101, 102, 111, 112], [119, 100], [100, 101, 118, 119], list(range(100, 120))], got
        """);
    edit(
        path,
        root -> {
          Dataset data = root.dataset("data");
          root.delete("objects");
          root.delete("regions");
          root.createDataset("revised", DatasetSpec.of(ReferenceType.REVISED, 4))
              .write(
                  Arrays.asList(
                      data.reference(),
                      data.reference(Selection.slice("1:3, 2")),
                      new Reference(data.token(), null, Name.of("note"), null),
                      null));
        });
    String dump = Hdf5Library.newDump(path);
    String revised = dump.substring(dump.indexOf("DATASET \"revised\""));
    for (String part : List.of("H5T_STD_REF", "(1,2)-(2,2)", "/data/note", "NULL")) {
      assertTrue(revised.contains(part), part + " in " + revised);
    }
  }

  @Test
  void linksOfAllKinds() {
    create(
        root -> {
          root.createSoftLink("soft é", "/nowhere");
          root.createExternalLink("external", "other.h5", "/x");
          root.createLink("own", new Link.UserDefined(200, new byte[] {1, 0, 2}));
          root.createSoftLink("n".repeat(65_000), "/" + "p".repeat(60_000));
        });
    h5py(
        """
        links = f.id.links
        assert links.get_val('soft é'.encode()) == b'/nowhere' and links.get_info('soft é'.encode()).cset == 1
        assert links.get_val(b'external') == (b'other.h5', b'/x')
        assert links.get_info(b'own').type == 200 and len(links.get_val(b'n' * 65000)) == 60001
        """);
  }

  @SuppressWarnings("ArrayRecordComponent") // A member that is a sequence maps to an array.
  record Point(short id, String label, double[] samples) {}

  @ParameterizedTest
  @ValueSource(strings = {"latest", "offsets-4"})
  void slotsInsideCompounds(String kind) {
    LIBRARY.run(path, "create(path, '" + kind + "').close()");
    edit(
        path,
        root ->
            root.createDataset("p", List.of(new Point((short) 7, "seven", new double[] {1, 2}))));
    h5py(
        "p = f['p'][0]; assert p['id'] == 7 and p['label'] == b'seven' and list(p['samples']) == [1, 2]");
  }

  @Test
  void renamedDenseAttributeKeepsItsPlace() {
    LIBRARY.run(
        path,
        """
        with h5py.File(path, 'w', track_order=True) as f:
          for i in range(30, 0, -1): f.attrs[f'a{i}'] = i
        """);
    edit(path, root -> root.attributes().rename("a20", "zz"));
    h5py(
        """
        assert list(f.attrs) == [f'a{i}' if i != 20 else 'zz' for i in range(30, 0, -1)]
        assert h5a.open(f['/'].id, index=10, index_type=h5py.h5.INDEX_CRT_ORDER).name == b'zz'
        assert f.attrs['zz'] == 20
        del f.attrs['zz']; f.attrs['last'] = 0
        """);
  }

  @Test
  void attributeOrderOutlivesItsSixteenBits() {
    create(
        root -> {
          root.track(new Tracking(false, true));
          root.attributes().put("z first", 0);
          for (int i = 0; i < 70_000; i++) {
            root.attributes().put("a" + i, i);
            if (i >= 20) {
              root.attributes().delete("a" + (i - 20));
            }
          }
        });
    h5py(
        "assert list(f['/'].attrs) == ['z first'] + [f'a{i}' for i in range(69980, 70000)]; f.attrs['b'] = 1");
  }

  @Test
  void twoByteAddresses() {
    LIBRARY.run(
        path,
        """
        creation = h5p.create(h5p.FILE_CREATE)
        creation.set_sizes(2, 2)
        with h5py.File(h5f.create(path.encode(), h5f.ACC_TRUNC, creation)) as f: f['old'] = [1]
        """);
    try (JvolFile file = Jvol.edit(path)) {
      for (int i = 0; i < 12; i++) {
        String[] texts = {"s" + i};
        file.update(root -> root.createDataset("d" + texts[0].substring(1), texts));
      }
      assertThrows(
          UnsupportedException.class,
          () -> file.update(root -> root.createDataset("x", new int[1 << 14])));
    }
    LIBRARY.with(path, "r", "assert len(f) == 13 and f['d11'][0] == b's11' and f['old'][0] == 1");
  }
}
