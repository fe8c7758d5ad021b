package io.github.jvol.h5.write;

import static io.github.jvol.h5.write.TestFiles.edit;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Group;
import io.github.jvol.error.UnsupportedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

/** What a change keeps, converts and refuses in the library's files. */
@Tag("interop")
class ForeignFileTest {
  @AutoClose private static final Hdf5Library LIBRARY = new Hdf5Library();

  private Path path;

  @BeforeEach
  void name(@TempDir Path folder) {
    path = folder.resolve("theirs.h5");
  }

  private void assertRefused(String word, Consumer<Group> change) throws IOException {
    byte[] before = Files.readAllBytes(path);
    String message =
        assertThrows(UnsupportedException.class, () -> edit(path, change)).getMessage();
    assertTrue(message.contains(word), message);
    assertArrayEquals(before, Files.readAllBytes(path));
  }

  @Test
  void userBlockCommentAndOldHeaderAreKept() {
    LIBRARY.create(path, "user-block", "f['d'] = [1, 2]; f.id.set_comment(b'd', b'remark')");
    LIBRARY.run(path, "with open(path, 'r+b') as raw: raw.write(b'u' * 1024)");
    edit(
        path,
        root -> IntStream.range(0, 30).forEach(i -> root.get("d").attributes().put("a" + i, i)));
    LIBRARY.with(
        path,
        "r",
        """
        assert h5o.get_info(f['d'].id).hdr.version == 1 and len(f['d'].attrs) == 30
        assert f.id.get_comment(b'd') == b'remark'
        with open(path, 'rb') as raw: assert raw.read(1024) == b'u' * 1024
        """);
  }

  @Test
  void entriesForgetAConvertedGroupsAddresses() {
    LIBRARY.create(path, "earliest", "f['parent/child/x'] = 1");
    String cacheType =
        """
        with open(path, 'rb') as raw: data = raw.read()
        entry = data.index(h5o.get_info(f['%s'].id).addr.to_bytes(8, 'little'))
        result = data[entry + 8]
        """;
    for (String group : List.of("parent/child", "/")) {
      assertEquals("1", LIBRARY.with(path, "r", cacheType.formatted(group)));
      edit(path, root -> root.group(group).createGroup("new"));
      assertEquals("0", LIBRARY.with(path, "r", cacheType.formatted(group)));
    }
    LIBRARY.with(path, "r+", "assert list(f['parent/child']) == ['new', 'x']; f['y'] = 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared-list", "shared-tree"})
  void sharedMessagesAreCountedDown(String kind) {
    String content =
        """
        for i in range(9):
          d = f.create_dataset(f'd{i}', (i // 2 + 1,), 'i4', maxshape=(None,), compression='gzip', fillvalue=5)
          for j in range(12): d.attrs[f'a{j}'] = np.arange(j + 1)
        """;
    LIBRARY.create(path, kind, content);
    edit(
        path,
        root -> {
          root.dataset("d0").resize(4);
          root.dataset("d8").resize(1);
          root.get("d2").attributes().rename("a3", "other");
          root.delete("d1");
        });
    LIBRARY.with(path, "r", "assert list(f['d0']) == [5] * 4 and len(f['d2'].attrs['other']) == 4");
    edit(path, root -> root.names().forEach(root::delete));
    LIBRARY.run(
        path,
        """
        with open(path, 'rb') as raw: data = raw.read()
        table = data.index(b'SMTB')
        assert data[table + 16:table + 18] == bytes(2), 'the index still has messages'
        """);
    LIBRARY.with(path, "r+", content + "assert list(f['d8'].attrs['a2']) == [0, 1, 2]");
  }

  @Test
  void typeWithUncountedUsersSurvivesTheirDeletion() {
    LIBRARY.create(
        path,
        "earliest",
        """
        f['type'] = np.dtype('i2')
        for name in 'ab': f.create_dataset(name, data=[1], dtype=f['type'])
        for _ in 'ab': call('H5Odecr_refcount', f['type'].id)
        """);
    edit(path, root -> root.delete("a"));
    edit(path, root -> root.delete("type"));
    LIBRARY.with(path, "r", "assert f['b'][0] == 1");
  }

  @Test
  void virtualDataFollowsItsSourceButIsNotWritten() throws IOException {
    LIBRARY.create(
        path,
        "latest",
        """
        f['source'] = [1, 2]
        layout = h5py.VirtualLayout((2,), 'i8')
        layout[:] = h5py.VirtualSource('.', 'source', (2,))
        f.create_virtual_dataset('view', layout)
        """);
    assertRefused("virtual", root -> root.dataset("view").write(new int[] {3, 4}));
    edit(
        path,
        root -> {
          root.dataset("source").write(new int[] {5, 6});
          assertArrayEquals(new int[] {5, 6}, root.dataset("view").readInts());
          root.delete("view");
        });
    LIBRARY.with(path, "r", "assert list(f) == ['source']");
  }

  @Test
  void externalDataAndReadOnlyFiltersAreRefused() throws IOException {
    LIBRARY.create(
        path,
        "earliest",
        """
        f.create_dataset('outside', data=[1, 2], external=path + '.raw')
        f.create_dataset('scaled', data=[1, 2], scaleoffset=0)
        """);
    assertRefused("external", root -> root.dataset("outside").write(new int[] {3, 4}));
    assertRefused("scaleoffset", root -> root.dataset("scaled").write(new int[] {3, 4}));
  }

  @Test
  void unknownMessageIsKeptOrForbidsTheChange() throws IOException {
    LIBRARY.create(
        path,
        "earliest",
        "for name in 'ab': f[name] = 1; f.id.set_comment(name.encode(), name.encode() * 7)");
    LIBRARY.run(
        path,
        """
        with open(path, 'r+b') as raw:
          data = raw.read()
          for text, flags in (b'a' * 7, 0), (b'b' * 7, 8):
            raw.seek(data.index(text) - 8); raw.write(bytes([99, 0, 8, 0, flags]))
        """);
    assertRefused("unknown message type 99", root -> root.get("b").attributes().put("x", 1));
    edit(path, root -> root.get("a").attributes().put("x", new int[500]));
    LIBRARY.with(
        path,
        "r",
        """
        assert len(f['a'].attrs['x']) == 500
        with open(path, 'rb') as raw: assert bytes([99, 0, 8, 0, 0, 0, 0, 0]) + b'a' * 7 in raw.read()
        """);
  }

  @Test
  void groupWithFilteredHeapIsConverted() {
    LIBRARY.create(
        path,
        "latest",
        """
        creation = h5p.create(h5p.GROUP_CREATE)
        call('H5Pset_deflate', creation, 4)
        g = h5py.Group(h5py.h5g.create(f.id, b'g', gcpl=creation))
        for i in range(50): g[f'n{i}'] = i
        """);
    edit(path, root -> root.move("g/n7", "g/seven"));
    LIBRARY.with(path, "r+", "assert len(f['g']) == 50 and f['g/seven'][()] == 7; del f['g/n8']");
  }
}
