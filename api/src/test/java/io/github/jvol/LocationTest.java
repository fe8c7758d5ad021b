package io.github.jvol;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.connectors.forward.ForwardingConnector;
import io.github.jvol.error.InvalidException;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Locking;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocationTest extends MemoryFiles {
  @Test
  void splitsConnectorNameAndOptions() {
    Location location = Location.parse("trace:native:a:b.h5?sync=false&log=x=y");
    assertEquals(Optional.of("trace"), location.connector());
    assertEquals("native:a:b.h5", location.name());
    assertEquals(Map.of("sync", "false", "log", "x=y"), location.options());
    assertEquals(location, Location.parse(location.toString()));
    assertEquals(Optional.empty(), Location.parse("C:\\data\\run.h5").connector());
    assertEquals("what?.h5", Location.parse(Location.of(Path.of("what?.h5")).toString()).name());
  }

  @Test
  void anExistingFileIsNotParsed(@TempDir Path folder) throws IOException {
    String name = Files.createFile(folder.resolve("a?b=c")).toString();
    assertEquals(name, Location.ofArgument(name).name());
    assertEquals(Map.of("b", "d"), Location.ofArgument(folder + "/a?b=d").options());
  }

  @Test
  void aConnectorsOwnOptionWinsOverACommonOneInTheWholeStack() {
    Option<Boolean> own = Option.flag("locking", "an older meaning");
    Connector older =
        new ForwardingConnector() {
          @Override
          public Descriptor descriptor() {
            return Descriptor.of(SPI_VERSION, "older", "1", "").withOptions(own).stacking();
          }

          @Override
          protected Store wrap(Store inner, Request request) {
            return inner;
          }
        };
    Request request = Location.of(older, "memory:x").with(own, true).resolveOutermost().request();
    assertEquals(Optional.of(true), request.option(own));
    assertEquals(Locking.BEST_EFFORT, request.locking());
    assertEquals(Locking.BEST_EFFORT, request.inner().request().locking());
    assertEquals(
        Locking.OFF, Location.parse("trace:memory:x?locking=off").resolve().request().locking());
  }

  @Test
  void whatIsUnknownListsWhatIsKnown() {
    fails(
        InvalidException.class,
        "no connector is named 'memroy'; the installed ones are memory, trace",
        () -> Jvol.open("memroy:x"));
    fails(
        InvalidException.class,
        "no option 'snyc'; the known ones are cache, locking, log, reach, retain, retain-for, sync, wait",
        () -> Jvol.open("trace:memory:x?snyc=true"));
    fails(
        InvalidException.class,
        "option retain takes 0.., not 'few'",
        () -> Jvol.create("memory:x?retain=few"));
    fails(InvalidException.class, "given twice", () -> Location.parse("x?a=1&a=2"));
    fails(InvalidException.class, "key=value", () -> Location.parse("x?a"));
  }
}
