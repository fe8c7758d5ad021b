package io.github.jvol.h5.testing;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.StorageException;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongPredicate;

/**
 * Files in memory that behave like a page cache over a disk. Each file loses its unsynced writes on
 * its own, so storage that spans several can be tested as well.
 */
public final class SimulatedMachine {
  /** A write, or a truncation if it has no bytes. */
  private record Write(int position, ByteBuffer bytes) {
    byte[] applyTo(byte[] content) {
      if (!bytes.hasRemaining()) {
        return Arrays.copyOf(content, position);
      }
      int end = position + bytes.remaining();
      byte[] result = end > content.length ? Arrays.copyOf(content, end) : content;
      bytes.get(0, result, position, bytes.remaining());
      return result;
    }
  }

  private static final class File {
    byte[] stored = {};
    byte[] cached = {};
    List<Write> unsynced = new ArrayList<>();
    long version;
    Object locker;
  }

  private final Map<String, File> files = new TreeMap<>();
  private LongPredicate failing = operation -> false;
  private LongPredicate skippedSyncs = sync -> false;
  private Runnable observer = () -> {};
  private long operations;
  private long syncs;
  private long reads;
  private long bytesWritten;
  private long acrossPages;

  /** Opens a file, which starts empty. */
  public synchronized Storage open(String name) {
    return new Handle(name, files.computeIfAbsent(name, n -> new File()));
  }

  /** Replaces a file's content, durably. */
  public synchronized SimulatedMachine put(String name, byte[] content) {
    File file = files.computeIfAbsent(name, n -> new File());
    file.stored = content.clone();
    file.cached = content.clone();
    file.unsynced.clear();
    file.version++;
    return this;
  }

  /** Returns a file's content as a process sees it. */
  public synchronized byte[] get(String name) {
    return files.get(name).cached.clone();
  }

  /** Returns how many writes, truncations and syncs have been tried. */
  public synchronized long operations() {
    return operations;
  }

  /** Returns how many writes since the last sync a kill could have torn. */
  public synchronized long unsyncedWritesAcrossPages() {
    return acrossPages;
  }

  public synchronized long syncs() {
    return syncs;
  }

  public synchronized long reads() {
    return reads;
  }

  public synchronized long bytesWritten() {
    return bytesWritten;
  }

  /** Fails the operations with these numbers. A failing write stores about half its sectors. */
  public synchronized void fail(LongPredicate operation) {
    failing = operation;
  }

  /** Makes the syncs with these numbers do nothing. */
  public synchronized void skipSyncs(LongPredicate sync) {
    skippedSyncs = sync;
  }

  /**
   * Runs an action before each operation, and at the first and last page boundary inside a write.
   */
  public synchronized void observe(Runnable action) {
    observer = action;
  }

  /** Returns the machine as it would be if all processes died now. */
  public synchronized SimulatedMachine afterKill() {
    SimulatedMachine next = new SimulatedMachine();
    next.skippedSyncs = skippedSyncs;
    files.forEach(
        (name, file) -> {
          File copy = new File();
          copy.stored = file.stored.clone();
          copy.cached = file.cached.clone();
          copy.unsynced.addAll(file.unsynced);
          copy.version = file.version;
          next.files.put(name, copy);
        });
    return next;
  }

  /**
   * Returns the machine as it might be after a power loss now. Each sector of each unsynced write
   * arrives with some probability, and they arrive in any order.
   */
  public synchronized SimulatedMachine afterPowerLoss(Random random, double arriving) {
    SimulatedMachine next = new SimulatedMachine();
    files.forEach(
        (name, file) -> {
          List<Write> arrived = new ArrayList<>(file.unsynced);
          arrived.removeIf(write -> random.nextDouble() >= arriving);
          Collections.shuffle(arrived, random);
          byte[] content = file.stored.clone();
          for (Write write : arrived) {
            content = write.applyTo(content);
          }
          next.put(name, content);
        });
    return next;
  }

  private final class Handle implements Storage {
    private final String name;
    private final File file;

    Handle(String name, File file) {
      this.name = name;
      this.file = file;
    }

    @Override
    public Stamp stamp() {
      synchronized (SimulatedMachine.this) {
        return new Stamp(
            name.hashCode(), file.cached.length, Instant.ofEpochSecond(file.version), true);
      }
    }

    @Override
    public void read(long position, ByteBuffer into) {
      synchronized (SimulatedMachine.this) {
        reads++;
        if (position < file.cached.length) {
          int count = Math.min(into.remaining(), file.cached.length - (int) position);
          into.put(file.cached, (int) position, count);
        }
      }
    }

    @Override
    public void write(long position, ByteBuffer from) {
      synchronized (SimulatedMachine.this) {
        boolean fails = begin();
        long end = position + from.remaining();
        if (fails) {
          store(position, (position + end) / 2 / SECTOR * SECTOR, from);
          throw new StorageException("simulated: no space left on " + name);
        }
        acrossPages += position / PAGE == (end - 1) / PAGE ? 0 : 1;
        long at = position;
        for (long boundary : new long[] {(position / PAGE + 1) * PAGE, (end - 1) / PAGE * PAGE}) {
          if (at < boundary && boundary < end) {
            store(at, boundary, from);
            observer.run();
            at = boundary;
          }
        }
        store(at, end, from);
      }
    }

    private void store(long start, long end, ByteBuffer from) {
      if (end > file.cached.length && start < end) {
        file.cached = Arrays.copyOf(file.cached, Math.toIntExact(end));
      }
      for (long at = start; at < end; at = sectorEnd(at)) {
        byte[] bytes = new byte[(int) (Math.min(end, sectorEnd(at)) - at)];
        from.get(bytes);
        bytesWritten += bytes.length;
        perform(new Write((int) at, ByteBuffer.wrap(bytes)));
      }
    }

    private void perform(Write write) {
      file.cached = write.applyTo(file.cached);
      file.unsynced.add(write);
      file.version++;
    }

    private boolean begin() {
      observer.run();
      return failing.test(operations++);
    }

    @Override
    public void truncate(long size) {
      synchronized (SimulatedMachine.this) {
        if (begin()) {
          throw new StorageException("simulated: cannot truncate " + name);
        }
        if (size < file.cached.length) {
          perform(new Write((int) size, ByteBuffer.allocate(0)));
        }
      }
    }

    @Override
    public void sync() {
      synchronized (SimulatedMachine.this) {
        if (begin()) {
          throw new StorageException("simulated: cannot sync " + name);
        }
        if (!skippedSyncs.test(syncs++)) {
          file.stored = file.cached.clone();
          file.unsynced.clear();
          acrossPages = 0;
        }
      }
    }

    @Override
    public void lock() {
      synchronized (SimulatedMachine.this) {
        if (file.locker != null) {
          throw new BusyException("simulated: " + name + " is busy");
        }
        file.locker = this;
      }
    }

    @Override
    public void unlock() {
      synchronized (SimulatedMachine.this) {
        if (equals(file.locker)) {
          file.locker = null;
        }
      }
    }

    @Override
    public void publish(boolean durably) {}

    @Override
    public void close() {
      unlock();
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
