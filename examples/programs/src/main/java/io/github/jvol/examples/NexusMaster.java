package io.github.jvol.examples;

import static io.github.jvol.type.Datatypes.UINT16;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.VirtualMapping;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.Deflater;

/**
 * Stores a detector's compressed frames as they come, in several files, behind one NeXus master.
 *
 * <p>Usage: {@code NexusMaster FOLDER}.
 */
public final class NexusMaster {
  private static final int FILES = 3;
  private static final int FRAMES = 4;
  private static final int HEIGHT = 32;
  private static final int WIDTH = 48;

  private NexusMaster() {}

  public static void main(String[] args) {
    Path folder = Path.of(args[0]);
    Jvol.create(folder.resolve("master.nxs"), NexusMaster::describe).close();
    for (int file = 0; file < FILES; file++) {
      int first = file * FRAMES;
      Jvol.create(folder.resolve("frames_" + file + ".h5"), root -> store(root, first)).close();
    }
  }

  private static void describe(Group root) {
    root.attributes().put("default", "entry");
    Group entry = root.createGroup("entry");
    entry.attributes().put("NX_class", "NXentry");
    entry.attributes().put("default", "data");
    Group data = entry.createGroup("data");
    data.attributes().put("NX_class", "NXdata");
    data.attributes().put("signal", "data");
    VirtualMapping files = VirtualMapping.numbered("frames_%b.h5", "data", FRAMES, HEIGHT, WIDTH);
    data.createDataset(
        "data", DatasetSpec.of(UINT16, 0, HEIGHT, WIDTH).unlimited(0).virtual(files));
  }

  private static void store(Group root, int first) {
    DatasetSpec spec = DatasetSpec.of(UINT16, FRAMES, HEIGHT, WIDTH).chunks(1, HEIGHT, WIDTH);
    Dataset frames = root.createDataset("data", spec.deflate(1));
    for (int i = 0; i < FRAMES; i++) {
      frames.writeChunk(new long[] {i, 0, 0}, new EncodedChunk(expose(first + i), 0));
    }
  }

  /** Stands in for a detector that compresses. Each pixel is its own number plus the frame's. */
  private static ByteBuffer expose(int frame) {
    ByteBuffer pixels = ByteBuffer.allocate(2 * HEIGHT * WIDTH).order(ByteOrder.LITTLE_ENDIAN);
    IntStream.range(0, HEIGHT * WIDTH).forEach(i -> pixels.putShort((short) (frame + i)));
    ByteBuffer compressed = ByteBuffer.allocate(2 * pixels.capacity());
    Deflater deflater = new Deflater(1);
    deflater.setInput(pixels.flip());
    deflater.finish();
    deflater.deflate(compressed);
    deflater.end();
    return compressed.flip();
  }
}
