package io.github.jvol.tck.foreign;

import static io.github.jvol.spi.Capability.ENCODED_CHUNKS;
import static io.github.jvol.spi.Capability.FILTERS;
import static io.github.jvol.spi.Capability.PERSISTENCE;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;

import com.google.common.io.CountingInputStream;
import io.github.jvol.connectors.chunk.ChunkEngine;
import io.github.jvol.connectors.chunk.ChunkReader;
import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.connectors.foreign.ForeignConnector;
import io.github.jvol.connectors.foreign.ForeignDraft;
import io.github.jvol.connectors.foreign.ForeignFile;
import io.github.jvol.connectors.foreign.ObjectPath;
import io.github.jvol.connectors.foreign.StagedDataset;
import io.github.jvol.error.CorruptException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Name;
import io.github.jvol.space.Region;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Limits;
import io.github.jvol.spi.Request;
import io.github.jvol.type.TimeType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * A create-only format: one file that lists each object with its attributes and the places of its
 * chunks.
 */
public class PackConnector extends ForeignConnector {
  static final Limits LIMITS =
      Limits.NONE
          .types("types without times", type -> !type.contains(TimeType.class::isInstance))
          .shapes("shapes that are not null", shape -> !shape.isNull())
          .linkNames("names that do not start with a dot", name -> name.bytes()[0] != '.')
          .withoutUserDefinedLinks();

  private static final long MAGIC = 0x7061636b6a766f6cL;

  @Override
  public Descriptor descriptor() {
    return Descriptor.of(SPI_VERSION, "pack", "1.0", "a tree of arrays in one file")
        .withCapabilities(Set.of(PERSISTENCE, VARIABLE_LENGTH, FILTERS, RESIZE, ENCODED_CHUNKS))
        .withLimits(LIMITS)
        .createOnly();
  }

