package io.github.jvol.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.s3.testing.FaultyProxy;
import io.github.jvol.s3.testing.FaultyProxy.Fault;
import io.github.jvol.s3.testing.FaultyProxy.Seen;
import io.github.jvol.s3.testing.Minio;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;

/** Commits to an HDF5 object: their cost, their rivals, and what the HDF5 library makes of them. */
@Tag("interop")
class ObjectCommitsTest {
  private final Minio minio = Minio.shared();
  private final String bucket = minio.newBucket();
  private final Location direct = at(minio.endpoint());
  private FaultyProxy proxy;
  private Location proxied;
  @TempDir Path folder;

  @BeforeEach
  void start() throws IOException {
    proxy = new FaultyProxy(minio.port());
    proxied = at(proxy.endpoint());
  }

  @AfterEach
  void stop() throws IOException {
    proxy.close();
  }

  private Location at(String endpoint) {
    return Location.parse("s3://" + bucket + "/a.h5?endpoint=" + endpoint);
  }

  private static boolean isCommit(Seen request) {
    return request.has("If-Match") && request.line().matches("(PUT|POST) [^?]*/a\\.h5(\\?.*)?");
  }

  private static long commit(Location location, String name) {
    try (JvolFile file = Jvol.edit(location)) {
      return file.update(root -> root.createGroup(name));
    }
  }

  private String python(String script) throws Exception {
    String head =
        """
        import h5py, numpy, s3fs, sys
        s3 = s3fs.S3FileSystem(endpoint_url=sys.argv[1], use_listings_cache=False)
        name = sys.argv[2] + '/a.h5'
        """;
    Process python =
        new ProcessBuilder(
                Objects.requireNonNull(System.getenv("JVOL_CLOUD_PYTHON"), "JVOL_CLOUD_PYTHON"),
                "-c",
                head + script,
                minio.endpoint(),
                bucket)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(python.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, python.waitFor(), output);
    return output.strip();
  }

  @Test
  void appendsARowToAGibibyteForUnder32MibEachWay() {
    Jvol.create(direct, root -> Samples.rows(root, 16_384)).close();
    for (int i = 0; i < 2; i++) {
      proxy.reset();
      try (JvolFile file = Jvol.edit(proxied)) {
        file.update(Samples::appendRow);
      }
      String cost =
          proxy.uploaded()
              + " up, "
              + proxy.downloaded()
              + " down, "
              + proxy.requests().size()
              + " requests";

      assertTrue(proxy.uploaded() < 32 << 20 && proxy.downloaded() < 32 << 20, cost);
    }
    try (JvolFile file = Jvol.open(direct)) {
      Dataset rows = file.root().dataset("rows");
      assertArrayEquals(S3PlaceTest.noise(Samples.ROW), rows.readBytes(Selection.slice("16385")));
      assertArrayEquals(
          S3PlaceTest.noise(256 * Samples.ROW), rows.readBytes(Selection.slice("8192:8448")));
    }
    Jvol.delete(direct);
  }

