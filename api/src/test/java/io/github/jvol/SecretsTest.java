package io.github.jvol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.connectors.kv.KeyValueConnector;
import io.github.jvol.connectors.kv.KeyValueStore;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Secrets;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static final Option<String> PIN = Option.secret("pin", "");

  /** Fails as a careless driver does, with all that it was given. */
  private static final class Careless extends KeyValueConnector {
    @Override
    public Descriptor descriptor() {
      return Descriptor.of(SPI_VERSION, "db", "1", "")
          .withCapabilities(Capability.allExcept())
          .withOptions(PIN, Option.number("code", 0, 9, "").secret(), Option.path("password", ""));
    }

    @Override
    protected KeyValueStore store(Request request) {
      RuntimeException cause = new IllegalStateException("pin=" + request.option(PIN).orElse(""));
      cause.addSuppressed(new IOException(request.name()));
      throw new DeniedException("no entry to " + request.name(), cause);
    }
  }

  private static String failure(Class<? extends JvolException> kind, Executable action) {
    StringWriter trace = new StringWriter();
    assertThrows(kind, action).printStackTrace(new PrintWriter(trace));
    assertFalse(trace.toString().contains("hunter"), trace.toString());
    return trace.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "memory:me:hunter2@host/a | memory:me:***@host/a",
        "memory://me:hunter2@host:5432/a@b?sync=false | memory://me:***@host:5432/a@b?sync=false",
        "trace:memory:me@mail:hun@ter:2@host | trace:memory:me@mail:***@host",
        "memory:jdbc:x://me:hun/ter2@host | memory:jdbc:x://me:***@host",
        "memory:redis://:hunter2@host | memory:redis://:***@host",
        "me:hunter2@host | me:***@host",
        "unknown:me:hunter2@host?db-password=hunter2&port=1 | unknown:me:***@host?db-password=***&port=1",
        "memory://host/a?x=1&X-Amz-Signature=hunter2? | memory://host/a?x=1&X-Amz-Signature=***?"
      })
  void secretIsMaskedInALocation(String text, String shown) {
    assertEquals(shown, Location.parse(text).toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run@2.h5",
        "memory:run@2.h5",
        "trace:memory:run@2.h5?log=a:b@c",
        "C:\\data\\run@2.h5",
        "/data/12:30@site.h5",
        "memory://host:9000/run@2",
        "memory://me@host/a",
        "unknown:bucket/run@2?tokens=3&pin=1",
        "memory:s3://bucket/a@b"
      })
  void locationWithoutASecretIsShownAsItIsParsed(String text) {
    assertEquals(text, Location.parse(text).toString());
  }

  @Test
  void declaredOptionIsMaskedAndStillReachesTheConnector() {
    Location location =
        Location.of(new Careless(), "a").with(PIN, "hunter2").with("password", "hunter3");
    assertEquals("db:a?pin=***&password=***", location.toString());
    assertEquals(Optional.of("hunter2"), location.resolve().request().option(PIN));
  }

  @Test
  void connectorsFailureKeepsItsKindAndCausesWithoutTheSecrets() {
    String trace =
        failure(
            DeniedException.class,
            () -> Jvol.open(Location.of(new Careless(), "me:hunter1@host").with(PIN, "hunter2")));
    Stream.of(
            "db:me:***@host: no entry to me:***@host",
            "IllegalStateException: pin=***",
            "IOException: me:***@host")
        .forEach(part -> assertTrue(trace.contains(part), trace));
  }

  @Test
  void locationThatCannotBeParsedOrResolvedShowsNone() {
    for (String text :
        List.of(
            "me:hunter2@host",
            "nope://me:hunter2@host",
            "memory:me:hunter2@host?colour=red",
            "memory:a?pasword=hunter2",
            "nope:a?pin=hunter2",
            "memory:me:hunter?hunter@host",
            "memory:a?pin=hunter&hunter",
            "memory:a?pin=hunter1&pin=hunter2",
            "memory:a?hunter2")) {
      failure(InvalidException.class, () -> Jvol.open(text));
    }
    failure(
        InvalidException.class,
        () -> Jvol.open(Location.of(new Careless(), "a").with("code", "hunter2")));
  }

  @Test
  void filesObjectsAndTracesShowNone(@TempDir Path folder) throws IOException {
    Path log = folder.resolve("log");
    Location location = Location.parse("trace:memory:me:hunter2@host").with("log", log.toString());
    try (JvolFile file = Jvol.create(location)) {
      assertEquals("trace:memory:me:***@host trace:memory:me:***@host:/", file + " " + file.root());
      failure(NotFoundException.class, () -> file.root().get("missing"));
    }
    Jvol.delete(location);
    String lines = Files.readString(log);
    assertTrue(lines.contains("\"memory:me:***@host\"") && !lines.contains("hunter"), lines);
  }

  @Test
  void shortSecretIsMaskedOnlyAsAWord() {
    assertEquals("a table for ***@host", Secrets.of("ab").mask("a table for ab@host"));
  }
}
