package io.github.jvol.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.UnsupportedException;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The text that a stream leaves in Spark's checkpoint. */
class FrozenOffsetTest {
  private static final String HISTORY = "0f1e2d3c-4b5a-4978-8796-a5b4c3d2e1f0";
  private static final String VERSION_1 =
      "{\"version\":1,\"history\":\"" + HISTORY + "\",\"epoch\":7,\"rows\":5000000000}";

  @Test
  void itIsReadWhole() {
    RowOffset offset = RowOffset.parse(VERSION_1);
    assertEquals(new Survey.Pinned(UUID.fromString(HISTORY), 7), offset.epoch);
    assertEquals(5_000_000_000L, offset.rows);
    assertEquals(VERSION_1, offset.json(), "Spark compares offsets by their text");
  }

  @Test
  void aNewerVersionIsRefusedByName() {
    String newer = VERSION_1.replace("\"version\":1", "\"version\":2");
    String message =
        assertThrows(UnsupportedException.class, () -> RowOffset.parse(newer)).getMessage();
    assertTrue(message.contains("not of version 1") && message.contains("\"version\":2"), message);
  }
}
