package io.github.jvol.tck.foreign;

import static io.github.jvol.tck.Verdict.Status.FAILED;
import static io.github.jvol.tck.Verdict.Status.SKIPPED;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.jvol.Location;
import io.github.jvol.Progress;
import io.github.jvol.connectors.foreign.ForeignDraft;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.model.Name;
import io.github.jvol.model.ObjectInfo;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Points;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Limits;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.KitRun;
import io.github.jvol.tck.Subject;
import io.github.jvol.tck.Verdict;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Connectors on the base for foreign formats pass the kit, and wrong variants of them do not. */
public class ForeignConnectorsTest {
  /** SHA-256 of 1.5 and -2 as little-endian doubles, from Python's hashlib. */
  private static final String DIGEST =
      """
      {"/": {"kind": "group", "attributes": {}},
       "/volts": {"kind": "dataset", "attributes": {}, "shape": [2], "class": "float", "sha256": "bd179027e5d89aea8ed4f7d630cbcad3cc35d3fb375cc9ef7aae3675a7b167cc"}}
      """;

  @TempDir Path folder;

  /** Declares no capability that it can do without, and the narrowest limits that are allowed. */
  public static final class Least extends PackConnector {
    @Override
    public Descriptor descriptor() {
      Predicate<Name> plain = name -> name.toString().matches("[a-z][a-z0-9]{0,49}");
      return super.descriptor()
          .withCapabilities(Set.of())
          .withLimits(
              Limits.NONE
                  .types("four numbers", Set.of(INT16, INT32, FLOAT32, FLOAT64)::contains)
                  .shapes(
                      "small fixed shapes",
                      shape ->
                          shape.rank() <= 6
                              && !shape.canGrow()
                              && shape.isCountable()
                              && shape.count() > 0
                              && shape.count() <= 1 << 24)
                  .linkNames("plain names", plain)
                  .attributeNames("plain names", plain)
                  .withoutUserDefinedLinks());
    }
  }

