package io.github.jvol;

import static io.github.jvol.spi.Capability.CREATION_ORDER;
import static io.github.jvol.spi.Capability.ENCODED_CHUNKS;
import static io.github.jvol.spi.Capability.EXTERNAL_LINKS;
import static io.github.jvol.spi.Capability.FILTERS;
import static io.github.jvol.spi.Capability.HARD_LINKS;
import static io.github.jvol.spi.Capability.NAMED_TYPES;
import static io.github.jvol.spi.Capability.REFERENCES;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.spi.Capability.SOFT_LINKS;
import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;

import io.github.jvol.error.ClosedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Link;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Limits;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.invocation.Invocation;
import org.mockito.invocation.InvocationOnMock;

/**
 * What the API promises a connector. The mocks pass each call on to the memory connector, unless it
 * is to fail.
 */
class DispatchTest {
  private static final Set<String> LIFE =
      Set.of("create", "open", "begin", "commit", "publish", "close", "delete", "prune", "retain");
  private static final Set<String> CHANGES =
      Stream.of(StoreTransaction.class.getDeclaredMethods())
          .map(Method::getName)
          .filter(name -> !LIFE.contains(name))
          .collect(Collectors.toSet());

  private final List<Object> mocks = new CopyOnWriteArrayList<>();
  private final List<Location> made = new ArrayList<>();
  private volatile Descriptor descriptor =
      Descriptor.of(Connector.SPI_VERSION, "mock", "1", "")
          .withCapabilities(Capability.allExcept());

  /** Runs before each call, and may throw in its place; but after a close, which always lets go. */
  private volatile Consumer<InvocationOnMock> before = call -> {};

  private <T> T watched(Class<T> face, Object real) {
    T watched =
        mock(
            face,
            call -> {
              if (call.getMethod().getName().equals("descriptor")) {
                return descriptor;
              }
              boolean closing = call.getMethod().getName().equals("close");
              if (!closing) {
                before.accept(call);
              }
              Object result = delegatesTo(real).answer(call);
              if (closing) {
                before.accept(call);
              }
              Class<?> type = call.getMethod().getReturnType();
              return Set.of(Store.class, StoreView.class, StoreTransaction.class).contains(type)
                  ? watched(type, result)
                  : result;
            });
    mocks.add(watched);
    return watched;
  }

  private Location fresh() {
    String name = UUID.randomUUID().toString();
    made.add(Location.of("memory", name));
    return Location.of(watched(Connector.class, Plugins.installed().connector("memory")), name);
  }

  @AfterEach
  void deleteFiles() {
    for (Location file : made) {
      try {
        Jvol.delete(file);
      } catch (NotFoundException neverPublished) {
        // There is nothing to delete.
      }
    }
  }

  /** Returns the calls since the last time, in order. */
  private List<Invocation> calls() {
    return mocks.stream()
        .flatMap(watched -> mockingDetails(watched).getInvocations().stream())
        .filter(call -> !call.isVerified() && !call.getMethod().getName().equals("descriptor"))
        .sorted(Comparator.comparingInt(Invocation::getSequenceNumber))
        .peek(Invocation::markVerified)
        .toList();
  }

  private String called(Set<String> methods) {
    return calls().stream()
        .filter(call -> methods.contains(call.getMethod().getName()))
        .map(DispatchTest::name)
        .collect(Collectors.joining(" "));
  }

  private static String name(InvocationOnMock call) {
    String method = call.getMethod().getName();
    return method.equals("close") && call.getMock() instanceof StoreTransaction ? "end" : method;
  }

  private static void content(Group root) {
    root.createDataset("g/d", DatasetSpec.of(INT32, 4).chunks(2).maxDims(6))
        .write(new int[] {1, 2, 3, 4});
    root.createDataset("flat", new int[] {5});
    root.attributes().put("a", 1);
  }

  @Test
  void fileIsCommittedBeforeItIsPublishedAndClosedLast() {
    Location location = fresh();
    Jvol.create(location, DispatchTest::content).close();
    assertEquals("create begin commit end publish close", called(LIFE));
    try (JvolFile file = Jvol.edit(location)) {
      file.update(root -> {});
      file.begin();
    }
    assertEquals("open begin commit end begin end close", called(LIFE));
    Jvol.replace(location).close();
    assertEquals("create publish close", called(LIFE));
  }

