package io.github.jvol.examples;

import static io.github.jvol.type.Datatypes.UINT16;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.model.Elements;
import io.github.jvol.type.StringType;
import io.github.jvol.type.StringType.Encoding;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * Writes a MATLAB 7.3 file with a matrix and a string.
 *
 * <p>Usage: {@code MatlabFile FILE}.
 */
public final class MatlabFile {
  private MatlabFile() {}

  public static void main(String[] args) {
    // 116 bytes of text, 8 of zeros, the version and the byte order.
    String text = "MATLAB 7.3 MAT-file, Platform: Java, HDF5 schema 1.00 .";
    byte[] header = ("%-116s".formatted(text) + "\0".repeat(8) + "\0\2IM").getBytes(US_ASCII);
    Jvol.create(
            Location.of(Path.of(args[0])),
            header,
            root -> {
              // MATLAB stores columns, so [1 2 3; 4 5 6] has the shape 3 by 2.
              double[] columns = {1, 4, 2, 5, 3, 6};
              mark(root.createDataset("A", Memory.of(columns).shaped(3, 2)), "double");

              int[] units = "25 °C".chars().toArray();
              Dataset label = root.createDataset("label", DatasetSpec.of(UINT16, units.length, 1));
              label.write(units);
              mark(label, "char");
              label.attributes().put("MATLAB_int_decode", 2);
            })
        .close();
  }

  private static void mark(Dataset variable, String matlabClass) {
    byte[] name = matlabClass.getBytes(US_ASCII);
    var type =
        new StringType.Fixed(name.length, StringType.Padding.NULL_TERMINATED, Encoding.ASCII);
    variable
        .attributes()
        .put("MATLAB_class", Memory.of(Elements.wrap(type, ByteBuffer.wrap(name))).shaped());
  }
}
