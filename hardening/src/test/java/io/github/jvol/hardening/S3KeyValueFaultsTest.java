package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.s3.testing.FaultyProxy;
import io.github.jvol.s3.testing.Minio;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The connector s3-kv behind a proxy that spoils each of its requests in turn. */
@Tag("interop")
class S3KeyValueFaultsTest {
  private static final int LENGTH = 2000;

  private final Minio minio = Minio.shared();
  private final String bucket = minio.newBucket();
  private final Location direct =
      Location.parse("s3-kv://" + bucket + "/run?grace=0&endpoint=" + minio.endpoint());
  private FaultyProxy proxy;
  private Location proxied;

  /** What a reader finds. Every epoch holds one number, in an attribute and in all its chunks. */
  private record State(long oldest, long newest, int number, Set<String> tags) {
    static final State MISSING = new State(-1, -1, -1, Set.of());
  }

  private enum Change {
    COMMIT,
    /** The head cannot carry it. */
    LARGE_COMMIT,
    RESTORE,
    TAG,
    PRUNE,
    REPLACE,
    DELETE
  }

  @BeforeEach
  void start() throws IOException {
    proxy = new FaultyProxy(minio.port());
    proxied = direct.with("endpoint", proxy.endpoint());
    Jvol.create(proxied, root -> write(root, 1)).close();
  }

  @AfterEach
  void stop() throws IOException {
    proxy.close();
  }

  private static void write(Group root, int number) {
    if (root.names().isEmpty()) {
      root.createDataset("data", DatasetSpec.of(Datatypes.INT32, LENGTH).chunks(LENGTH / 2));
    }
    root.attributes().put("number", number);
    root.dataset("data").write(IntStream.range(number, number + LENGTH).toArray());
  }

  private State state() {
    try (JvolFile file = Jvol.open(direct)) {
      int number = file.root().attributes().get("number").readInt();
      assertArrayEquals(
          IntStream.range(number, number + LENGTH).toArray(),
          file.root().dataset("data").readInts());
      return new State(
          file.epochs().get(0).number(), file.epoch().number(), number, file.tags().keySet());
    } catch (NotFoundException e) {
      return State.MISSING;
    }
  }

  /** Makes the file two epochs, 1 and 2, that hold those numbers. */
  private State prepare() {
    try (JvolFile file = Jvol.replace(direct, root -> write(root, 1))) {
      file.update(root -> write(root, 2));
    }
    return new State(0, 2, 2, Set.of());
  }

  private static State after(Change change) {
    return switch (change) {
      case COMMIT, LARGE_COMMIT -> new State(0, 3, 7, Set.of());
      case RESTORE -> new State(0, 3, 1, Set.of());
      case TAG -> new State(0, 2, 2, Set.of("good"));
      case PRUNE -> new State(2, 2, 2, Set.of());
      case REPLACE -> new State(0, 1, 7, Set.of());
      case DELETE -> State.MISSING;
    };
  }

  private static JvolException attempt(Change change, Location location) {
    try {
      if (change == Change.REPLACE) {
        Jvol.replace(location, root -> write(root, 7)).close();
      } else if (change == Change.DELETE) {
        Jvol.delete(location);
      } else if (change == Change.PRUNE) {
        Request.Inner below = location.resolve();
        try (Store store = below.connector().open(below.request(), true)) {
          store.prune(2);
        }
      } else {
        try (JvolFile file = Jvol.edit(location)) {
          switch (change) {
            case COMMIT -> file.update(root -> write(root, 7));
            case LARGE_COMMIT ->
                file.update(
                    root -> {
                      write(root, 7);
                      root.attributes().put("much", new int[40_000]);
                    });
            case RESTORE -> file.restore(1);
            default -> file.tag("good", 2);
          }
        }
      }
      return null;
    } catch (JvolException e) {
      return e;
    }
  }

  @ParameterizedTest
  @EnumSource
  void fileIsOldOrNewAndTheWriterIsToldTheTruth(Change change) throws Exception {
    prepare();
    proxy.reset();
    assertNull(attempt(change, proxied));
    assertEquals(after(change), state());
    int requests = proxy.requests().size();
    State before = prepare();
    List<FaultyProxy.Fault> faults =
        List.of(
            FaultyProxy.Fault.FAIL,
            FaultyProxy.Fault.STALL,
            FaultyProxy.Fault.LOSE_REPLY,
            FaultyProxy.Fault.LAND_LATE);
    for (int number = 1; number <= requests; number++) {
      for (FaultyProxy.Fault fault : faults) {
        // Each request meets both a writer that repeats it and one that gives up.
        int retries = (number + faults.indexOf(fault)) % 2;
        proxy.reset();
        proxy.spoil(number, fault);
        Location spoiled =
            proxied
                .with("retries", "" + retries)
                .with("timeout", fault == FaultyProxy.Fault.STALL ? "300ms" : "15s");
        JvolException failure = attempt(change, spoiled);
        proxy.release();
        State found = state();
        String where =
            fault + " of request " + number + " with " + retries + " retries: " + failure;
        if (failure instanceof UnknownOutcomeException) {
          assertTrue(found.equals(before) || found.equals(after(change)), where);
        } else {
          assertTrue(failure == null || failure instanceof StorageException, where);
          assertEquals(failure == null ? after(change) : before, found, where);
        }
        assertTrue(failure == null || retries == 0 || fault == FaultyProxy.Fault.STALL, where);
        if (!found.equals(before)) {
          prepare();
        }
      }
    }
  }

