package io.github.jvol.s3;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.s3.testing.FaultyProxy;
import io.github.jvol.s3.testing.FaultyProxy.Fault;
import io.github.jvol.s3.testing.Minio;
import io.github.jvol.spi.Options;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/**
 * Spoils each request of each kind of change in turn. The object must be as before, or as the same
 * change leaves a local file, and the writer must have been told which, or "unknown".
 */
@Tag("interop")
class SpoiltRequestsTest {
  /** A change to a file that has so many rows, or that does not exist if that is negative. */
  private record Change(String name, int rows, Consumer<Location> action) {
    static Change edit(String name, int rows, Consumer<JvolFile> action) {
      return new Change(
          name,
          rows,
          location -> {
            try (JvolFile file = Jvol.edit(location)) {
              action.accept(file);
            }
          });
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /**
   * What happens to a request, and how often the client repeats one.
   *
   * @param which the requests that it happens to in turn
   * @param lasting whether it happens to all later ones too
   */
  private record Trouble(Fault fault, String which, long retries, boolean lasting) {}

  private static final String ANY = ".*";
  private static final String DECISIVE = "(PUT|DELETE) [^?]*|POST .*uploadId.*";

  private static final List<Trouble> TROUBLES =
      List.of(
          new Trouble(Fault.STALL, ANY, 5, false),
          new Trouble(Fault.FAIL, ANY, 0, false),
          new Trouble(Fault.LOSE_REPLY, ANY, 5, false),
          new Trouble(Fault.FAIL, DECISIVE, 1, true),
          new Trouble(Fault.LOSE_REPLY, DECISIVE, 0, false),
          new Trouble(Fault.LAND_LATE, DECISIVE, 0, false),
          new Trouble(Fault.LAND_LATE, DECISIVE, 5, false));

  private final Minio minio = Minio.shared();
  private final String bucket = minio.newBucket();

  static List<Change> changes() {
    return List.of(
        new Change("create", -1, at -> Jvol.create(at, root -> Samples.rows(root, 1)).close()),
        new Change(
            "create in parts", -1, at -> Jvol.create(at, root -> Samples.rows(root, 161)).close()),
        new Change("replace", 2, at -> Jvol.replace(at, root -> Samples.rows(root, 1)).close()),
        new Change("delete", 1, Jvol::delete),
        new Change("compact", 1, Jvol::compact),
        Change.edit("append", 8, file -> file.update(Samples::appendRow)),
        Change.edit("append in parts", 170, file -> file.update(Samples::appendRow)),
        Change.edit("tag", 1, file -> file.tag("first", 1)),
        Change.edit("restore", 1, file -> file.restore(1)),
        Change.edit("prune", 1, file -> file.prune(1)));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void leavesTheOldFileOrTheNewAndSaysWhich(Change change, @TempDir Path folder) throws Exception {
    Path local = folder.resolve("a.h5");
    if (change.rows >= 0) {
      try (JvolFile file = Jvol.create(local, root -> Samples.rows(root, change.rows))) {
        file.update(root -> root.attributes().put("second", 2));
      }
      minio.put(bucket, "before", Files.readAllBytes(local));
    }
    String before = Samples.state(Location.of(local));
    change.action.accept(Location.of(local));
    String after = Samples.state(Location.of(local));
    assertNotEquals(before, after);

    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Callable<Integer>> sweeps = new ArrayList<>();
    TROUBLES.forEach(trouble -> sweeps.add(() -> sweep(change, trouble, before, after)));
    for (Future<Integer> spoilt : threads.invokeAll(sweeps)) {
      assertTrue(spoilt.get() > 0);
    }
    threads.shutdown();
  }

  /** Returns how many requests it has spoilt. */
  private int sweep(Change change, Trouble trouble, String before, String after) throws Exception {
    try (FaultyProxy proxy = new FaultyProxy(minio.port())) {

      for (int number = 1; number < 100; number++) {
        String key = TROUBLES.indexOf(trouble) + "-" + number + ".h5";
        Location location = fresh(change, key, proxy).with(Options.RETRIES, trouble.retries);
        int first = number;
        proxy.reset();
        AtomicInteger count = new AtomicInteger();
        List<String> spoilt = new CopyOnWriteArrayList<>();
        proxy.spoil(
            request -> {
              // Only a process's first change checks the server, which another test spoils.
              boolean due =
                  request.line().matches(trouble.which)
                      && !request.line().contains("jvol-check")
                      && count.incrementAndGet() == first;
              if (due || (trouble.lasting && !spoilt.isEmpty())) {
                spoilt.add(request.line());
                return trouble.fault;
              }
              return null;
            });
        Set<String> allowed = Set.of(after);
        String told = "done";
        try {
          change.action.accept(
              trouble.fault == Fault.STALL
                  ? location.with(Options.TIMEOUT, Duration.ofMillis(600))
                  : location);
        } catch (UnknownOutcomeException e) {
          allowed = Set.of(before, after);
          told = e.toString();
        } catch (StorageException e) {
          allowed = Set.of(e.getMessage().contains("the epochs are pruned") ? after : before);
          told = e.toString();
        }
        if (spoilt.isEmpty()) {
          assertEquals("done", told);
          return number - 1;
        }
        String trial = trouble + " of " + spoilt + ": " + told;
        assertTrue(trouble.retries < 5 || told.equals("done"), trial);
        proxy.release();
        String found = state(key);
        assertTrue(allowed.contains(found), trial + "; found " + found);
        // Nobody learns the id of an upload whose start went unanswered.
        boolean orphan =
            trouble.lasting
                || trouble.fault == Fault.STALL
                || spoilt.get(0).matches("POST .*\\?uploads|DELETE .*");
        assertTrue(orphan || minio.uploads(bucket, key) == 0, trial);
        minio.client().deleteObject(delete -> delete.bucket(bucket).key(key));
      }
    }
    throw new AssertionError("the change takes ever more requests");
  }

  private Location fresh(Change change, String key, FaultyProxy proxy) {
    if (change.rows >= 0) {
      minio
          .client()
          .copyObject(
              copy ->
                  copy.sourceBucket(bucket)
                      .sourceKey("before")
                      .destinationBucket(bucket)
                      .destinationKey(key));
    }
    return Location.parse("s3://" + bucket + "/" + key + "?endpoint=" + proxy.endpoint());
  }

  private String state(String key) {
    try {
      return Samples.state(Location.of(minio.get(bucket, key)));
    } catch (NoSuchKeyException e) {
      return "none";
    }
  }
}
