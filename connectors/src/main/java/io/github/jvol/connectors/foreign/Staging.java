package io.github.jvol.connectors.foreign;

import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.ObjectModel;
import io.github.jvol.connectors.objects.RecordDraft;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The one transaction that makes a foreign file: the object model's records in the heap, and its
 * chunks elsewhere.
 */
final class Staging implements AutoCloseable {
  private record Staged(DatasetInfo stored, ChunkStore chunks) {}

  private record Pending(ObjectPath path, Token token) {}

  private final ForeignDraft draft;
  private final ObjectModel objects;
  private final Spill spill = new Spill();
  private final Epoch start = new Epoch(UUID.randomUUID(), 0, Instant.now());
  private final AtomicBoolean begun = new AtomicBoolean();
  private final Map<Long, Map<Field, Map<ByteBuffer, byte[]>>> records = new HashMap<>();
  private final Map<Long, Staged> datasets = new ConcurrentHashMap<>();
  private volatile boolean written;

  Staging(Request request, ForeignDraft draft) {
    this.draft = draft;
    objects = new ObjectModel(request);
  }

  StoreView empty() {
    return objects.view(ObjectModel.empty(start));
  }

  StoreTransaction begin() {
    if (begun.getAndSet(true)) {
      throw Descriptor.createOnlyRefusal();
    }
    RecordDraft changes = new HeapRecords();
    ObjectModel.format(changes);
    return objects.transaction(changes);
  }

  void publish() {
    if (!begun.get()) {
      try (StoreTransaction nothing = begin()) {
        nothing.commit();
      }
    }
    if (!written) {
      throw new ClosedException("the file's one transaction was not committed");
    }
    Attempts.onName("publish the file", Attempts.of(draft::publish));
  }

  private void write(StoreView content) throws IOException {
    Deque<Pending> waiting =
        new ArrayDeque<>(List.of(new Pending(ObjectPath.ROOT, content.root())));
    Set<Token> seen = new HashSet<>();
    while (!waiting.isEmpty()) {
      Pending next = waiting.remove();
      Token token = next.token();
      if (!seen.add(token)) {
        throw Capability.HARD_LINKS.refusal();
      }
      Map<Name, AttributeData> attributes = new TreeMap<>();
      content
          .attributeNames(token)
          .forEach(name -> attributes.put(name, content.attribute(token, name).orElseThrow()));
      switch (content.object(token).kind()) {
        case GROUP -> {
          draft.putGroup(next.path(), attributes);
          content.links(token).forEach(link -> waiting.add(member(next.path(), link)));
        }
        case DATASET -> {
          content.dataset(token); // A dataset that was never touched is staged now.
          Staged staged = Objects.requireNonNull(datasets.get(token.value()));
          draft.putDataset(
              next.path(),
              attributes,
              new StagedDataset(content, token, staged.stored(), staged.chunks()));
        }
        case NAMED_TYPE -> throw Capability.NAMED_TYPES.refusal();
      }
    }
    written = true;
  }

  private static Pending member(ObjectPath group, NamedLink link) {
    ObjectPath path = group.child(link.name());
    if (!(link.link() instanceof Link.Hard hard)) {
      throw new UnsupportedException(
          "the format has only groups and datasets, and " + path + " is a link");
    }
    return new Pending(path, hard.target());
  }

  @Override
  public void close() throws IOException {
    try (draft;
        spill) {
      objects.close();
    }
  }

  private final class HeapRecords implements RecordDraft {
    private Map<ByteBuffer, byte[]> of(long object, Field field) {
      return records.getOrDefault(object, Map.of()).getOrDefault(field, Map.of());
    }

    @Override
    public Epoch epoch() {
      return start;
    }

    @Override
    public byte @Nullable [] get(long object, Field field, byte[] name) {
      return of(object, field).get(ByteBuffer.wrap(name));
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray") // Each key wraps a whole array.
    public void forEach(long object, Field field, BiConsumer<byte[], byte[]> visitor) {
      new LinkedHashMap<>(of(object, field))
          .forEach((name, value) -> visitor.accept(name.array(), value));
    }

    @Override
    public void put(long object, Field field, byte[] name, byte[] value) {
      records
          .computeIfAbsent(object, key -> new EnumMap<>(Field.class))
          .computeIfAbsent(field, key -> new LinkedHashMap<>())
          .put(ByteBuffer.wrap(name), value);
    }

    @Override
    public void remove(long object, Field field, byte[] name) {
      of(object, field).remove(ByteBuffer.wrap(name));
    }

    @Override
    public void removeObject(long object) {
      records.remove(object);
      Staged gone = datasets.remove(object);
      if (gone != null) {
        List<long[]> chunks = new ArrayList<>();
        gone.chunks().forEach(chunks::add);
        chunks.forEach(gone.chunks()::remove);
      }
    }

    @Override
    public ChunkStore chunks(long dataset, DatasetInfo stored) {
      Staged known = datasets.get(dataset);
      ChunkStore chunks =
          known != null
              ? known.chunks()
              : Attempts.call("stage a dataset", () -> draft.stage(stored))
                  .orElseGet(spill::newDataset);
      datasets.put(dataset, new Staged(stored, chunks));
      return chunks;
    }

    @Override
    public long storedBytes(long dataset) {
      Staged staged = datasets.get(dataset);
      AtomicLong bytes = new AtomicLong();
      if (staged != null) {
        staged
            .chunks()
            .forEach(
                at ->
                    bytes.addAndGet(
                        Objects.requireNonNull(staged.chunks().read(at, ByteBuffer::allocate))
                            .bytes()
                            .remaining()));
      }
      return bytes.get();
    }

    @Override
    public Records commit() {
      Attempts.run("write the file", () -> write(objects.view(this)));
      return this;
    }

    @Override
    public void close() {}
  }
}
