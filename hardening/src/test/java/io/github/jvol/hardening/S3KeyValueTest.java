package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.JvolException;
import io.github.jvol.s3.testing.FaultyProxy;
import io.github.jvol.space.Selection;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("interop")
class S3KeyValueTest extends S3Targets {
  @Override
  String scheme() {
    return "s3-kv";
  }

  /** The head, which carries the pack, and the chunk. */
  @Override
  int objectsOfALog() {
    return 2;
  }

  /** Stores chunks for a commit and for a new file, and dies. */
  static final class Victim {
    private Victim() {}

    public static void main(String[] args) {
      Location file = Location.parse(args[0]).with("requests", "1");
      Consumer<Group> fill =
          root ->
              root.createDataset("lost", DatasetSpec.of(Datatypes.INT32, 40_000).chunks(10_000))
                  .write(new int[40_000]);
      fill.accept(Jvol.edit(file).begin().root());
      Jvol.replace(file, fill.andThen(root -> Runtime.getRuntime().halt(0))).close();
    }
  }

  @Test
  void pruneCollectsWhatADeadWriterAndADeadCreatorLeft() throws Exception {
    Jvol.create(at("run"), root -> root.createDataset("kept", new int[40_000])).close();
    List<String> keys = minio.keys(bucket);
    finish(start(Victim.class, "out", text("run")), "out");
    List<String> littered = minio.keys(bucket);
    assertTrue(littered.size() >= keys.size() + 8, littered.toString());
    jvol("prune", text("run"), "--keep", 9);
    assertEquals(littered, minio.keys(bucket));
    jvol("prune", text("run") + "&grace=0", "--keep", 9);
    assertEquals(
        keys,
        minio.keys(bucket).stream()
            .filter(key -> !key.matches(".*(\\.jvol-check.*|-1-commit)"))
            .toList());
  }

  @Test
  void linksReachOnlyUnderTheFilesOwnFolder() {
    String other = minio.newPrivateBucket();
    for (Location target :
        List.of(at("dir/near"), at("far"), at("x").withName("//" + other + "/far"))) {
      Jvol.create(target, root -> root.createDataset("data", new int[] {7})).close();
    }
    List<String> outside =
        List.of(
            "../far",
            "../../" + other + "/far",
            "//" + other + "/far",
            "s3-kv://" + other + "/far");
    try (JvolFile file =
        Jvol.create(
            at("dir/run"),
            root -> {
              root.createExternalLink("near", "near", "/data");
              outside.forEach(
                  name -> root.createExternalLink("out" + outside.indexOf(name), name, "/data"));
            })) {
      assertArrayEquals(new int[] {7}, file.root().dataset("near").readInts());
      outside.forEach(
          name ->
              assertThrows(
                  JvolException.class,
                  () -> file.root().dataset("out" + outside.indexOf(name)),
                  name));
    }
    try (JvolFile file = Jvol.open(at("dir/run").with("reach", "/"))) {
      assertArrayEquals(new int[] {7}, file.root().dataset("out0").readInts());
    }
  }

  @Test
  void commitWithRetainTakesTenRoundTripsAndLeavesNoMoreObjects() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(minio.port())) {
      Location file = at("run").with("endpoint", proxy.endpoint()).with("retain", "3");
      Jvol.create(file).close();
      for (int commit = 0; commit < 20; commit++) {
        try (JvolFile opened = Jvol.edit(file)) {
          opened.update(root -> root.attributes().put("a", 1));
        }
      }
      int objects = minio.keys(bucket).size();
      try (JvolFile opened = Jvol.edit(file)) {
        opened.update(root -> root.attributes().put("a", 2));
        proxy.delay(Duration.ofMillis(150));
        proxy.reset();
        opened.update(root -> root.attributes().put("a", 3));

        assertTrue(proxy.rounds() <= 10, proxy.rounds() + " round trips");
      }
      assertEquals(5, objects, "the head, and a pack and a record for each of two epochs");
      assertEquals(objects, minio.keys(bucket).size());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 100_000})
  void openingTakesTwoRoundTripsAndASmallCommitFive(int chunks) throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(minio.port())) {
      Location file = at("run").with("endpoint", proxy.endpoint());
      Jvol.create(
              file,
              root -> {
                root.createDataset("many", DatasetSpec.of(Datatypes.INT32, chunks, 4).chunks(1, 4))
                    .write(new int[4 * chunks]);
                root.createDataset(
                        "log", DatasetSpec.of(Datatypes.INT32, 0).unlimited(0).chunks(1000))
                    .append(new int[] {1});
              })
          .close();
      proxy.delay(Duration.ofMillis(150));
      List<Consumer<Group>> commits =
          List.of(
              root -> root.dataset("log").append(new int[] {2}),
              root ->
                  root.dataset("many").write(Selection.slice(chunks / 2 + ", 1"), new int[] {5}),
              root -> root.attributes().put("note", "text"),
              root -> root.createDataset("new", new int[500]));
      for (Consumer<Group> commit : commits) {
        proxy.reset();
        try (JvolFile opened = Jvol.edit(file)) {
          assertEquals(2, proxy.requests().size(), "opening");
          proxy.reset();
          opened.update(commit);
          assertTrue(
              proxy.rounds() <= 5,
              proxy.rounds()
                  + " for "
                  + proxy.requests().stream().map(FaultyProxy.Seen::line).toList());
        }
      }
    }
  }
}
