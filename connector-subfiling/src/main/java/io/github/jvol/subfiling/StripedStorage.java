package io.github.jvol.subfiling;

import io.github.jvol.connectors.chunk.Parallel;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.JvolException;
import io.github.jvol.h5.DriverInfo;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Subfiles as one stream of bytes. Writing can leave a subfile shorter than its share, so a commit
 * fills them all out first: one that is short of a committed length has lost data.
 */
class StripedStorage implements Storage {
  /** Below this, handing a subfile's share of a transfer to another thread costs more than it. */
  private static final int PARALLEL_BYTES = 1 << 20;

  /** Stripes below this are gathered, so that one call moves many. */
  private static final int GATHERED_STRIPE = 64 << 10;

  private static final int WINDOW_BYTES = 256 << 10;

  private static final int ANCHOR_BYTES = 128;

  final Striping striping;
  private final List<? extends Storage> subfiles;
  private final Storage stub;
  private final int stubCopy;
  private final int threads;

  final Seals seals;

  /** Whether the holder of the lock has changed the subfiles, which takes their seals off. */
  private volatile boolean unsealed;

  /** The length that the subfiles are known to have had together. */
  private volatile long committed;

  /**
   * Takes over open files.
   *
   * @param stub carries the writer's lock, and the set's identity
   * @param stubCopy how many of the stream's first bytes the stub repeats
   */
  StripedStorage(
      Striping striping,
      List<? extends Storage> subfiles,
      Storage stub,
      int stubCopy,
      int threads) {
    this.striping = striping;
    this.subfiles = subfiles;
    this.stub = stub;
    this.stubCopy = stubCopy;
    this.threads = threads;
    seals = new Seals(striping, subfiles);
  }

  @Override
  public Stamp stamp() {
    try {
      return stamp(committed);
    } catch (CorruptException e) {
      acceptIfRestored(e);
      return stamp(committed);
    }
  }

  /** A backup that was put back is shorter, and whole by its own superblock. */
  private void acceptIfRestored(CorruptException cutShort) {
    long known = committed;
    StripedStorage afresh = new StripedStorage(striping, subfiles, stub, 0, threads);
    try {
      DriverInfo.checkWhole(afresh);
    } catch (CorruptException e) {
      throw cutShort;
    }
    committed = Math.min(known, afresh.committed);
  }

  private Stamp stamp(long known) {
    Stamp set = stub.stamp();
    long size = 0;
    Instant modified = Instant.EPOCH;
    boolean named = set.named();
    for (int i = 0; i < subfiles.size(); i++) {
      Stamp part = subfiles.get(i).stamp();
      checkLength(i, part.size(), known);
      size = part.size() == 0 ? size : Math.max(size, striping.positionOf(i, part.size() - 1) + 1);
      modified = part.modified().isAfter(modified) ? part.modified() : modified;
      named &= part.named();
    }
    return new Stamp(set.identity(), size, modified, named);
  }

  private void checkLength(int subfile, long length, long end) {
    long needed = striping.lengthOf(subfile, end);
    if (length < needed) {
      throw new CorruptException(
          "the subfile %s is cut short: it has %d of %d bytes, as one of %s"
              .formatted(subfiles.get(subfile), length, needed, striping));
    }
  }

  @Override
  public void expect(long end) {
    stamp(end);
    committed = end;
  }

  @Override
  public void fillOut(long end) {
    for (int i = 0; i < subfiles.size(); i++) {
      long needed = striping.lengthOf(i, end);
      if (needed > striping.lengthOf(i, committed) && subfiles.get(i).stamp().size() < needed) {
        subfiles.get(i).write(needed - 1, ByteBuffer.allocate(1));
      }
    }
    committed = end;
  }

  @Override
  public void read(long position, ByteBuffer into) {
    ByteBuffer all = into.slice();
    AtomicBoolean beyondSome = new AtomicBoolean();
    transfer(
        position,
        all,
        false,
        (subfile, offset, bytes) -> {
          int wanted = bytes.remaining();
          subfiles.get(subfile).read(offset, bytes);
          if (bytes.hasRemaining()) {
            long length = offset + wanted - bytes.remaining();
            if (length < striping.lengthOf(subfile, committed)) {
              stamp();
            }
            beyondSome.set(true);
            bytes.put(new byte[bytes.remaining()]);
          }
        });
    long available = beyondSome.get() ? Math.max(0, stamp().size() - position) : all.limit();
    into.position(into.position() + (int) Math.min(available, all.limit()));
  }

  @Override
  public void write(long position, ByteBuffer from) {
    unsealed = true;
    ByteBuffer all = from.slice();
    if (position < stubCopy) {
      stub.write(position, all.slice(0, (int) Math.min(all.limit(), stubCopy - position)));
    }
    transfer(
        position,
        all,
        true,
        (subfile, offset, bytes) -> subfiles.get(subfile).write(offset, bytes));
    from.position(from.limit());
  }

  private interface Mover {
    void move(int subfile, long offset, ByteBuffer bytes);
  }

  private void transfer(long position, ByteBuffer all, boolean writing, Mover mover) {
    int first = striping.subfileOf(position);
    long beyond = all.limit() - striping.restOfStripe(position);
    if (beyond <= 0 || striping.count() == 1) {
      mover.move(first, striping.offsetOf(position), all.duplicate());
      return;
    }
    int touched = (int) Math.min(striping.count(), 2 + (beyond - 1) / striping.stripe());
    inParallel(
        touched,
        Math.min(threads, all.limit() / PARALLEL_BYTES),
        i -> transferShare((first + i) % striping.count(), position, all, writing, mover));
  }

