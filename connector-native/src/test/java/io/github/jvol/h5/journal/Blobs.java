package io.github.jvol.h5.journal;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.h5.format.Draft;
import io.github.jvol.h5.format.Image;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * A toy format over a draft: a table at a fixed place points to byte strings. Its random changes
 * are mirrored in plain arrays, which are the model.
 */
final class Blobs {
  static final int SLOTS = 8;
  static final int TABLE = 1200;
  static final int FILE_BYTES = TABLE + 16 * SLOTS;

  private Blobs() {}

  private static ByteBuffer slot(Image image, int slot) {
    return ByteBuffer.wrap(RawFiles.read(image, TABLE + 16L * slot, 16));
  }

  static List<ByteBuffer> read(Image image) {
    List<ByteBuffer> blobs = new ArrayList<>();
    for (int i = 0; i < SLOTS; i++) {
      ByteBuffer slot = slot(image, i);
      blobs.add(ByteBuffer.wrap(RawFiles.read(image, slot.getLong(), (int) slot.getLong())));
    }
    return blobs;
  }

  /** Makes some changes, and returns what the content must be afterwards. */
  static List<ByteBuffer> change(Draft draft, List<ByteBuffer> before, Random random, int scale) {
    List<ByteBuffer> model = new ArrayList<>(before);
    for (int edits = 1 + random.nextInt(6); edits > 0; edits--) {
      int slot = random.nextInt(SLOTS);
      long position = slot(draft, slot).getLong();
      byte[] blob = model.get(slot).array().clone();
      int kind = blob.length == 0 ? random.nextInt(2) : random.nextInt(7);
      if (kind < 2) {
        draft.free(position, blob.length);
        blob = new byte[1 + random.nextInt(random.nextBoolean() ? 100 : scale)];
        if (kind == 0) {
          position = draft.allocateZeroed(blob.length);
        } else {
          random.nextBytes(blob);
          boolean patchable = blob.length % 2 == 0;
          position = patchable ? draft.allocatePatchable(blob.length) : draft.allocate(blob.length);
          assertTrue(!patchable || blob.length > 4096 || position % 4096 + blob.length <= 4096);
          draft.write(position, ByteBuffer.wrap(blob));
        }
      } else if (kind == 2) {
        int kept = random.nextInt(blob.length);
        draft.free(position + kept, blob.length - kept);
        blob = Arrays.copyOf(blob, kept);
      } else {
        int from = random.nextInt(blob.length);
        byte[] part = new byte[1 + random.nextInt(blob.length - from)];
        if (kind > 3) {
          random.nextBytes(part);
        }
        System.arraycopy(part, 0, blob, from, part.length);
        draft.write(position + from, ByteBuffer.wrap(part));
      }
      ByteBuffer entry = ByteBuffer.allocate(16).putLong(position).putLong(blob.length);
      draft.write(TABLE + 16L * slot, entry.flip());
      model.set(slot, ByteBuffer.wrap(blob));
    }
    return model;
  }
}
