package io.github.jvol.tck.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;

/** Values that are valid in some encoding, which a store that guesses would undo. */
public final class EncodedStreams {
  private interface Encoder {
    OutputStream around(OutputStream out) throws IOException;
  }

  private EncodedStreams() {}

  /** Returns each encoding of a short and of a long text. */
  public static List<byte[]> all() {
    List<byte[]> streams = new ArrayList<>();
    for (byte[] text : List.of(Specimens.letters(9), Specimens.letters(9000))) {
      for (Encoder encoder :
          List.<Encoder>of(
              GZIPOutputStream::new, DeflaterOutputStream::new, Base64.getEncoder()::wrap)) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = encoder.around(bytes)) {
          out.write(text);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        streams.add(bytes.toByteArray());
      }
      String hex = HexFormat.of().formatHex(text);
      for (String form : List.of("\\x%s", "\"%s\"", "{ \"b\": \"%s\", \"a\": 1.0 }", "\ufeff%s")) {
        streams.add(form.formatted(hex).getBytes(UTF_8));
      }
    }
    // Frames of Zstandard and LZ4 that hold the letter a.
    streams.add(HexFormat.of().parseHex("28b52ffd200109000061"));
    streams.add(HexFormat.of().parseHex("04224d18604082010000806100000000"));
    return streams;
  }
}