  private static void inParallel(int count, int threads, IntConsumer task) {
    Parallel.runIo(
        Math.min(count, threads),
        tasks -> IntStream.range(0, count).forEach(i -> tasks.accept(() -> task.accept(i))));
  }

  /** Moves one subfile's share of a range, which is consecutive in that subfile. */
  private void transferShare(
      int subfile, long position, ByteBuffer all, boolean writing, Mover mover) {
    long end = striping.lengthOf(subfile, position + all.limit());
    for (long offset = striping.lengthOf(subfile, position); offset < end; ) {
      int piece = (int) Math.min(end - offset, striping.restOfStripe(offset));
      if (piece == end - offset || striping.stripe() >= GATHERED_STRIPE) {
        int at = (int) (striping.positionOf(subfile, offset) - position);
        mover.move(subfile, offset, all.slice(at, piece));
        offset += piece;
        continue;
      }
      ByteBuffer window = ByteBuffer.allocate((int) Math.min(WINDOW_BYTES, end - offset));
      if (!writing) {
        mover.move(subfile, offset, window.duplicate());
      }
      for (int done = 0; done < window.limit(); done += piece) {
        piece = (int) Math.min(window.limit() - done, striping.restOfStripe(offset + done));
        int at = (int) (striping.positionOf(subfile, offset + done) - position);
        if (writing) {
          window.put(done, all, at, piece);
        } else {
          all.put(at, window, done, piece);
        }
      }
      if (writing) {
        mover.move(subfile, offset, window.duplicate());
      }
      offset += window.limit();
    }
  }

  @Override
  public void sync() {
    inParallel(subfiles.size(), threads, i -> subfiles.get(i).sync());
  }

  @Override
  public void truncate(long size) {
    unsealed = true;
    committed = Math.min(committed, size);
    for (int i = 0; i < subfiles.size(); i++) {
      subfiles.get(i).truncate(striping.lengthOf(i, size));
    }
  }

  @Override
  public long sectorEnd(long position) {
    return unitEnd(position, SECTOR);
  }

  @Override
  public long pageEnd(long position) {
    return unitEnd(position, PAGE);
  }

  /** Sectors and pages are those of the subfiles, and a stripe's end cuts them short. */
  private long unitEnd(long position, int unit) {
    long rest = unit - striping.offsetOf(position) % unit;
    return position
        + (striping.count() == 1 ? rest : Math.min(rest, striping.restOfStripe(position)));
  }

  @Override
  public void lock() {
    stub.lock();
    try {
      seals.check(); // A commit would seal the mix as whole.
      unsealed = false;
    } catch (RuntimeException e) {
      stub.unlock();
      throw e;
    }
  }

  @Override
  public void checkLock() {
    stub.checkLock();
  }

  @Override
  public void unlock() {
    try {
      if (unsealed) {
        unsealed = false;
        seal();
      }
    } catch (JvolException e) {
      // The transaction's outcome stands, and a set needs no seals.
      System.getLogger(Seals.class.getPackageName())
          .log(System.Logger.Level.WARNING, "{0} is left unsealed: {1}", this, e.getMessage());
    } finally {
      stub.unlock();
    }
  }

  /** Seals the set if it ends in the journal's anchor, which is another after each commit. */
  private void seal() {
    long end = committed + ANCHOR_BYTES;
    if (subfiles.size() > 1 && stamp().size() == end) {
      ByteBuffer anchor = ByteBuffer.allocate(ANCHOR_BYTES);
      read(committed, anchor);
      seals.write(end, UUID.nameUUIDFromBytes(anchor.array()).getLeastSignificantBits());
    }
  }

  /** Names the subfiles, which share one folder. The set appears only with its stub and config. */
  @Override
  public void publish(boolean durably) {
    for (int i = 0; i < subfiles.size(); i++) {
      subfiles.get(i).publish(durably && i == subfiles.size() - 1);
    }
  }

  /** Returns the striping, and then the handles of the stub and the subfiles. */
  @Override
  public Optional<byte[]> handle() {
    StringJoiner handle = new StringJoiner("\0").add(Long.toString(striping.stripe()));
    Stream.<Storage>concat(Stream.of(stub), subfiles.stream())
        .forEach(
            file -> handle.add(new String(file.handle().orElseThrow(), StandardCharsets.UTF_8)));
    return Optional.of(handle.toString().getBytes(StandardCharsets.UTF_8));
  }

  /** Opens, for writing, the set behind a {@link #handle}. */
  static StripedStorage join(byte[] handle, int threads) {
    List<String> words = List.of(new String(handle, StandardCharsets.UTF_8).split("\0", -1));
    List<FileStorage> files =
        openAll(
            words.size() - 1,
            i -> FileStorage.join(words.get(i + 1).getBytes(StandardCharsets.UTF_8)));
    Striping striping = new Striping(Long.parseLong(words.get(0)), files.size() - 1);
    return new StripedStorage(striping, files.subList(1, files.size()), files.get(0), 0, threads);
  }

  /** Opens some files, or none. */
  static List<FileStorage> openAll(int count, IntFunction<FileStorage> opener) {
    List<FileStorage> files = new ArrayList<>();
    try {
      for (int i = 0; i < count; i++) {
        files.add(opener.apply(i));
      }
      return files;
    } catch (RuntimeException e) {
      files.forEach(Storage::close);
      throw e;
    }
  }

  @Override
  public void close() {
    RuntimeException failure = null;
    for (Storage file : Stream.<Storage>concat(subfiles.stream(), Stream.of(stub)).toList()) {
      try {
        file.close();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public String toString() {
    return stub.toString();
  }
}
