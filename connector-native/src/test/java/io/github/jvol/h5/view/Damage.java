package io.github.jvol.h5.view;

import io.github.jvol.Dataset;
import io.github.jvol.Entry;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Node;
import io.github.jvol.error.JvolException;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.VariedCommits;
import io.github.jvol.model.Link;
import io.github.jvol.model.Token;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Damages files at random and reads all of each: {@code Damage SEED ROUNDS FILE...}. It prints a
 * line for each round that ends in anything but a result or one of our exceptions, then the counts.
 */
public final class Damage {
  private static final long MAX_READ_BYTES = 1 << 20;

  private int refusals;

  private Damage() {}

  public static void main(String[] args) throws IOException {
    int refused = 0;
    int read = 0;
    for (String name : List.of(args).subList(2, args.length)) {
      Path file = Path.of(name);
      byte[] whole = Files.readAllBytes(file);
      List<int[]> sealed = checksummedBlocks(whole);
      for (int round = 0; round < Integer.parseInt(args[1]); round++) {
        long seed = Long.parseLong(args[0]) + round;
        Damage trial = new Damage();
        try {
          trial.readAll(file, damaged(whole, sealed, new SplittableRandom(seed)));
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
          List<StackTraceElement> stack = List.of(e.getStackTrace());
          System.out.println(
              file + ", seed " + seed + ": " + e + stack.subList(0, Math.min(9, stack.size())));
        }
        refused += trial.refusals > 0 ? 1 : 0;
        read += trial.refusals == 0 ? 1 : 0;
      }
    }
    System.out.println("read " + read + " refused " + refused);
  }

  /** Finds the start and the checksum of the smaller blocks that have a signature. */
  static List<int[]> checksummedBlocks(byte[] bytes) {
    List<int[]> blocks = new ArrayList<>();
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    Matcher signature =
        Pattern.compile("\211HDF|OHDR|OCHK|BT(HD|IN|LF)|FRHP|FHIB|FA(HD|DB)|EA(HD|IB|SB|DB)|SMTB")
            .matcher(new String(bytes, StandardCharsets.ISO_8859_1));
    while (signature.find()) {
      int start = signature.start();
      for (int end = start + 8; end < Math.min(start + 1024, bytes.length - 3); end++) {
        if (file.getInt(end) == Checksum.of(bytes, start, end - start)) {
          blocks.add(new int[] {start, end});
          break;
        }
      }
    }
    return blocks;
  }

  /** Half the changes to a block get a new checksum, so that they reach the parser behind it. */
  private static byte[] damaged(byte[] whole, List<int[]> sealed, SplittableRandom random) {
    byte[] bytes = whole.clone();
    for (int left = 1 + random.nextInt(1 + random.nextInt(24)); left > 0; left--) {
      if (!sealed.isEmpty() && random.nextBoolean()) {
        int[] block = sealed.get(random.nextInt(sealed.size()));
        change(bytes, random.nextInt(block[0] + 4, block[1]), random);
        ByteBuffer.wrap(bytes)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(block[1], Checksum.of(bytes, block[0], block[1] - block[0]));
      } else {
        int at = random.nextInt(bytes.length);
        while (at < bytes.length - 1 && bytes[at] == 0) {
          at++;
        }
        change(bytes, Math.min(bytes.length - 1, at + random.nextInt(8)), random);
      }
    }
    return bytes;
  }

  private static void change(byte[] bytes, int at, SplittableRandom random) {
    switch (random.nextInt(5)) {
      case 0 -> bytes[at] = 0;
      case 1 ->
          Arrays.fill(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(8)), (byte) -1);
      case 2 -> bytes[at] = (byte) random.nextInt();
      default -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
    }
  }

  /** Returns a location for bytes in memory, whose neighbours are those of a path. */
  static Location locate(Path path, byte[] bytes) {
    SimulatedMachine machine = new SimulatedMachine().put("f", bytes);
    return Location.of(VariedCommits.connectorOf(() -> machine.open("f")), path.toString());
  }

  private void readAll(Path path, byte[] bytes) {
    attempt(
        () -> {
          try (JvolFile file = Jvol.open(locate(path, bytes))) {
            read(file.root(), new HashSet<>());
          }
        });
  }

  private void read(Node node, Set<Token> seen) {
    if (!seen.add(node.token())) {
      return;
    }
    attempt(
        () ->
            node.attributes()
                .names()
                .forEach(name -> attempt(() -> node.attributes().get(name).readElements())));
    if (node instanceof Group group) {
      for (Entry entry : group.entries()) {
        attempt(() -> group.link(entry.name()));
        if (entry.link() instanceof Link.Hard) {
          attempt(() -> read(entry.node(), seen));
        }
      }
    } else if (node instanceof Dataset dataset) {
      attempt(dataset::storedBytes);
      attempt(() -> dataset.chunk().ifPresent(chunk -> dataset.storedChunks()));
      // Damage can make a dataset of any size that is valid all the same, so this reads a corner.
      Shape shape = dataset.shape();
      long room = Math.min(4096, MAX_READ_BYTES / dataset.type().size());
      long[] corner = shape.dims();
      for (int d = corner.length - 1; d >= 0; d--) {
        corner[d] = Math.min(corner[d], room);
        room /= Math.max(1, corner[d]);
      }
      if (room > 0 && !shape.isNull()) {
        dataset.readElements(Selection.box(new long[corner.length], corner));
      }
    }
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (JvolException e) {
      refusals++;
    }
  }
}
