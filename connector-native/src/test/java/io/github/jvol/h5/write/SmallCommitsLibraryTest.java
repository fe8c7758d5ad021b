package io.github.jvol.h5.write;

import static io.github.jvol.h5.write.SmallCommitsTest.numbers;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.testing.WatchedStorage;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The library reads and goes on writing after each single write of a change in place. */
@Tag("interop")
class SmallCommitsLibraryTest {
  /** Fails unless the file has the state before or after, also once the library has added to it. */
  private static final String ROWS_JUDGE =
      """
      with h5py.File(path + '.before') as f:
          before = f['d'][:].tolist()
      with h5py.File(path, 'r+') as f:
          rows = f['d'][:].tolist()
          assert rows[:len(before)] == before and len(rows) - len(before) in (0, 1)
          f['d'].resize(len(rows) + 3, 0)
          f['d'][-3] = f['d'][-1] = last = np.random.default_rng(1).integers(2**63, size=8)
      with h5py.File(path) as f:
          assert f['d'][:].tolist() == rows + [last.tolist(), [0] * 8, last.tolist()]
      """;

  private static final String OBJECTS_JUDGE =
      """
      def content(f):
          g, names = f['g'], []
          h5a.iterate(g.id, names.append)
          found = {name.decode(): None for name in names}
          found |= {name: str(g.attrs[name]) for name in found if name[0] in 'ct' or name.endswith('00')}
          links = []
          g.id.links.iterate(links.append, idx_type=int(g.id.get_create_plist().get_link_creation_order() > 0))
          return found | {'g/' + name.decode(): g.id.links.get_val(name) for name in links}
      with h5py.File(path + '.before') as f:
          before = content(f)
      with h5py.File(path, 'r+') as f:
          found = content(f)
          assert all(found[name] == before[name] for name in before if 'changes' not in name)
          assert len(found) - len(before) in (0, 1, 2)
          f['g/theirs'] = h5py.SoftLink('/')
          f['g'].attrs['theirs'] = 'text'
          del f['g/link 3'], f['g'].attrs['a3'], found['g/link 3'], found['a3']
      with h5py.File(path) as f:
          assert content(f) == found | {'g/theirs': b'/', 'theirs': 'text'}
      """;

  private static Hdf5Library library;
  private Path path;

  @BeforeAll
  static void start() {
    library = new Hdf5Library();
  }

  @AfterAll
  static void stop() {
    library.close();
  }

  @BeforeEach
  void name(@TempDir Path folder) {
    path = folder.resolve("log.h5");
  }

  /** Makes commits, each with a handle of its own, and returns the mean growth of the file. */
  private long log(int from, int to, ObjIntConsumer<Group> step) throws IOException {
    long before = Files.size(path);
    for (int i = from; i < to; i++) {
      int number = i;
      try (JvolFile file = Jvol.edit(TestFiles.at(path))) {
        file.update(root -> step.accept(root, number));
      }
    }
    return (Files.size(path) - before) / (to - from);
  }

  /** Makes a commit, and has the library judge a copy of the file after each write. */
  private void sweep(String judge, Consumer<Group> change) throws IOException {
    Path moment = path.resolveSibling("moment.h5");
    Files.copy(path, path.resolveSibling("moment.h5.before"), REPLACE_EXISTING);
    int[] moments = {0};
    WatchedStorage.Watcher watcher =
        (written, position, bytes) -> {
          if (written) {
            Files.copy(path, moment, REPLACE_EXISTING);
            library.run(moment, judge);
            moments[0]++;
          }
        };
    try (JvolFile file = WatchedStorage.edit(path, watcher)) {
      file.update(change);
    }
    assertTrue(moments[0] > 2);
  }

  private void createRows(String kind, String filters) {
    library.create(
        path,
        kind,
        """
        p = h5p.create(h5p.DATASET_CREATE)
        p.set_chunk((64, 8))
        %s
        h5d.create(f.id, b'd', h5t.STD_I64LE, h5s.create_simple((0, 8), (h5s.UNLIMITED, 8)), p)
        """
            .formatted(filters));
  }