  @Test
  void contentThatFailsIsNeitherCommittedNorPublished() {
    assertThrows(
        ArithmeticException.class,
        () ->
            Jvol.create(
                fresh(),
                root -> {
                  content(root);
                  throw new ArithmeticException();
                }));
    assertEquals("create begin end close", called(LIFE));
  }

  @Test
  void createOnlyFileGetsOneTransactionAndNoOtherChange() {
    descriptor = descriptor.createOnly();
    Location location = fresh().with(Options.RETAIN, 1L);
    try (JvolFile file = Jvol.create(location)) {
      file.update(DispatchTest::content);
      assertThrows(UnsupportedException.class, file::begin);
      assertThrows(UnsupportedException.class, () -> file.prune(1));
    }
    assertThrows(UnsupportedException.class, () -> Jvol.edit(location));
    assertEquals("create begin commit end publish close", called(LIFE));
    Jvol.replace(location).close();
    assertEquals("create begin commit end publish close", called(LIFE));
  }

  @Test
  void stackClaimsNoMoreThanItsConnectors() {
    Descriptor layer = descriptor.stacking();
    Location stack = fresh().withName("memory:a");
    descriptor = layer;
    assertTrue(stack.canCreate() && stack.limits().descriptions().isEmpty());
    descriptor = layer.createOnly().withLimits(Limits.NONE.withoutUserDefinedLinks());
    assertTrue(stack.canCreate() && !stack.capabilities().contains(Capability.WRITE));
    assertEquals(1, stack.limits().descriptions().size());
    descriptor = layer.withCapabilities(Set.of());
    assertFalse(stack.canCreate());
    for (Executable change :
        List.<Executable>of(
            () -> Jvol.create(stack), () -> Jvol.edit(stack), () -> Jvol.delete(stack))) {
      assertThrows(UnsupportedException.class, change);
    }
    assertEquals(List.of(), calls());
  }

  @Test
  void nothingReachesAClosedFileOrAnEndedTransaction() {
    JvolFile file = Jvol.create(fresh(), DispatchTest::content);
    Dataset data = file.root().dataset("g/d");
    Snapshot snapshot = file.snapshot();
    Transaction transaction = file.begin();
    Group draft = transaction.root();
    file.close();
    calls();
    for (Executable use :
        List.<Executable>of(
            data::readInts,
            data::storedChunks,
            () -> snapshot.root().names(),
            draft::names,
            () -> draft.createGroup("x"),
            transaction::commit,
            file::begin,
            file::refresh,
            file::epochs,
            file::id,
            file::retention,
            file::snapshot,
            () -> file.at(0),
            () -> file.prune(1))) {
      assertThrows(ClosedException.class, use);
    }
    file.close();
    transaction.close();
    snapshot.close();
    assertEquals(List.of(), calls());
  }

  @Test
  void invalidRequestChangesNothing() {
    descriptor =
        descriptor.withLimits(Limits.NONE.linkNames("no x", name -> !name.toString().equals("x")));
    try (JvolFile file = Jvol.create(fresh(), DispatchTest::content);
        Transaction transaction = file.begin()) {
      Group root = transaction.root();
      Dataset data = root.dataset("g/d");
      Dataset gone = root.createDataset("gone", new int[] {1});
      root.delete("gone");
      calls();
      List<Executable> requests =
          List.of(
              () -> root.createGroup("g"),
              () -> root.createGroup("flat/below"),
              () -> root.createGroup("new/" + "n".repeat(70_000)),
              () -> root.createGroup("new/x/y"),
              () -> root.createDataset("new/d", DatasetSpec.of(INT32, 2).chunks(1, 1)),
              () -> root.createDataset("new/d", DatasetSpec.of(INT8, 2).fill(300)),
              () -> root.createSoftLink("new/s", ""),
              () -> root.createHardLink("new/h", gone),
              () -> root.createLink("new/h", new Link.Hard(new Token(999))),
              () -> root.delete("missing"),
              () -> root.move("missing", "new/m"),
              () -> root.move("g", "g/new/m"),
              () -> root.move("flat", "g/d"),
              () -> root.move("flat", "new/x"),
              () -> root.copy(data, "flat"),
              () -> root.copy(data, "new/x"),
              () -> root.track(new Tracking(true, true)),
              () -> root.attributes().put("", 1),
              () -> root.attributes().rename("a", "a"),
              () -> root.attributes().rename("missing", "b"),
              () -> root.attributes().delete("missing"),
              () -> data.write(new int[3]),
              () -> data.write(Selection.points(new long[] {4}), new int[1]),
              () -> data.write(new long[] {1, 2, 3, 1L << 40}),
              () -> data.resize(7),
              () -> data.resize(2, 2),
              () -> root.dataset("flat").resize(0),
              () -> data.append(new int[3]),
              () -> data.append(new long[] {1L << 40}),
              () -> data.writeChunk(new long[] {2}, new EncodedChunk(ByteBuffer.allocate(8), 0)),
              () -> data.writeChunk(new long[] {0, 0}, new EncodedChunk(ByteBuffer.allocate(8), 0)),
              () -> data.writeChunk(new long[] {0}, new EncodedChunk(ByteBuffer.allocate(7), 0)),
              () -> gone.write(new int[1]),
              () -> gone.attributes().put("a", 1));
      for (int i = 0; i < requests.size(); i++) {
        assertThrows(JvolException.class, requests.get(i), "request " + i);
        assertEquals("", called(CHANGES), "request " + i);
      }
      data.write(Selection.none(), new int[0]);
      data.readInts(Selection.none());
      assertThrows(InvalidException.class, () -> data.readChunk(-1));
      assertThrows(InvalidException.class, () -> file.at(-1));
      assertEquals("", called(Set.of("write", "read", "readChunk", "view")));
      transaction.commit();
    }
  }

