package io.github.jvol.h5.format;

import io.github.jvol.model.Elements;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The address space of the current transaction's {@link Draft}, where editors allocate and write.
 * Parsers read it as any other, and so see what the editors have flushed.
 */
public final class DraftSpace extends AddressSpace {
  /** The draft of each transaction in turn. */
  private static final class Current implements Image {
    final AtomicLong traffic = new AtomicLong();
    volatile Draft draft;

    Current(Draft first) {
      draft = first;
    }

    @Override
    public long size() {
      return draft.size();
    }

    @Override
    public void read(long position, ByteBuffer into) {
      traffic.addAndGet(into.remaining());
      draft.read(position, into);
    }
  }

  private static final int PAGE = 4096;

  private final long base;
  private final Current current;
  private volatile boolean patching;

  /** Starts on the first transaction's draft of a file. */
  public DraftSpace(Draft first, AddressSpace file) {
    this(new Current(first), file);
  }

  private DraftSpace(Current current, AddressSpace file) {
    super(current, current, file.superblock, file.filters(), null);
    this.current = current;
    base = file.superblock.position();
  }

  public void use(Draft next) {
    current.draft = next;
  }

  public Output output() {
    return new Output(sizes());
  }

  public Cursor cursor(byte[] bytes, String what) {
    return new Cursor(bytes, sizes(), what, Sizes.UNDEFINED);
  }

  /** Counts the metadata read and written, which bounds how much of it is in memory. */
  public AtomicLong traffic() {
    return current.traffic;
  }

  public void readRaw(long address, ByteBuffer into) {
    check("data of a dataset", address, into.remaining());
    current.draft.read(base + address, into);
  }

  public long allocate(long bytes) {
    return current.draft.allocate(bytes) - base;
  }

  /** Allocates a block that is about to be written whole. */
  public long allocateToFill(long bytes) {
    return current.draft.allocateToFill(bytes) - base;
  }

  /** Allocates a structure that is changed in place. */
  public long allocatePatchable(long bytes) {
    return current.draft.allocatePatchable(bytes) - base;
  }

  /** Says that a new object's header is at an address. */
  public void noteObject(long address) {
    current.draft.noteObject(base + address);
  }

  /** Tells whether some bytes can be rewritten in place so that no kill leaves them half done. */
  public boolean isSafeToRewrite(long address, long bytes) {
    return isFresh(address) || isInOnePage(address, bytes);
  }

  /** Tells whether a kill cannot tear a patch to some bytes. */
  public boolean isInOnePage(long address, long bytes) {
    return current.draft.isInOnePage(base + address, bytes);
  }

  /** Returns the size to allocate for a structure that can take any between two. */
  public int fit(int least, int most) {
    return (int) current.draft.fit(least, most);
  }

  public long allocateZeroed(long bytes) {
    return current.draft.allocateZeroed(bytes) - base;
  }

  public boolean isFresh(long address) {
    return current.draft.isFresh(base + address);
  }

  public boolean isPatched(long address, long size) {
    return current.draft.isPatched(base + address, size);
  }

  /** Returns where an address lies in storage. */
  public long position(long address) {
    return base + address;
  }

  /** Lets other ranks read what has been written, and write to fresh space. */
  public void share() {
    current.draft.share();
  }

  /** Writes a structure to new space, and returns its address. */
  public long store(byte[] bytes) {
    return store(cursor(bytes, "structure"));
  }

  public long store(Cursor bytes) {
    long address = allocate(bytes.size());
    current.traffic.addAndGet(bytes.size());
    write(address, bytes.at(0).buffer(bytes.size()));
    return address;
  }

  /**
   * Writes a stand-in for a structure, and returns its address. Patches may point to it while they
   * change the structure itself, and then point back. It is no part of any epoch.
   */
  public long storeStandIn(ByteBuffer bytes) {
    int size = bytes.remaining();
    long address = allocate(size);
    write(address, bytes);
    current.draft.freeAfterPatches(base + address, size);
    return address;
  }

  public long storeStandIn(byte[] bytes) {
    return storeStandIn(ByteBuffer.wrap(bytes));
  }

  /** Returns the address that the last commit left as a hint, or 0. */
  public long hint() {
    return current.draft.hint();
  }

  public void leaveHint(long address) {
    current.draft.leaveHint(address);
  }

  public void write(long address, byte[] bytes) {
    current.traffic.addAndGet(bytes.length);
    write(address, ByteBuffer.wrap(bytes));
  }

  public void write(long address, ByteBuffer bytes) {
    current.draft.write(base + address, bytes);
  }

  /** Rewrites a structure with one write, from the first byte that differs to the last. */
  public void patch(long address, byte @Nullable [] before, byte[] after) {
    if (before == null) {
      write(address, after);
      return;
    }
    int first = Arrays.mismatch(before, after);
    if (first >= 0) {
      int end = after.length;
      while (before[end - 1] == after[end - 1]) {
        end--;
      }
      write(address + first, ByteBuffer.wrap(after, first, end - first));
    }
  }

  /**
   * Writes bytes that no reader depends on until a later patch. Each page gets a write of its own,
   * since a kill may fall between pages anyway; a patch across pages is then always a mistake.
   */
  public void writeUnobserved(long address, ByteBuffer bytes) {
    for (int done = 0; done < bytes.limit(); ) {
      int length = (int) Math.min(bytes.limit() - done, PAGE - position(address + done) % PAGE);
      write(address + done, bytes.slice(done, length));
      done += length;
    }
  }

  /** Does so with the runs that differ from what is there. */
  public void patchRuns(long address, ByteBuffer before, ByteBuffer after) {
    Differences.forEach(
        before,
        after,
        (offset, length) -> writeUnobserved(address + offset, after.slice(offset, length)));
  }

  /** Copies raw data to new space, and frees the old. */
  public long relocate(long address, long size) {
    long target = allocate(size);
    copy(address, target, size);
    free(address, size);
    return target;
  }

  public void copy(long address, long target, long size) {
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(size, 1 << 20));
    for (long done = 0; done < size; done += buffer.limit()) {
      readRaw(address + done, buffer.clear().limit((int) Math.min(size - done, buffer.capacity())));
      write(target + done, buffer.flip());
    }
  }

  /** Writes copies of one element over some bytes. */
  public void fill(long address, long size, Elements element) {
    int each = element.type().size();
    Elements block = Elements.allocate(element.type(), Math.max(1, Math.min(size, 1 << 20) / each));
    block.put(0, element, 0, 0, block.count());
    int bytes = block.count() * each;
    for (long done = 0; done < size; done += bytes) {
      write(address + done, block.bytes().slice(0, (int) Math.min(bytes, size - done)));
    }
  }

  /** Frees a structure, unless it has no address. */
  public void free(long address, long size) {
    if (address != Sizes.UNDEFINED && size > 0) {
      check("space that a change frees", address, size);
      if (patching && isFresh(address)) {
        current.draft.retire(base + address, size);
      } else {
        current.draft.free(base + address, size);
      }
    }
  }

  /** Says whether headers have been patched. They may point to new space that is freed again. */
  public void setPatching(boolean started) {
    patching = started;
  }
}
