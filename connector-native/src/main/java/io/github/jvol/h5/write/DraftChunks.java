package io.github.jvol.h5.write;

import io.github.jvol.connectors.chunk.ByteRange;
import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.h5.btree1.BTree1Editor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.StoredChunk;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.space.Shape;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A dataset's encoded chunks in the draft. A whole chunk always goes to new space. */
final class DraftChunks implements ChunkStore {
  private final DraftSpace space;
  private final BTree1Editor tree;
  private final Elements fill;
  private final long chunkBytes;

  /** How many bytes this transaction has patched in the chunk at each address. */
  private final Map<Long, Long> patched = new ConcurrentHashMap<>();

  private final @Nullable OpenChunks open;
  private long[] limit;

  DraftChunks(Workspace work, BTree1Editor tree, DatasetInfo raw, boolean pointers) {
    this.tree = tree;
    space = work.space();
    fill = raw.fillOrZero();
    Shape chunk = Objects.requireNonNull(raw.chunk());
    chunkBytes = chunk.count() * fill.type().size();
    limit = new long[chunk.rank()];
    OpenForm form =
        chunkBytes > OpenChunks.MIN_CHUNK_BYTES
            ? OpenForm.of(raw.filters(), work::isOfPyTables)
            : null;
    open =
        form == null ? null : new OpenChunks(space, this, form, chunkBytes, pointers, work::epoch);
  }

  @Override
  public @Nullable OpenChunks amendments() {
    return open;
  }

  synchronized long storedKey(long[] chunk, StoredChunk entry) {
    return tree.storedKey(chunk, entry);
  }

  synchronized @Nullable StoredChunk find(long[] chunk) {
    return tree.find(chunk);
  }

  private synchronized void put(long[] chunk, StoredChunk entry) {
    tree.put(chunk, entry);
  }

  @Override
  public @Nullable EncodedChunk read(long[] chunk, IntFunction<ByteBuffer> buffers) {
    StoredChunk entry = find(chunk);
    if (entry == null) {
      return null;
    }
    ByteBuffer bytes = buffers.apply((int) Math.min(Integer.MAX_VALUE, entry.size()));
    space.readRaw(entry.address(), bytes.duplicate());
    return new EncodedChunk(bytes, entry.skippedFilters());
  }

  @Override
  public void forEach(Consumer<long[]> visitor) {
    tree.forEachBeyond(limit, (chunk, entry) -> visitor.accept(chunk));
  }

  /** Runs an action for which {@link #forEach} leaves out the chunks before a limit. */
  void beyond(long[] first, Runnable action) {
    limit = first;
    action.run();
    limit = new long[first.length];
  }

  @Override
  public void write(long[] chunk, EncodedChunk data) {
    ByteBuffer bytes = data.bytes().duplicate();
    space.write(reserve(chunk, bytes.remaining(), data.skippedFilters()), bytes);
  }

  /** Stores a chunk at an address that a number divides. */
  void writeAtMultiple(long[] chunk, EncodedChunk data, int divisor) {
    discard(find(chunk));
    int size = data.bytes().remaining();
    long room = space.allocate((long) size + divisor);
    int before = Math.floorMod(-room, divisor);
    space.free(room, before);
    space.free(room + before + size, divisor - before);
    put(chunk, new StoredChunk(room + before, size, data.skippedFilters()));
    space.write(room + before, data.bytes().duplicate());
  }

  /** Gives a chunk new space that has yet to be written, and returns its address. */
  long reserve(long[] chunk, int size, int mask) {
    discard(find(chunk));
    long address = space.allocate(size);
    put(chunk, new StoredChunk(address, size, mask));
    return address;
  }

  /** Finds a chunk for another rank, which reads storage and so would miss the patches. */
  @Nullable StoredChunk lend(long[] chunk) {
    StoredChunk entry = find(chunk);
    if (entry != null) {
      space.check("data of a dataset", entry.address(), entry.size());
      if (space.isPatched(entry.address(), entry.size())) {
        entry =
            new StoredChunk(
                space.relocate(entry.address(), entry.size()),
                entry.size(),
                entry.skippedFilters());
        put(chunk, entry);
      }
    }
    return entry;
  }

  private void discard(@Nullable StoredChunk entry) {
    if (entry != null) {
      space.free(entry.address(), entry.size());
    }
  }

  @Override
  public synchronized void remove(long[] chunk) {
    discard(tree.find(chunk));
    tree.remove(chunk);
  }

  @Override
  public @Nullable ByteRange range(long[] chunk, boolean forWriting) {
    StoredChunk entry = find(chunk);
    if (entry == null) {
      return forWriting ? new RawBlock(space, allocate(chunk)) : null;
    }
    if (entry.size() != chunkBytes) {
      return null;
    }
    return forWriting && !space.isFresh(entry.address())
        ? new Patched(chunk, entry)
        : new RawBlock(space, entry.address());
  }

  private long allocate(long[] chunk) {
    boolean zero = RawBlock.isZero(fill);
    long address = zero ? space.allocateZeroed(chunkBytes) : space.allocate(chunkBytes);
    if (!zero) {
      space.fill(address, chunkBytes, fill);
    }
    put(chunk, new StoredChunk(address, chunkBytes, 0));
    return address;
  }

  /** Writes the index, and returns its address. */
  long flush() {
    patched.clear();
    return tree.flush();
  }

  /** A chunk of an earlier epoch, which moves to new space once patches would cost more. */
  private final class Patched implements ByteRange {
    private final long[] chunk;
    private final StoredChunk entry;
    private RawBlock block;

    Patched(long[] chunk, StoredChunk entry) {
      this.chunk = chunk;
      this.entry = entry;
      block = new RawBlock(space, entry.address());
    }

    @Override
    public void read(long position, ByteBuffer into) {
      block.read(position, into);
    }

    @Override
    public void write(long position, ByteBuffer from) {
      if (block.address() == entry.address()) {
        long bytes = patched.merge(entry.address(), (long) from.remaining(), Long::sum);
        if (RawBlock.isWorthMoving(bytes, chunkBytes)) {
          block = new RawBlock(space, space.relocate(entry.address(), chunkBytes));
          put(chunk, new StoredChunk(block.address(), chunkBytes, entry.skippedFilters()));
        }
      }
      block.write(position, from);
    }

    @Override
    public int writeGap() {
      return block.writeGap();
    }
  }
}