  /** Tells whether a call is one that needs a capability. */
  private static boolean needs(Capability capability, Invocation call) {
    String method = call.getMethod().getName();
    Object last =
        call.getArguments().length == 0 ? null : call.getArgument(call.getArguments().length - 1);
    Datatype type =
        last instanceof DatasetInfo info
            ? info.type()
            : last instanceof AttributeData data
                ? data.values().type()
                : last instanceof Datatype named ? named : INT8;
    return switch (capability) {
      case HARD_LINKS -> last instanceof Link.Hard;
      case SOFT_LINKS -> last instanceof Link.Soft;
      case EXTERNAL_LINKS -> last instanceof Link.External;
      case NAMED_TYPES -> method.equals("createNamedType");
      case VARIABLE_LENGTH ->
          type.contains(
              part -> part instanceof SequenceType || part instanceof StringType.Variable);
      case REFERENCES -> type.contains(ReferenceType.class::isInstance);
      case CREATION_ORDER -> method.equals("track");
      case FILTERS -> last instanceof DatasetInfo info && !info.filters().isEmpty();
      case RESIZE -> method.equals("resize");
      case ENCODED_CHUNKS -> method.endsWith("Chunk");
      default -> throw new IllegalArgumentException();
    };
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"WRITE", "PERSISTENCE", "VIRTUAL_DATASETS", "USER_BLOCKS", "DETAILS", "COMPACTION"})
  void noCallNeedsAMissingCapability(Capability capability) {
    List<Consumer<Group>> uses =
        List.of(
            root -> root.createHardLink("u/hard", root.createGroup("u/g")),
            root -> root.createSoftLink("u/soft", "/g"),
            root -> root.createExternalLink("u/far", "f", "/"),
            root -> root.createNamedType("u/type", INT8),
            root -> root.createDataset("u/text", new String[] {"a"}),
            root -> root.requireGroup("u").attributes().put("text", "a"),
            root -> root.requireGroup("u").attributes().put("self", root.reference()),
            root ->
                root.createDataset(
                    "u/refs", DatasetSpec.of(ArrayType.of(ReferenceType.OBJECT, 2), 1)),
            root -> root.createGroup("u/ordered").track(new Tracking(true, true)),
            root ->
                root.createDataset("u/packed", DatasetSpec.of(INT32, 2).deflate(1))
                    .write(new int[2]),
            root -> root.dataset("g/d").resize(5),
            root -> root.dataset("g/d").append(new int[1]),
            root -> root.dataset("g/d").storedChunks(),
            root -> root.dataset("g/d").readChunk(0),
            root ->
                root.dataset("g/d")
                    .writeChunk(new long[] {0}, new EncodedChunk(ByteBuffer.allocate(8), 0)));
    try (JvolFile full =
        Jvol.create(
            fresh(),
            root -> uses.stream().reduce(DispatchTest::content, Consumer::andThen).accept(root))) {
      assertTrue(
          calls().stream().anyMatch(call -> needs(capability, call)), "the uses do not need it");
      descriptor = descriptor.withCapabilities(Capability.allExcept(capability));
      List<Consumer<Group>> attempts = new ArrayList<>(uses);
      attempts.add(root -> root.copy(full.root().get("u"), "copy"));
      attempts.add(root -> root.copy(root.get("g"), "again"));
      attempts.add(root -> Difference.between(root, root));
      attempts.add(Digest::of);
      int sources = mocks.size();
      Jvol.create(
              fresh(),
              root -> {
                content(root);
                for (Consumer<Group> attempt : attempts) {
                  try {
                    attempt.accept(root);
                  } catch (UnsupportedException e) {
                    assertTrue(e.reason().contains(capability.toString()), e.reason());
                  }
                }
              })
          .close();
      assertEquals(
          List.of(),
          calls().stream()
              .filter(call -> mocks.indexOf(call.getMock()) >= sources && needs(capability, call))
              .toList());
    }
  }

  /**
   * Fails the first call, then the second, and so on, as a connector does and as a bug in one does.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whateverCallFailsEachCloseComesOnceAndLast(boolean bug) {
    for (int failing = 0; ; failing++) {
      mocks.clear();
      Location location = fresh().with(Options.RETAIN, 2L);
      AtomicInteger left = new AtomicInteger(failing);
      AtomicReference<InvocationOnMock> failed = new AtomicReference<>();
      before =
          call -> {
            if (left.getAndDecrement() == 0) {
              failed.set(call);
              throw bug ? new IllegalStateException("injected") : new StorageException("injected");
            }
          };
      boolean commitThrew = false;
      try (JvolFile file = Jvol.create(location, root -> root.createDataset("d", new int[] {1}))) {
        try (Transaction transaction = file.begin()) {
          stubbornly(() -> transaction.root().createGroup("g"));
          stubbornly(() -> transaction.root().dataset("d").write(new int[] {2}));
          commitThrew = true;
          transaction.commit();
          commitThrew = false;
        }
        file.snapshot();
        file.begin();
      } catch (UnknownOutcomeException e) {
        commitThrew = false; // It admits that there may be an epoch.

      } catch (JvolException | IllegalStateException e) {
        assertTrue(e.getMessage().contains("injected"), e.toString());
      }
      if (failed.get() == null) {
        assertTrue(failing > 30, "the sweep was short");
        return;
      }
      String context = "call " + failing + ", " + name(failed.get()) + ", failed";
      List<Invocation> calls = calls();
      checkOrder(calls, failed.get(), context);
      if (commitThrew) {
        try (JvolFile stored = Jvol.open(Location.of("memory", location.name()))) {
          assertEquals(
              1, stored.epoch().number(), context + ", and a commit that threw has made an epoch");
        }
      }
    }
  }

  private static void stubbornly(Runnable change) {
    try {
      change.run();
    } catch (JvolException | IllegalStateException e) {
      assertTrue(e.getMessage().contains("injected"), e.toString());
    }
  }

  private void checkOrder(List<Invocation> calls, InvocationOnMock failed, String context) {
    for (Object watched : mocks) {
      List<String> own =
          calls.stream()
              .filter(call -> call.getMock() == watched)
              .map(call -> call.getMethod().getName())
              .toList();
      if (watched instanceof AutoCloseable) {
        assertEquals(own.size() - 1, own.indexOf("close"), context + ": " + own);
        assertFalse(own.isEmpty(), context + ": never closed");
      }
      String method = failed.getMethod().getName();
      if (watched == failed.getMock()
          && (CHANGES.contains(method) || method.equals("commit") || method.equals("publish"))) {
        List<Invocation> after = calls.subList(calls.indexOf(failed) + 1, calls.size());
        assertEquals(
            List.of("close"),
            after.stream()
                .filter(call -> call.getMock() == watched)
                .map(call -> call.getMethod().getName())
                .toList(),
            context);
      }
    }
    if (calls.size() > 1) {
      assertEquals("close", name(calls.get(calls.size() - 1)), context + ": the last call");
    }
  }

  @Test
  void transactionThatBeginsWhileItsFileClosesEndsBeforeTheStore() throws Exception {
    JvolFile file = Jvol.create(fresh());
    calls();
    Thread closer = new Thread(file::close);
    before =
        call -> {
          if (name(call).equals("begin")) {
            closer.start();
            while (closer.getState() == Thread.State.RUNNABLE) {
              Thread.onSpinWait();
            }
          }
        };
    assertThrows(ClosedException.class, file::begin);
    closer.join(10_000);
    assertEquals("begin end close", called(LIFE));
  }
}
