package io.github.jvol.collective.testing;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.RankFailedException;
import io.github.jvol.spi.Communicator;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** What every communicator of three or more ranks does. Each rank runs all of it. */
public final class CommunicatorContract {
  private final Communicator ranks;
  private final int rank;
  private final int next;
  private final int previous;

  private CommunicatorContract(Communicator ranks) {
    this.ranks = ranks;
    rank = ranks.rank();
    next = (rank + 1) % ranks.size();
    previous = (rank + ranks.size() - 1) % ranks.size();
  }

  public static void check(Communicator ranks) {
    CommunicatorContract contract = new CommunicatorContract(ranks);
    contract.messagesKeepTheirOrderWithinATag();
    contract.partsArriveAsTheyWereSent();
    contract.collectivesGoByRank();
    contract.aMessageMayExceedTwoGibibytes();
    contract.theJvmKeepsItsSignals();
    contract.aFailureReachesEveryRankAndLeavesNoMessageBehind();
    contract.jvolsExceptionsKeepTheirKindAndPlace();
    contract.differentCallsFailEverywhere();
    contract.nobodyWaitsForARankThatHasEnded();
  }

  private static ByteBuffer number(int value) {
    return ByteBuffer.allocate(4).putInt(0, value);
  }

  private void messagesKeepTheirOrderWithinATag() {
    for (int i = 0; i < 200; i++) {
      ranks.send(next, i % 2, number(1000 * rank + i));
    }
    for (int tag : new int[] {1, 0}) {
      for (int i = tag; i < 200; i += 2) {
        assertEquals(List.of(number(1000 * previous + i)), ranks.receive(previous, tag));
      }
    }
    ranks.send(rank, 0, number(7));
    assertEquals(List.of(number(7)), ranks.receive(rank, 0));
    assertEquals(new Communicator.Traffic(200, 1600, 200, 1600), ranks.traffic());
    assertThrows(InvalidException.class, () -> ranks.send(ranks.size(), 0));
  }

  private static List<ByteBuffer> parts(int seed, int length) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return List.of(
        ByteBuffer.allocate(0),
        ByteBuffer.wrap(bytes).position(3),
        ByteBuffer.allocateDirect(5).put(0, bytes, 0, 5),
        ByteBuffer.allocate(0));
  }

  /** All send before any receives, with lengths on both sides of a whole segment. */
  private void partsArriveAsTheyWereSent() {
    ranks.send(next, 0);
    assertEquals(List.of(), ranks.receive(previous, 0));
    for (int length : new int[] {5, (1 << 20) - 35, (1 << 20) - 34, (1 << 20) - 33, 3_000_000}) {
      ranks.send(next, 0, parts(rank, length).toArray(ByteBuffer[]::new));
      assertEquals(parts(previous, length), ranks.receive(previous, 0));
    }
  }

  private void collectivesGoByRank() {
    List<byte[]> all = ranks.allGather(new byte[rank]);
    assertEquals(
        IntStream.range(0, ranks.size()).boxed().toList(),
        all.stream().map(bytes -> bytes.length).toList());
    assertArrayEquals(new byte[] {42}, ranks.broadcast(() -> new byte[] {(byte) (42 + rank)}));
    byte[] node = ranks.node().getBytes(StandardCharsets.UTF_8);
    assertTrue(node.length > 0);
    assertArrayEquals(node, ranks.broadcast(() -> node));
  }

  private void aMessageMayExceedTwoGibibytes() {
    if (rank == 1 || rank == 2) {
      ByteBuffer block = parts(1, 16 << 20).get(1);
      List<ByteBuffer> message = new ArrayList<>(Collections.nCopies(129, block));
      message.add(number(9));
      if (rank == 1) {
        ranks.send(2, 0, message.toArray(ByteBuffer[]::new));
      } else {
        assertEquals(message, ranks.receive(1, 0));
      }
    }
    ranks.barrier();
  }

  /** The JVM finds a null pointer by SIGSEGV, which UCX would take for a crash. */
  private void theJvmKeepsItsSignals() {
    int[][] rows = new int[1][];
    assertThrows(NullPointerException.class, () -> rows[0][0]++);
  }

  private void aFailureReachesEveryRankAndLeavesNoMessageBehind() {
    ranks.send(next, 0, number(-1));
    RuntimeException failure =
        assertThrows(
            RuntimeException.class,
            () ->
                ranks.together(
                    () -> {
                      if (rank == 2) {
                        throw new IllegalStateException("out of fuel");
                      }
                      return ranks.receive(next, 5);
                    }));
    assertTrue(failure.getMessage().contains("out of fuel"), failure.getMessage());
    if (rank != 2) {
      assertEquals(2, assertInstanceOf(RankFailedException.class, failure).rank());
    }
    ranks.send(next, 0, number(1));
    assertEquals(List.of(number(1)), ranks.receive(previous, 0));
  }

  private void jvolsExceptionsKeepTheirKindAndPlace() {
    NotFoundException failure =
        assertThrows(
            NotFoundException.class,
            () ->
                ranks.broadcast(
                    () -> {
                      throw new NotFoundException("nichts größeres").at("memory:a", "/b");
                    }));
    assertEquals(
        "memory:a: /b: " + (rank == 0 ? "" : "rank 0 failed: ") + "nichts größeres",
        failure.getMessage());
  }

  private void differentCallsFailEverywhere() {
    Runnable call = rank == 1 ? ranks::barrier : () -> ranks.broadcast(() -> new byte[1]);
    String message = assertThrows(InvalidException.class, call::run).getMessage();
    assertTrue(message.contains("rank 0 calls broadcast, but rank 1 calls barrier"), message);
    ranks.barrier();
  }

  private void nobodyWaitsForARankThatHasEnded() {
    if (rank != 1) {
      String message = assertThrows(RankFailedException.class, ranks::barrier).getMessage();
      assertTrue(message.contains("rank 1 ended"), message);
    }
  }
}