  private Subject subject(Connector connector) throws IOException {
    Subject subject = Subject.at(Location.of(connector, folder.toString()));
    if (subject.location().canCreate()) {
      return subject;
    }
    Files.writeString(folder.resolve("small.txt"), "volts 1.5 -2\n");
    Files.writeString(
        folder.resolve("large.txt"),
        "b 1\na 2 3\nnone\nlong "
            + IntStream.range(0, 70_000)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" ")));
    return subject
        .withSample("small.txt", Files.writeString(folder.resolve("small.json"), DIGEST))
        .withSample("large.txt");
  }

  private static List<String> rules(KitRun run, Verdict.Status status, String pattern) {
    return run.with(status).stream()
        .map(Verdict::rule)
        .filter(rule -> rule.matches(pattern))
        .toList();
  }

  @Test
  void readOnlyConnectorPasses() throws IOException {
    KitRun run = KitRun.of(subject(new RowsConnector()));
    assertEquals(List.of(), run.with(FAILED));
    assertEquals(List.of("24.5"), rules(run, SKIPPED, "(16|24)\\..*"));
  }

  @Test
  void manualShowsThatConnector() throws IOException {
    String source =
        Files.readString(Path.of("src/test/java/io/github/jvol/tck/foreign/RowsConnector.java"));
    assertTrue(
        Files.readString(Path.of("../docs/connectors/foreign.md"))
            .contains(source.substring(source.indexOf("/**"))));
  }

  @Test
  void createOnlyConnectorPassesWithItsValuesTried() throws IOException {
    KitRun run = KitRun.of(subject(new PackConnector()));
    assertEquals(List.of(), run.with(FAILED));
    assertEquals(List.of("6.8", "6.9", "7.8"), rules(run, SKIPPED, "([678]|10|15|23|24)\\..*"));
  }

  @Test
  void narrowestLimitsStillLeaveValuesSelectionsAndHashing() throws IOException {
    KitRun run = KitRun.of(subject(new Least()));
    assertEquals(List.of(), run.with(FAILED));
    assertEquals(List.of(), rules(run, SKIPPED, "5\\.[1-8]|6\\.(1|2|10)|7\\.[1-5]|(8|10|15)\\..*"));
  }

  /** Changes what one method of an interface gives. */
  private interface Twist {
    Object apply(Object[] arguments, Callable<Object> real) throws Exception;
  }

  /** Wraps a connector, and each part of the SPI that it hands out. */
  private static <T> T twisted(Class<T> face, Object real, String method, Twist twist) {
    return face.cast(
        Proxy.newProxyInstance(
            face.getClassLoader(),
            new Class<?>[] {face},
            (proxy, called, arguments) -> {
              Callable<Object> call = () -> called.invoke(real, arguments);
              try {
                Object result =
                    called.getName().equals(method) ? twist.apply(arguments, call) : call.call();
                Class<?> type = called.getReturnType();
                return Set.of(Store.class, StoreView.class, StoreTransaction.class).contains(type)
                    ? twisted(type, result, method, twist)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private static Arguments fault(
      String rule, String symptom, Connector real, String method, Twist twist) {
    return Arguments.of(rule, symptom, twisted(Connector.class, real, method, twist));
  }

  private static Arguments limited(String rule, String symptom, Limits limits) {
    return fault(
        rule,
        symptom,
        new PackConnector(),
        "descriptor",
        (none, real) -> ((Descriptor) real.call()).withLimits(limits));
  }

  private static Arguments drafting(
      String rule, String symptom, BiFunction<Path, Boolean, Callable<ForeignDraft>> drafts) {
    return Arguments.of(
        rule,
        symptom,
        new PackConnector() {
          @Override
          protected ForeignDraft draft(Request request, boolean replace) {
            return assertDoesNotThrow(drafts.apply(request.path(), replace)::call);
          }
        });
  }

  static Stream<Arguments> faults() {
    Connector pack = new PackConnector();
    Connector rows = new RowsConnector();
    AtomicLong counter = new AtomicLong();
    List<Callable<Object>> unclosed = new CopyOnWriteArrayList<>();
    return Stream.of(
        fault(
            "23.1",
            "changing a file",
            pack,
            "open",
            (arguments, real) -> {
              arguments[1] = false;
              return real.call();
            }),
        drafting(
            "23.2",
            "a file that is being made",
            (path, replace) -> () -> new PackConnector.Draft(Files.createFile(path), true)),
        drafting(
            "23.3",
            "taken meanwhile",
            (path, replace) -> () -> new PackConnector.Draft(path, true)),
        drafting(
            "23.4",
            "no such file",
            (path, replace) ->
                () -> {
                  Files.deleteIfExists(path);
                  return new PackConnector.Draft(path, replace);
                }),
        fault("23.5", "a deleted file", pack, "delete", (arguments, real) -> null),
        fault("23.6", "a deleted object", pack, "removeLink", (arguments, real) -> null),
        limited("23.8", "leave out", Limits.NONE.types("nothing", type -> false)),
        limited(
            "23.8", "the name", Limits.NONE.linkNames("short names", name -> name.length() < 9)),
        fault(
            "23.9",
            "within the limits",
            pack,
            "createDataset",
            (arguments, real) -> {
              new Least().descriptor().limits().checkType(((DatasetInfo) arguments[2]).type());
              return real.call();
            }),
        fault(
            "23.10",
            "within the limits",
            pack,
            "putAttribute",
            (arguments, real) -> {
              arguments[1] = Name.of(arguments[1].toString().toLowerCase(Locale.ROOT));
              return real.call();
            }),
        fault(
            "23.11",
            "within the limits",
            pack,
            "createDataset",
            (arguments, real) -> {
              DatasetInfo info = (DatasetInfo) arguments[2];
              arguments[2] = info.shape().rank() == 0 ? info.withShape(Shape.of(1)) : info;
              return real.call();
            }),
        limited("23.12", "is a link", Limits.NONE),
        fault(
            "6.2",
            "expected the bytes",
            pack,
            "putAttribute",
            (arguments, real) -> {
              AttributeData data = (AttributeData) arguments[2];
              arguments[2] =
                  new AttributeData(
                      data.shape(), Elements.allocate(data.values().type(), data.values().count()));
              return real.call();
            }),
        fault(
            "8.5",
            "With seed",
            pack,
            "write",
            (arguments, real) -> ((Region) arguments[1]).isAscending() ? real.call() : null),
        fault("10.2", "the id", pack, "id", (none, real) -> FileId.of("")),
        fault(
            "24.1",
            "a token of no object",
            rows,
            "object",
            (arguments, real) -> {
              try {
                return real.call();
              } catch (InvocationTargetException e) {
                return new ObjectInfo(ObjectKind.GROUP, Tracking.NONE);
              }
            }),
        fault(
            "24.2",
            "not listed",
            rows,
            "link",
            (arguments, real) -> {
              arguments[1] = Name.of(arguments[1].toString().strip());
              return real.call();
            }),
        fault(
            "24.3",
            "stored bytes",
            rows,
            "storedBytes",
            (arguments, real) -> OptionalLong.of(counter.incrementAndGet())),
        fault(
            "24.4",
            "far end",
            rows,
            "read",
            (arguments, real) -> {
              if (((Region) arguments[1]).toSelection() instanceof Points) {
                Region region = (Region) arguments[1];
                List<long[]> wrapped = new ArrayList<>();
                region.forEachRun(
                    (index, offset, step, count) ->
                        LongStream.range(0, count)
                            .forEach(i -> wrapped.add(new long[] {(offset + i * step) & 0xffff})));
                arguments[1] =
                    Selection.points(wrapped.toArray(long[][]::new)).within(region.shape());
              }
              return real.call();
            }),
        fault(
            "24.5",
            "expected the bytes",
            pack,
            "readChunk",
            (arguments, real) -> {
              if (((Optional<?>) real.call()).isPresent()) {
                arguments[1] = new long[] {1, 1};
              }
              return real.call();
            }),
        fault("24.8", "more descriptors", pack, "close", (none, real) -> unclosed.add(real)),
        fault(
            "24.6",
            "the last epoch",
            rows,
            "epochs",
            (none, real) -> List.of(new Epoch(UUID.randomUUID(), 0, Instant.EPOCH))),
        fault(
            "24.7",
            "was interrupted",
            rows,
            "read",
            new Twist() {
              private volatile boolean broken;

              @Override
              public Object apply(Object[] arguments, Callable<Object> real) throws Exception {
                broken |= Thread.currentThread().isInterrupted();
                if (broken) {
                  throw new StorageException("the channel is closed");
                }
                return real.call();
              }
            }));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("faults")
  void wrongVariantFailsItsRule(String rule, String symptom, Connector connector)
      throws IOException {
    assumeFalse(rule.equals("24.8") && OS.WINDOWS.isCurrentOs(), "it does not count open files");
    Verdict verdict = KitRun.of(subject(connector), List.of(rule), Progress.NONE).verdicts().get(0);
    assertEquals(FAILED, verdict.status());
    assertTrue(verdict.reason().contains(symptom), verdict.reason());
  }
}
