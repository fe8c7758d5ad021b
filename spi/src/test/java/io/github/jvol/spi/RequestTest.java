package io.github.jvol.spi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestTest {
  @TempDir Path top;
  private Path folder;
  private Request request;

  @BeforeEach
  void makeFiles() throws IOException {
    folder = Files.createDirectory(top.resolve("data"));
    Files.createFile(top.resolve("outside.h5"));
    Files.createFile(folder.resolve("near.h5"));
    request =
        Request.of(Files.createFile(folder.resolve("main.h5")).toString(), Filters.of(List::of));
  }

  @Test
  void neighboursAreFoundInTheFolder() {
    assertEquals(folder.resolve("near.h5"), request.neighbour("near.h5"));
    assertEquals(folder.resolve("sub/absent.h5"), request.neighbour("sub/absent.h5"));
    assertEquals(
        folder.resolve("near.h5"), request.neighbour(top.resolve("moved/near.h5").toString()));
  }

  @Test
  void nothingLeadsOutOfTheFolderUnlessAllowed() throws IOException {
    Files.createSymbolicLink(folder.resolve("link.h5"), top.resolve("outside.h5"));
    for (String name : List.of("../outside.h5", "link.h5", top.resolve("outside.h5").toString())) {
      assertThrows(DeniedException.class, () -> request.neighbour(name), name);
      assertTrue(
          Files.isSameFile(
              top.resolve("outside.h5"), request.with(Options.REACH, top).neighbour(name)));
    }
  }

  @Test
  void aLinkedFileSearchesItsOwnFolderAndThenTheOneItLeadsTo() throws IOException {
    Path work = Files.createDirectory(top.resolve("work"));
    Request linked =
        request.withName(
            Files.createSymbolicLink(work.resolve("m.h5"), folder.resolve("main.h5")).toString());
    for (String name : List.of("near.h5", top.resolve("moved/near.h5").toString())) {
      assertTrue(Files.isSameFile(folder.resolve("near.h5"), linked.neighbour(name)), name);
    }
    assertEquals(Files.createFile(work.resolve("near.h5")), linked.neighbour("near.h5"));
    Files.createSymbolicLink(folder.resolve("out.h5"), top.resolve("outside.h5"));
    for (String name : List.of("../outside.h5", "out.h5", top.resolve("outside.h5").toString())) {
      assertThrows(DeniedException.class, () -> linked.neighbour(name), name);
    }
  }

  @Test
  void aLinkFromOutsideDoesNotBringItsFolderIntoReach() throws IOException {
    Files.createSymbolicLink(top.resolve("back.h5"), folder.resolve("near.h5"));
    Request next = request.withName(request.neighbour("../back.h5").toString());
    assertThrows(DeniedException.class, () -> next.neighbour("../outside.h5"));
    assertTrue(Files.notExists(next.neighbour("outside.h5")));
  }

  @Test
  void optionsNameWhatTheyTake() {
    assertEquals(8L << 20, Options.CACHE.parse("8MiB"));
    assertEquals(777, Options.CACHE.parse("777"));
    for (String bad : List.of("", "MiB", "-1", "1.5GiB", "99999999999TiB")) {
      assertThrows(InvalidException.class, () -> Options.CACHE.parse(bad), bad);
    }
    assertEquals(
        "option sync takes true|false, not 'no'",
        assertThrows(InvalidException.class, () -> Options.SYNC.parse("no")).getMessage());
  }
}