  @Override
  protected ForeignFile read(Request request) throws IOException {
    Pack pack =
        new Pack(
            ForeignFile.epochOf(request.path()),
            new RandomAccessFile(request.path().toFile(), "r"),
            new ChunkEngine(request),
            new HashMap<>());
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(request.path())))) {
      pack.index(in);
      return pack;
    } catch (IOException | RuntimeException e) {
      pack.close();
      throw e;
    }
  }

  @Override
  protected ForeignDraft draft(Request request, boolean replace) throws IOException {
    if (!replace && Files.exists(request.path())) {
      throw new FileAlreadyExistsException(request.name());
    }
    return new Draft(request.path(), replace);
  }

  @Override
  protected void remove(Request request) throws IOException {
    Files.delete(request.path());
  }

  /** Writes beside the file, and renames. */
  static class Draft implements ForeignDraft {
    final Path target;
    final Path partial;
    private final boolean replace;
    private final DataOutputStream out;
    private final Map<ObjectPath, Integer> groups = new HashMap<>();

    Draft(Path target, boolean replace) throws IOException {
      this.target = target;
      this.replace = replace;
      partial = Files.createTempFile(target.toAbsolutePath().getParent(), "pack", ".part");
      out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)));
      out.writeLong(MAGIC);
    }

    private void put(byte[] bytes) throws IOException {
      out.writeInt(bytes.length);
      out.write(bytes);
    }

    private void start(char kind, ObjectPath path, Map<Name, AttributeData> attributes)
        throws IOException {
      out.write(kind);
      out.writeInt(path.isRoot() ? -1 : groups.get(path.parent()));
      put(path.isRoot() ? new byte[0] : path.name().bytes());
      out.writeInt(attributes.size());
      for (Map.Entry<Name, AttributeData> attribute : attributes.entrySet()) {
        AttributeData data = attribute.getValue();
        put(attribute.getKey().bytes());
        put(DatasetInfo.contiguous(data.values().type(), data.shape()).toBytes());
        put(data.values().toBytes());
      }
    }

    @Override
    public void putGroup(ObjectPath path, Map<Name, AttributeData> attributes) throws IOException {
      start('g', path, attributes);
      groups.put(path, groups.size());
    }

    @Override
    public void putDataset(
        ObjectPath path, Map<Name, AttributeData> attributes, StagedDataset dataset)
        throws IOException {
      start('d', path, attributes);
      put(dataset.info().toBytes());
      put(dataset.stored().toBytes());
      List<long[]> positions = new ArrayList<>();
      dataset.chunks().forEach(positions::add);
      out.writeInt(positions.size());
      for (long[] position : positions) {
        for (long coordinate : position) {
          out.writeLong(coordinate);
        }
        EncodedChunk chunk = dataset.chunks().read(position, ByteBuffer::allocate);
        byte[] bytes = new byte[chunk.bytes().remaining()];
        chunk.bytes().get(bytes);
        out.writeInt(chunk.skippedFilters());
        put(bytes);
      }
    }

    void finish() throws IOException {
      out.close();
    }

    @Override
    public void publish() throws IOException {
      finish();
      if (replace) {
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        Files.move(partial, target);
      }
    }

    @Override
    public void close() throws IOException {
      finish();
      Files.deleteIfExists(partial);
    }
  }

  private record Extent(long offset, int length, int skippedFilters) {}

  private static final class Item {
    final Set<Name> members = new HashSet<>();
    final Map<Name, AttributeData> attributes = new HashMap<>();
    DatasetInfo info;
    ChunkReader chunks;
  }

  private record Pack(
      Epoch epoch, RandomAccessFile file, ChunkEngine engine, Map<ObjectPath, Item> items)
      implements ForeignFile {
    private static byte[] get(DataInputStream in) throws IOException {
      return in.readNBytes(in.readInt());
    }

    void index(DataInputStream bytes) throws IOException {
      CountingInputStream counted = new CountingInputStream(bytes);
      DataInputStream in = new DataInputStream(counted);
      if (file.length() < 8 || in.readLong() != MAGIC) {
        throw new CorruptException("it is not a pack");
      }
      List<ObjectPath> groups = new ArrayList<>();
      for (int kind = in.read(); kind >= 0; kind = in.read()) {
        int parent = in.readInt();
        Name name = Name.of(get(in));
        ObjectPath path = parent < 0 ? ObjectPath.ROOT : groups.get(parent).child(name);
        Item item = new Item();
        items.put(path, item);
        if (parent >= 0) {
          items.get(groups.get(parent)).members.add(name);
        }
        for (int left = in.readInt(); left > 0; left--) {
          Name key = Name.of(get(in));
          DatasetInfo form = DatasetInfo.fromBytes(get(in));
          Elements values =
              Elements.fromBytes(form.type(), (int) form.shape().count(), ByteBuffer.wrap(get(in)));
          item.attributes.put(key, new AttributeData(form.shape(), values));
        }
        if (kind == 'g') {
          groups.add(path);
          continue;
        }
        item.info = DatasetInfo.fromBytes(get(in));
        DatasetInfo stored = DatasetInfo.fromBytes(get(in));
        Map<long[], Extent> extents = new TreeMap<>(Arrays::compare);
        for (int left = in.readInt(); left > 0; left--) {
          long[] position = new long[stored.shape().rank()];
          for (int d = 0; d < position.length; d++) {
            position[d] = in.readLong();
          }
          int skipped = in.readInt();
          int length = in.readInt();
          extents.put(position, new Extent(counted.getCount(), length, skipped));
          in.skipNBytes(length);
        }
        item.chunks = engine.reader(stored, new Chunks(file, extents));
      }
    }

    @Override
    public Set<Name> members(ObjectPath group) {
      return items.get(group).members;
    }

    @Override
    public boolean isGroup(ObjectPath object) {
      return items.get(object).info == null;
    }

    @Override
    public Map<Name, AttributeData> attributes(ObjectPath object) {
      return items.get(object).attributes;
    }

    @Override
    public DatasetInfo dataset(ObjectPath dataset) {
      return items.get(dataset).info;
    }

    @Override
    public void read(ObjectPath dataset, Region region, ElementSink sink) {
      chunks(dataset).read(region, sink);
    }

    @Override
    public ChunkReader chunks(ObjectPath dataset) {
      return items.get(dataset).chunks;
    }

    @Override
    public void close() throws IOException {
      engine.close();
      file.close();
    }
  }

  private record Chunks(RandomAccessFile file, Map<long[], Extent> extents) implements ChunkStore {
    @Override
    public EncodedChunk read(long[] chunk, IntFunction<ByteBuffer> buffers) {
      Extent extent = extents.get(chunk);
      if (extent == null) {
        return null;
      }
      byte[] bytes = new byte[extent.length()];
      synchronized (file) {
        try {
          file.seek(extent.offset());
          file.readFully(bytes);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return new EncodedChunk(ByteBuffer.wrap(bytes), extent.skippedFilters());
    }

    @Override
    public void forEach(Consumer<long[]> visitor) {
      extents.keySet().forEach(position -> visitor.accept(position.clone()));
    }
  }
}