  @Test
  void changesWhatH5pyWroteWhileH5pyReadsIt() throws Exception {
    python(
        """
        with h5py.File('a.h5', 'w') as f:
            f.create_dataset('x', data=numpy.arange(5_000_000, dtype='i4'), chunks=(10_000,), maxshape=(None,))
        s3.put('a.h5', name, ContentType='application/x-hdf5', Metadata={'owner': 'me'})
        """);
    String show =
        """
        with h5py.File(s3.open(name), 'r') as f:
            print(f['x'].shape[0], f['x'][:].sum(dtype='i8'), s3.info(name)['ContentType'], s3.metadata(name)['owner'])
        """;
    try (JvolFile reader = Jvol.open(direct);
        JvolFile file = Jvol.edit(proxied)) {
      List<String> during = new CopyOnWriteArrayList<>();
      proxy.spoil(
          request -> {
            if (isCommit(request)) {
              during.add(assertDoesNotThrow(() -> python(show)));
            }
            return null;
          });
      file.update(
          "more",
          root -> {
            root.dataset("x").append(new int[] {7});
            root.dataset("x").write(Selection.slice("2500000"), new int[] {0});
          });
      assertEquals(List.of("5000000 12499997500000 application/x-hdf5 me"), during);
      assertEquals("5000001 12499995000007 application/x-hdf5 me", python(show));
      assertArrayEquals(
          new int[] {2_500_000}, reader.root().dataset("x").readInts(Selection.slice("2500000")));
      try (JvolFile download = Jvol.open(minio.get(bucket, "a.h5"))) {
        assertEquals(file.epochs(), download.epochs());
        assertEquals("more", download.note(1).message());
        assertEquals(Digest.of(reader.root()), Digest.of(download.at(0).root()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 170})
  void aWriterWhoIsOvertakenAtAnyRequestChangesNothing(int rows) {
    Jvol.create(proxied, root -> Samples.rows(root, rows)).close();
    Set<String> expected = new TreeSet<>(Set.of("rows"));
    int lost = 0;
    for (int number = 1; number == 1 || proxy.requests().size() >= number - 1; number++) {
      int at = number;
      proxy.reset();
      proxy.spoil(
          request -> {
            if (request.number() == at) {
              commit(direct, "rival" + at);
            }
            return null;
          });
      try {
        commit(proxied, "own" + at);
        expected.add("own" + at);
      } catch (BusyException e) {
        lost++;
      }
      if (proxy.requests().size() >= at) {
        expected.add("rival" + at);
      }
    }
    assertTrue(lost >= 2);
    try (JvolFile file = Jvol.open(direct)) {
      assertEquals(expected, new TreeSet<>(file.root().names()));
      assertEquals(expected.size(), file.epoch().number());
    }
    assertEquals(0, minio.uploads(bucket, "a.h5"));
  }

  /** Rivals commit between a request that goes unanswered and the writer's next. */
  @ParameterizedTest
  @CsvSource({
    "1,LOSE_REPLY,2,done", "250,LOSE_REPLY,2,done",
    "1,LAND_LATE,2,BusyException", "250,LAND_LATE,2,BusyException",
    "1,LOSE_REPLY,32,UnknownOutcomeException"
  })
  void tellsItsOwnCommitFromThoseOnTopOfIt(int rows, Fault fault, int rivals, String told)
      throws Exception {
    Jvol.create(direct, root -> Samples.rows(root, rows)).close();
    AtomicInteger spoilt = new AtomicInteger(-1);
    proxy.spoil(
        request -> {
          if (request.number() == spoilt.get() + 1) {
            IntStream.range(0, rivals).forEach(i -> commit(direct, "rival" + i));
          }
          return isCommit(request) && spoilt.compareAndSet(-1, request.number()) ? fault : null;
        });
    String outcome = "done";
    try {
      assertEquals(2, commit(proxied, "own"));
    } catch (JvolException e) {
      outcome = e.getClass().getSimpleName();
    }
    proxy.release();
    assertEquals(told, outcome);
    try (JvolFile file = Jvol.open(direct)) {
      assertEquals(fault == Fault.LOSE_REPLY, file.root().names().contains("own"));
      assertEquals(rivals + (fault == Fault.LOSE_REPLY ? 2 : 1), file.epoch().number());
    }
  }

  @Test
  void aReplacementThatLandsLateUndoesNoLaterCommit() throws Exception {
    Jvol.create(direct).close();
    AtomicBoolean spoilt = new AtomicBoolean();
    proxy.spoil(request -> isCommit(request) && !spoilt.getAndSet(true) ? Fault.LAND_LATE : null);
    Jvol.replace(proxied, root -> root.createGroup("first")).close();
    commit(direct, "second");
    proxy.release();
    assertTrue(spoilt.get());
    assertEquals(3, commit(direct, "third"));
  }

  /** The proxy gives AWS's answer, since MinIO ignores the condition. */
  @Test
  void aDeleteNamesItsVersionSoThatALateOneIsRefused() {
    Jvol.create(direct).close();
    String etag = minio.client().headObject(head -> head.bucket(bucket).key("a.h5")).eTag();
    proxy.answer(
        request ->
            request.line().startsWith("DELETE") && request.head().contains("If-Match: " + etag)
                ? FaultyProxy.error(412, "PreconditionFailed", "No.")
                : null);
    assertThrows(BusyException.class, () -> Jvol.delete(proxied));
    assertEquals(1, commit(direct, "next"));

    proxy.answer(
        request ->
            request.line().startsWith("DELETE") && request.has("If-Match")
                ? FaultyProxy.error(501, "NotImplemented", "No.")
                : null);
    Jvol.delete(proxied);
    assertEquals(List.of(), minio.keys(bucket));
  }

  @Test
  void aRepeatedDeleteSparesAFileThatHasBeenMadeMeanwhile() {
    Jvol.create(direct).close();
    AtomicInteger spoilt = new AtomicInteger(-1);
    proxy.spoil(
        request -> {
          if (request.number() == spoilt.get() + 1) {
            Jvol.create(direct, root -> root.createGroup("rival")).close();
          }
          return request.line().startsWith("DELETE") && spoilt.compareAndSet(-1, request.number())
              ? Fault.LOSE_REPLY
              : null;
        });
    assertThrows(UnknownOutcomeException.class, () -> Jvol.delete(proxied));
    assertEquals(2, commit(direct, "next"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 170})
  void aCommitDropsTheMetadataThatDescribeTheOldBytes(int rows) {
    Jvol.create(direct, root -> Samples.rows(root, rows)).close();
    Map<String, String> metadata = new HashMap<>();
    List.of("md5chksum", "mtime", "s3cmd-attrs", "sha256", "owner", "beamtime", "shape")
        .forEach(name -> metadata.put(name, "1"));
    minio
        .client()
        .putObject(
            put -> put.bucket(bucket).key("a.h5").metadata(metadata),
            RequestBody.fromBytes(minio.get(bucket, "a.h5")));
    commit(direct, "more");
    assertEquals(
        Set.of("owner", "beamtime", "shape", "jvol-writes"),
        Set.copyOf(
            minio
                .client()
                .headObject(head -> head.bucket(bucket).key("a.h5"))
                .metadata()
                .keySet()));
  }

  @Test
  void aFolderIsNoNameForAFile() {
    Location folderName = Location.parse("s3://" + bucket + "/runs/?endpoint=" + minio.endpoint());
    String message =
        assertThrows(InvalidException.class, () -> Jvol.create(folderName)).getMessage();
    assertTrue(message.contains("is a folder"), message);
    assertEquals(List.of(), minio.keys(bucket));
  }

  @Test
  void anErrorInsideAReplyOf200IsNoCommit() {
    Jvol.create(direct, root -> Samples.rows(root, 250)).close();
    Set<Boolean> spoilt = ConcurrentHashMap.newKeySet();
    proxy.answer(
        request ->
            (isCommit(request) || request.has("x-amz-copy-source")) && spoilt.add(isCommit(request))
                ? FaultyProxy.error(200, "InternalError", "Try again.")
                : null);
    assertEquals(2, commit(proxied, "first"));
    assertEquals(2, spoilt.size());
    assertEquals(3, commit(direct, "second"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 170})
  void aRaceThatAwsAnswersWith409IsBusy(int rows) {
    Jvol.create(direct, root -> Samples.rows(root, rows)).close();
    AtomicBoolean raced = new AtomicBoolean();
    proxy.answer(
        request -> {
          if (!isCommit(request) || raced.getAndSet(true)) {
            return null;
          }
          commit(direct, "rival");
          return FaultyProxy.error(409, "ConditionalRequestConflict", "");
        });
    assertThrows(BusyException.class, () -> commit(proxied, "own"));
    assertEquals(3, commit(direct, "own"));
    assertEquals(0, minio.uploads(bucket, "a.h5"));
  }

  @Test
  void anInterruptLeavesTheOldObjectAndAbortsTheUpload() {
    AtomicBoolean interrupted = new AtomicBoolean();
    Jvol.create(direct, root -> Samples.rows(root, 250)).close();
    String before = Samples.state(direct);
    Thread writer = Thread.currentThread();
    proxy.spoil(
        request -> {
          if (!request.head().contains("partNumber=") || request.head().contains(".jvol-check-")) {
            return null;
          }
          if (!interrupted.getAndSet(true)) {
            writer.interrupt();
          }
          return Fault.STALL;
        });
    assertThrows(
        StorageException.class,
        () -> commit(proxied.with(Options.TIMEOUT, Duration.ofHours(1)), "x"));
    assertTrue(Thread.interrupted());
    assertEquals(before, Samples.state(direct));

    assertEquals(0, minio.uploads(bucket, "a.h5"));
  }

  @Test
  void aRefusedWriteGivesOneClearErrorAndTheHandleGoesOn() {
    Jvol.create(direct).close();
    proxy.stripConditions(request -> true);
    try (JvolFile file = Jvol.edit(proxied)) {
      assertThrows(UnsupportedException.class, file::begin);
      proxy.stripConditions(request -> false);
      proxy.answer(
          request -> isCommit(request) ? FaultyProxy.error(403, "AccessDenied", "No.") : null);
      assertThrows(DeniedException.class, () -> file.update(root -> root.createGroup("denied")));
      assertEquals(0, file.refresh());
      proxy.reset();
      assertEquals(1, file.update(root -> root.createGroup("allowed")));
      assertEquals(List.of("allowed"), List.copyOf(file.root().names()));
    }
    assertThrows(UnsupportedException.class, () -> Jvol.edit(direct.with(Options.EXCLUSIVE, true)));
    assertEquals(List.of("a.h5"), minio.keys(bucket));
  }
}
