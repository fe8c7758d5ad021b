package io.github.jvol.tck;

import static io.github.jvol.spi.Capability.PERSISTENCE;
import static io.github.jvol.spi.Capability.WRITE;
import static io.github.jvol.tck.Verdict.Status.FAILED;
import static io.github.jvol.tck.Verdict.Status.PASSED;
import static io.github.jvol.tck.Verdict.Status.SKIPPED;
import static io.github.jvol.type.Datatypes.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.Progress;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connectors that leave capabilities out. The second process creates one of them, hence public. */
public class LimitedConnectorsTest {
  private static final String DIGEST =
      """
      {"/d": {"kind": "dataset", "attributes": {}, "shape": [2], "class": "integer", %s},
       "/": {"kind": "group", "attributes": {}}}
      """;
  private static final String HASH =
      "\"sha256\": \"ad47ab1aede0a7b8af007a36d82ccbbee709bec1066af6f44fed82bd2cb490ed\"";

  @TempDir Path folder;

  /** Reads HDF5 files, and does nothing else. */
  public static final class ReadOnly extends Limited {
    public ReadOnly() {
      super("native", Set.of(PERSISTENCE));
    }
  }

  private static List<String> rules(List<Verdict> verdicts) {
    return verdicts.stream().map(Verdict::rule).toList();
  }

  @Test
  void connectorThatOnlyWritesPassesAndCannotOptOutOfTheCore() {
    KitRun run = KitRun.of(Subject.at(Location.of(new Limited("memory", Set.of(WRITE)), "")));
    assertEquals(List.of(), run.with(FAILED));
    assertEquals(
        List.of(),
        rules(run.with(SKIPPED)).stream()
            .filter(rule -> rule.matches("(8|9|10|15)\\..*"))
            .toList());
    assertTrue(
        run.with(SKIPPED).stream()
            .anyMatch(
                verdict ->
                    verdict.rule().equals("3.4")
                        && verdict
                            .reason()
                            .equals("the connector lacks the capability hard-links")));
  }

  private Subject readOnly(String digestOfValues) throws IOException {
    Jvol.replace(folder.resolve("a.h5"), root -> root.createDataset("d", new short[] {1, -2}))
        .close();
    Path digest = Files.writeString(folder.resolve("a.json"), DIGEST.formatted(digestOfValues));
    return Subject.at(Location.of(new ReadOnly(), folder.toString())).withSample("a.h5", digest);
  }

  @Test
  void readOnlyConnectorIsCheckedOnItsAuthorsFiles() throws IOException {
    Jvol.create(
            folder.resolve("large.h5"),
            root ->
                root.createDataset("d", DatasetSpec.of(INT8, 1L << 40, 9).chunks(64, 4))
                    .write(Selection.slice(":10"), new byte[90]))
        .close();
    KitRun run = KitRun.of(readOnly(HASH).withSample("large.h5"));
    assertEquals(List.of(), run.with(FAILED));
    assertEquals(
        rules(
                KitRun.of(
                        readOnly(HASH),
                        List.of("1.3", "1.12", "10.1", "15.1", "16", "24"),
                        Progress.NONE)
                    .verdicts())
            .stream()
            .filter(rule -> !rule.equals("24.5"))
            .toList(),
        rules(run.with(PASSED)).stream().filter(rule -> !rule.equals("14.1")).toList());
    assertTrue(rules(run.with(PASSED)).contains("14.1"));
  }

  @Test
  void digestIsComparedUnlessItsAuthorSkippedTheValues() throws IOException {
    assertEquals(FAILED, verdict(readOnly(HASH.replace("ad47", "0000")), "16.1").status());
    assertEquals(PASSED, verdict(readOnly("\"skipped\": \"filter\""), "16.1").status());
  }

  @Test
  void readOnlyConnectorWithoutFilesDoesNotPass() {
    Verdict verdict = verdict(Subject.at(Location.of(new ReadOnly(), folder.toString())), "16.5");
    assertEquals(FAILED, verdict.status());
    assertTrue(verdict.reason().contains("none was given"), verdict.reason());
  }

  @Test
  void refusalMustBeTheStandardOne() {
    Connector rude =
        new Limited("memory", Set.of()) {
          @Override
          public Store create(Request request, boolean replace) {
            throw new UnsupportedOperationException();
          }
        };
    assertEquals(FAILED, verdict(Subject.at(Location.of(rude, "")), "15.1").status());
  }

  private static Verdict verdict(Subject subject, String rule) {
    return KitRun.of(subject, List.of(rule), Progress.NONE).verdicts().get(0);
  }
}
