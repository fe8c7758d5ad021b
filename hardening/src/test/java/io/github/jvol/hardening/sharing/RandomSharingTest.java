package io.github.jvol.hardening.sharing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Four programs open, write and close one file with default settings. A step is started and not
 * waited for, so steps overlap, and now and then jvol is killed inside one.
 */
@Tag("interop")
class RandomSharingTest extends Parties {
  private static final int STEPS = Integer.getInteger("jvol.sharing.steps", 1500);
  private static final long SEED = Long.getLong("jvol.sharing.seed", 1);

  private enum Kind {
    JVOL,
    RELEASE,
    H5PY
  }

  private enum State {
    CLOSED,
    READING,
    IDLE,
    WRITING
  }

  private final Random random = new Random(SEED);
  private final Set<Integer> acknowledged = new TreeSet<>();
  private final Set<Integer> possible = new TreeSet<>();
  private final Map<Kind, Integer> writes = new EnumMap<>(Kind.class);
  private final Map<Kind, Integer> refusals = new EnumMap<>(Kind.class);
  private int numbers;
  private int kills;

  @ParameterizedTest
  @CsvSource({"earliest, local", "v108, local", "latest, local", "earliest, nfs-locks"})
  void besideH5py(String format, String fileSystem) throws Exception {
    imitate(fileSystem);
    play(format, Kind.H5PY);
  }

  @Test
  void besideTheRelease() throws IOException {
    play("v108", Kind.RELEASE);
  }

  private void play(String format, Kind other) throws IOException {
    Party judge = h5py().does("create", FILE, format);
    List<Player> players = new ArrayList<>();
    for (Kind kind : List.of(Kind.JVOL, other, Kind.JVOL, other)) {
      players.add(new Player(kind));
    }
    for (int step = 0; step < STEPS; step++) {
      players.get(random.nextInt(players.size())).step();
    }
    for (Player player : players) {
      player.finish();
    }
    System.out.printf(
        "seed %d, %d steps: writes %s, refusals %s, %d kills%n",
        SEED, STEPS, writes, refusals, kills);

    // In this order, so that the library sees a killed writer's commit unrepaired.
    check(judge.does("open", FILE, "r").ask("whole"));
    judge.does("close");
    check(jvol().does("open", FILE, "r+").ask("whole"));
    for (Kind kind : List.of(Kind.JVOL, other)) {
      assertTrue(writes.getOrDefault(kind, 0) >= 10, "too few writes to prove anything");
      assertTrue(refusals.getOrDefault(kind, 0) >= 10, "too few meetings to prove anything");
    }
  }

  private void check(String answer) {
    assertTrue(answer.matches("\\[[0-9, ]+]"), answer);
    Set<Integer> found = new TreeSet<>();
    Arrays.stream(answer.substring(1, answer.length() - 1).split(", "))
        .forEach(number -> found.add(Integer.parseInt(number)));
    found.removeAll(possible);
    assertEquals(acknowledged, found, "seed " + SEED);
  }

  private final class Player {
    private final Kind kind;
    private final List<Integer> written = new ArrayList<>();
    private Party party;
    private State state = State.CLOSED;

    /** The command that is under way, and the state that it leads to. */
    private String pending = "";

    private State next = State.CLOSED;

    Player(Kind kind) throws IOException {
      this.kind = kind;
      start();
    }

    private void start() throws IOException {
      party =
          switch (kind) {
            case JVOL -> jvol();
            case RELEASE -> release();
            case H5PY -> h5py();
          };
    }

    void step() throws IOException {
      settle();
      switch (state) {
        case CLOSED -> {
          boolean reads = random.nextInt(4) == 0;
          State writable = kind == Kind.H5PY ? State.WRITING : State.IDLE;
          send(reads ? State.READING : writable, "open", FILE, reads ? "r" : "r+");
        }
        case READING -> send(State.CLOSED, "close");
        case IDLE -> {
          boolean stays = random.nextInt(6) > 0;
          send(stays ? State.WRITING : State.CLOSED, stays ? "begin" : "close");
        }
        case WRITING -> write();
      }
      if (kind != Kind.H5PY && random.nextInt(pending.equals("commit") ? 8 : 150) == 0) {
        kill();
      }
    }

    private void write() {
      if (written.isEmpty() || random.nextInt(4) == 0) {
        written.add(++numbers);
        send(State.WRITING, "write", numbers, 1 << random.nextInt(17));
      } else if (kind == Kind.H5PY) {
        send(State.CLOSED, "close");
      } else {
        send(State.IDLE, random.nextInt(8) == 0 ? "abort" : "commit");
      }
    }

    private void send(State after, Object... words) {
      pending = (String) words[0];
      next = after;
      party.send(words);
    }

    /** Only the way in may be refused. Whoever is in must get through. */
    private void settle() {
      String answer = pending.isEmpty() ? "ok" : party.answer();
      if (answer.equals("ok")) {
        if (state == State.WRITING && next != State.WRITING) {
          if (!pending.equals("abort")) {
            acknowledged.addAll(written);
            writes.merge(kind, written.size(), Integer::sum);
          }
          written.clear();
        }
        state = next;
      } else {
        assertTrue(
            pending.equals("open") || (pending.equals("begin") && answer.startsWith(BUSY)),
            "seed " + SEED + ", " + kind + " " + pending + ": " + answer);
        refusals.merge(kind, 1, Integer::sum);
        next = state;
      }
      pending = "";
    }

    private void kill() throws IOException {
      LockSupport.parkNanos(random.nextInt(4_000_000));
      party.close();
      kills++;
      if (pending.equals("commit")) {
        possible.addAll(written);
      }
      written.clear();
      pending = "";
      state = State.CLOSED;
      next = state;
      start();
    }

    void finish() {
      settle();
      if (state != State.CLOSED && kind == Kind.H5PY) {
        send(State.CLOSED, "close");
        settle();
      }
      party.close();
    }
  }
}
