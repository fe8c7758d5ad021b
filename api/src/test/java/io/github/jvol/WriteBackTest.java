package io.github.jvol;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.jvol.error.InvalidException;
import io.github.jvol.type.StringType;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Text that other programs store, and that must be taken back as it was read. */
class WriteBackTest extends MemoryFiles {
  private static Dataset text(Group root, int bytes) {
    StringType type =
        new StringType.Fixed(bytes, StringType.Padding.NULL_TERMINATED, StringType.Encoding.ASCII);
    return root.createDataset("text", DatasetSpec.of(type, 0).unlimited(0));
  }

  @Test
  void nullTerminatedTextMayFillItsType() {
    file(
        root -> {
          Dataset text = text(root, 4);
          text.append(new String[] {"abcd", "ef"});
          assertArrayEquals(
              new byte[] {'a', 'b', 'c', 'd', 'e', 'f', 0, 0}, text.readElements().toBytes());
          assertArrayEquals(new String[] {"abcd", "ef"}, text.readStrings());
          fails(InvalidException.class, "holds 4", () -> text.append(List.of("abcde")));
        });
  }

  @Test
  void onlyTextThatWasReadAsLatinIsStoredSo() {
    file(
        root -> {
          Dataset units = text(root, 2);
          units.append(List.of(new byte[] {(byte) 0xB5, 'm'}));
          String[] read = units.readStrings();
          assertArrayEquals(new String[] {"µm"}, read);
          fails(InvalidException.class, "has 3 bytes", () -> units.append(List.of("µm")));
          units.append(read);
          assertArrayEquals(
              new byte[] {(byte) 0xB5, 'm', (byte) 0xB5, 'm'}, units.readElements().toBytes());
          assertArrayEquals(
              new byte[] {(byte) 0xC2, (byte) 0xB5, 'm'},
              root.createDataset("new", read).readOne(byte[].class));
        });
  }
}