  private static void append(Group root, int step) {
    root.dataset("d").append(numbers(step, 8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "earliest | 1 | p.set_deflate(4)",
        "latest | 1 | p.set_filter(1, 0, (4,))", // It is mandatory.
        "latest | 0 | p.set_shuffle()",
        "small-k | 0 | p.set_fletcher32()",
        "user-block | 3 | p.set_shuffle(); p.set_deflate(4); p.set_fletcher32()",
        "offsets-4 | 6 | p.set_fletcher32(); p.set_shuffle(); p.set_deflate(4)",
        "latest | 0 | p.set_fletcher32(); p.set_shuffle()",
        "latest | 2 | p.set_shuffle(); p.set_filter(32000, 1)",
        "latest | 1 | p.set_szip(32, 8)",
        "latest | 1 | p.set_filter(32026, 0, (0, 0, 0, 0, 5, 1, 1))",
        "latest | 1 | p.set_filter(32015, 0, (3,))",
        "latest | 1 | p.set_filter(32004, 0, (0,))",
        "latest | 1 | p.set_filter(32008, 0, (0, 2))",
      })
  void rows(String kind, int mask, String filters) throws IOException {
    createRows(kind, filters);
    log(0, 62, SmallCommitsLibraryTest::append);
    String masks =
        "result = [f['d'].id.get_chunk_info(i).filter_mask for i in range(f['d'].id.get_num_chunks())]";
    assertEquals("[" + mask + "]", library.with(path, "r", masks));
    if (!filters.contains("(32")) {
      assertTrue(Hdf5Library.oldDumpReads(path) && Hdf5Library.newDumpReads(path));
    }
    sweep(ROWS_JUDGE, root -> append(root, 62));
    sweep(ROWS_JUDGE, root -> append(root, 63));
    assertEquals("[0]", library.with(path, "r", masks));
    assertTrue(log(64, 300, SmallCommitsLibraryTest::append) <= 64 + 1024);
    TestFiles.spoilFreeSpace(path);
    long sum = 0;
    for (int step = 0; step < 300; step++) {
      sum += Arrays.stream(numbers(step, 8)).sum();
    }
    assertEquals("" + sum, library.with(path, "r", "result = int(f['d'][:].sum())"));
  }

  @Test
  void anOpenChunkKeepsItsChecksum() throws IOException {
    createRows("latest", "p.set_deflate(4); p.set_fletcher32()");
    log(0, 40, SmallCommitsLibraryTest::append);
    TestFiles.edit(path, root -> root.createGroup("later"));
    byte[] bytes = Files.readAllBytes(path);
    String place = "result = f['d'].id.get_chunk_info(0).byte_offset";
    bytes[Integer.parseInt(library.with(path, "r", place)) + 100] ^= 1;
    Files.write(path, bytes);
    assertThrows(AssertionError.class, () -> library.with(path, "r", "f['d'][:]"));
    assertThrows(CorruptException.class, () -> log(40, 41, SmallCommitsLibraryTest::append));
  }

  @ParameterizedTest
  @ValueSource(strings = {"deflate(4)", "shuffle()"})
  void strings(String filter) throws IOException {
    var spec = DatasetSpec.of(String.class, 0).unlimited(0).chunks(512);
    var filtered = filter.startsWith("deflate") ? spec.deflate(4) : spec.shuffle();
    Jvol.create(TestFiles.at(path), root -> root.createDataset("d", filtered)).close();
    ObjIntConsumer<Group> step = (root, i) -> root.dataset("d").append(new String[] {"row " + i});
    assertTrue(log(0, 300, step) <= 1024);
    String judge =
        """
        with h5py.File(path, 'r+') as f:
            rows = f['d'].asstr()[:].tolist()
            assert all(row in ('row %d' % i, 'other') for i, row in enumerate(rows)) and len(rows) >= 300
            f['d'].resize((len(rows) + 1,))
            f['d'][-1] = 'last'
        with h5py.File(path) as f:
            assert f['d'].asstr()[:].tolist() == rows + ['last']
        """;
    sweep(judge, root -> step.accept(root, 300));
    sweep(judge, root -> root.dataset("d").write(Selection.index(7), new String[] {"other"}));
  }

  @ParameterizedTest
  @CsvSource({
    "earliest, False, 20",
    "latest, False, 1000",
    "latest, True, 300",
    "shared-tree, True, 40"
  })
  void linksAndAttributes(String kind, String ordered, int count) throws IOException {
    library.create(
        path,
        kind,
        """
        g = f.create_group('g', track_order=%s)
        for i in range(%d):
            g['link %%d' %% i] = h5py.SoftLink('/' + 'x' * 100)
            g.attrs['a%%d' %% (i %% 200)] = np.arange(i, i + 30)
        """
            .formatted(ordered, count));
    ObjIntConsumer<Group> step =
        (root, i) -> {
          root.createSoftLink("g/step " + i, "/g");
          root.group("g").attributes().put("step " + i, "text " + i);
          root.group("g").attributes().put("changes", "x".repeat(i % 50));
        };
    long growth = log(0, 200, step);
    assertTrue(growth <= 2 * 3072, growth + " bytes for a link and two attributes");
    sweep(OBJECTS_JUDGE, root -> step.accept(root, 200));
    TestFiles.spoilFreeSpace(path);
    assertTrue(Hdf5Library.oldDumpReads(path) && Hdf5Library.newDumpReads(path));
  }
}
