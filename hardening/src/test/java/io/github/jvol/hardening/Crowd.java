package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatypes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Has 32 threads each write, read, copy and digest a compressed file of their own, all in the same
 * phase at once. Arguments: a location with {@code %s} for the name, MiB a file, KiB a chunk, and
 * the KiB of a write, or {@code strings}.
 */
final class Crowd {
  private static final int THREADS = 32;

  /** Values in a KiB. */
  private static final int KIB = 128;

  private final CyclicBarrier together = new CyclicBarrier(THREADS);
  private final Set<Digest> digests = ConcurrentHashMap.newKeySet();
  private final String location;
  private final long count;
  private final long chunk;
  private final boolean strings;
  private final int step;

  private Crowd(String[] args) {
    location = args[0];
    strings = args[3].equals("strings");
    int each = strings ? 1 : KIB;
    count = Long.parseLong(args[1]) * 1024 * each;
    chunk = Long.parseLong(args[2]) * each;
    step = strings ? 256 : Integer.parseInt(args[3]) * each;
  }

  public static void main(String[] args) throws InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          try {
            failure.printStackTrace();
          } finally {
            Runtime.getRuntime().halt(1);
          }
        });
    Crowd crowd = new Crowd(args);
    List<Thread> threads =
        IntStream.range(0, THREADS).mapToObj(i -> new Thread(() -> crowd.run("f" + i))).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    assertEquals(1, crowd.digests.size());
  }

  private void run(String name) {
    try (JvolFile file = Jvol.replace(location.formatted(name), this::append)) {
      Dataset data = file.root().dataset("data");
      meet();
      check(data);
      meet();
      digests.add(Digest.of(file.root()));
      for (CopyOptions options :
          List.of(CopyOptions.defaults(), CopyOptions.defaults().chunks(chunk / 2))) {
        meet();
        try (JvolFile copy =
            Jvol.replace(
                location.formatted(name + "c"), root -> root.copy(data, "data", options))) {
          digests.add(Digest.of(copy.root()));
        }
      }
    }
  }

  private void append(Group root) {
    Shape empty = Shape.of(new long[1], new long[] {Shape.UNLIMITED});
    Dataset data =
        root.createDataset(
            "data",
            DatasetSpec.of(strings ? Datatypes.STRING : Datatypes.INT64, empty)
                .chunks(chunk)
                .deflate(1));
    long[] values = new long[step];
    meet();
    for (long at = 0; at < count; at += step) {
      if (strings) {
        data.append(LongStream.range(at, at + step).mapToObj(Crowd::text).toList());
      } else {
        for (int i = 0; i < step; i++) {
          values[i] = value(at + i);
        }
        data.append(values);
      }
    }
    meet();
  }

  private void check(Dataset data) {
    long[] next = {0};
    if (strings) {
      data.stream(String.class).forEach(found -> assertEquals(text(next[0]++), found));
    } else {
      data.streamElements(Selection.all())
          .forEach(
              batch -> {
                assertEquals(
                    value(next[0]), Long.reverseBytes(batch.bytes().duplicate().getLong(0)));
                next[0] += batch.count();
              });
    }
    assertEquals(count, next[0]);
    if (!strings) {
      next[0] = 0;
      data.blocks(256 << 10)
          .forEach(
              box ->
                  Arrays.stream(data.readLongs(box))
                      .forEach(found -> assertEquals(value(next[0]++), found)));
      assertEquals(count, next[0]);
    }
  }

  private static long value(long index) {
    return index / 64;
  }

  private static String text(long index) {
    return index + "x".repeat(1000);
  }

  private void meet() {
    try {
      together.await();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
