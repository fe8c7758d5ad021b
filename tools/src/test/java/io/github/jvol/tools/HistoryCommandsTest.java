package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.assertFails;
import static io.github.jvol.tools.Outcome.output;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.model.CommitNote;
import io.github.jvol.tools.cli.Terminal;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HistoryCommandsTest {
  private final String file = "memory:" + UUID.randomUUID();

  @BeforeEach
  void create() {
    try (JvolFile made = Jvol.create(file)) {
      made.update("raw", root -> root.createDataset("d", new int[] {1, 2}));
      made.update(
          CommitNote.of("\033[2J\"two\"\nlines").with("k\u202e", "v"),
          root -> root.dataset("d").write(new int[] {3, 4}));
    }
  }

  @AfterEach
  void delete() {
    Jvol.delete(file);
  }

  private String epochs() {
    return output("epochs", file).replaceAll(" \\S+Z", "");
  }

  @Test
  void aTagWillDoWhereverAnEpochIsTaken() {
    assertEquals("tagged epoch 1 as v1\n", output("tag", file, "v1", "--epoch", 1));
    assertEquals("tagged epoch 2 as a b\n", output("tag", file, "a b"));
    output("tag", file, "same", "--epoch", "v1");
    assertEquals("1 same\n1 v1\n2 a b\n", output("tag", file));
    assertEquals("2 a b\n", output("tag", file, "--epoch", 2));
    assertEquals(
        output("dump", file, "d", "--epoch", 1), output("dump", file, "d", "--epoch", "v1"));
    assertEquals(
        "restored epoch 1 as epoch 3\n",
        output("restore", file, "--epoch", "v1", "--message", "undo"));
    assertEquals("", output("diff", file, "--epoch", 3, "--other-epoch", "same"));
    output("copy", file, file, "--epoch", "a b", "--from", "d", "--to", "e", "--message", "again");
    assertEquals(
        """
        0
        1 (same, v1) "raw"
        2 (a b) "\\u001b[2J\\"two\\"\\nlines" {"k\\u202e": "v"}
        3 "undo"
        4 "again"
        """,
        epochs());
    output("tag", file, "same", "--delete");
    assertEquals(
        new Outcome(0, "kept epochs 1 to 4\n", "the tag v1 keeps epoch 1\n"),
        Outcome.of("prune", file, "--keep", 1));
  }

  @Test
  void refusalsNameTheCauseAndChangeNothing() {
    output("tag", file, "v1");
    String before = epochs();
    assertFails("is taken", "tag", file, "v1", "--epoch", 1);
    assertFails("no epoch 9", "tag", file, "v2", "--epoch", 9);
    assertFails("be a number", "tag", file, "7");
    assertFails("no tag 'v2'", "tag", file, "v2", "--delete");
    assertFails("NAME", "tag", file, "--delete");
    assertFails("no tag 'v2'", "restore", file, "--epoch", "v2");
    assertFails("no epoch 9999", "ls", file, "--epoch", "9".repeat(30));
    assertFails("4096 bytes", "restore", file, "--epoch", 1, "--message", "x".repeat(4097));
    assertFails("--keep", "prune", file);
    assertFails("--keep-for takes", "prune", file, "--keep-for", "7");
    assertEquals("kept epochs 0 to 2\n", output("prune", file, "--keep-for", "1h"));
    assertEquals(before, epochs());
  }

  @Test
  void spaceIsShownOnATerminalAndOnRequest() {
    assertTrue(
        output("epochs", file, "--space").matches("total \\d+\nhistory [1-9]\\d+\nfree 0\n"));
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    Main.run(new Terminal(screen, screen, true), "epochs", file);
    String last = screen.toString(StandardCharsets.UTF_8).lines().toList().get(3);
    assertTrue(last.matches(".+B in all, of which .+B is history and 0 B is free"), last);
  }

  @Test
  void silentWorkShowsABarUntilItEnds() {
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    new Terminal(screen, screen, true)
        .withClock(
            "restore",
            () -> {
              for (int i = 0; i < 1000 && screen.size() == 0; i++) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
              }
              return true;
            });
    String shown = screen.toString(StandardCharsets.UTF_8);
    assertTrue(shown.startsWith("\rrestore") && shown.endsWith(" \r"), shown);
  }

  @Test
  void everyCommandThatCommitsTakesAMessage() {
    for (String command : List.of("copy", "restore", "concat", "add-key")) {
      assertTrue(output(command, "--help").contains("--message TEXT"), command);
    }
    String joined = file + "-joined";
    try (JvolFile input = Jvol.replace(file)) {
      input.update(
          root -> root.createDataset("spill/evt", Memory.of(new int[] {4, 5}).shaped(2, 1)));
    }
    output("concat", "-q", file, "-o", joined, "--message", "first");
    output("concat", "-q", file, "-o", joined, "-a", "--message", "second");
    output("add-key", file, "-k", "/spill/evt", "--message", "keys");
    assertEquals("0\n1\n2 \"keys\"\n", epochs());
    assertTrue(output("epochs", joined).matches("(?s).*Z \"first\"\n.*Z \"second\"\n"));
    Jvol.delete(joined);
  }
}