  private void prune() {
    try (JvolFile file = Jvol.edit(direct)) {
      file.prune(99);
    }
  }

  @ParameterizedTest
  @CsvSource({"LARGE_COMMIT,false,4", "LARGE_COMMIT,true,4", "COMMIT,true,0"})
  void writerThatIsPausedPastACollectionFailsCleanly(
      Change change, boolean rivalCommits, int collected) throws Exception {
    prepare();
    CountDownLatch paused = new CountDownLatch(1);
    proxy.spoil(
        request -> {
          if (!request.has("If-Match")) {
            return null;
          }
          paused.countDown();
          return FaultyProxy.Fault.HOLD;
        });
    CompletableFuture<JvolException> writer =
        CompletableFuture.supplyAsync(() -> attempt(change, proxied));
    assertTrue(paused.await(1, TimeUnit.MINUTES));
    if (rivalCommits) {
      assertNull(attempt(Change.RESTORE, direct));
    }
    int keys = minio.keys(bucket).size();
    prune();
    assertEquals(
        keys - collected, minio.keys(bucket).size(), "its chunks, its attribute and its pack");
    State left = state();
    proxy.release();
    assertInstanceOf(BusyException.class, writer.get());
    assertEquals(left, state());
  }

  @ParameterizedTest
  @CsvSource({"LARGE_COMMIT,false", "LARGE_COMMIT,true", "COMMIT,true"})
  void putThatLandsAfterACollectionOrADeletionChangesNothing(Change change, boolean deleted)
      throws Exception {
    State before = prepare();
    proxy.spoil(request -> request.has("If-Match") ? FaultyProxy.Fault.LAND_LATE : null);
    assertInstanceOf(UnknownOutcomeException.class, attempt(change, proxied.with("retries", "1")));
    if (deleted) {
      Jvol.delete(direct);
      assertEquals(List.of("run/jvol-head"), minio.keys(bucket));
    } else {
      prune();
    }
    proxy.release();
    assertEquals(deleted ? State.MISSING : before, state());
  }

  @Test
  void smallCommitThatLandsAfterACollectionHasLostNothing() throws Exception {
    prepare();
    proxy.spoil(request -> request.has("If-Match") ? FaultyProxy.Fault.LAND_LATE : null);
    assertInstanceOf(
        UnknownOutcomeException.class, attempt(Change.COMMIT, proxied.with("retries", "1")));
    prune();
    proxy.release();
    assertEquals(after(Change.COMMIT), state());
  }

  /** Any writer may put what the head carries of epoch 2. */
  private List<String> keysOfOtherEpochs() {
    return minio.keys(bucket).stream().filter(key -> !key.contains("-2-")).toList();
  }

  @Test
  void serverThatIgnoresConditionsIsRefusedByName() throws IOException {
    State before = prepare();
    List<String> keys = keysOfOtherEpochs();
    try (FaultyProxy careless = new FaultyProxy(minio.port())) {
      careless.stripConditions(request -> true);
      for (Change change : Change.values()) {
        JvolException refusal = attempt(change, direct.with("endpoint", careless.endpoint()));
        assertInstanceOf(UnsupportedException.class, refusal, change.name());
        assertTrue(
            refusal.getMessage().contains("ignores the condition If-"), refusal.getMessage());
      }
      assertTrue(
          careless.requests().stream()
              .noneMatch(request -> request.line().matches("PUT .*jvol-head")));
    }
    assertEquals(before, state());
    assertEquals(keys, keysOfOtherEpochs());
  }

  @Test
  void refusalsSayWhatTheyMean() {
    State before = prepare();
    for (String[] answer :
        new String[][] {
          {"403", "AccessDenied", "may not write"},
          {"400", "ExpiredToken", "credentials have expired"}
        }) {
      for (String refused : List.of("PUT .*", "PUT .*jvol-head")) {
        proxy.answer(
            request ->
                request.line().matches(refused)
                    ? FaultyProxy.error(Integer.parseInt(answer[0]), answer[1], "No.")
                    : null);
        JvolException refusal = attempt(Change.COMMIT, proxied);
        assertInstanceOf(DeniedException.class, refusal);
        assertTrue(refusal.getMessage().contains(answer[2]), refusal.getMessage());
      }
    }
    assertEquals(before, state());
    for (Change change : List.of(Change.COMMIT, Change.REPLACE, Change.DELETE)) {
      JvolException refusal = attempt(change, direct.withName("//no-such-bucket/run"));
      assertTrue(
          refusal.getMessage().contains("there is no bucket 'no-such-bucket'"),
          refusal.getMessage());
    }
  }
}
