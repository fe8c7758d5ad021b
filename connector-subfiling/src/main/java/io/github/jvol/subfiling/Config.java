package io.github.jvol.subfiling;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.storage.FileStorage;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A set's config file.
 *
 * @param stub the stub's path when the config was written, or empty; it is never opened
 * @param folder the subfiles' folder at that time, or empty; it is never opened
 */
record Config(Striping striping, long aggregators, String stub, String folder) {
  /** The settings come first, and the list of subfiles after them is not needed. */
  private static final int MAX_READ = 64 << 10;

  static Config read(Path file) {
    ByteBuffer bytes = ByteBuffer.allocate(MAX_READ);
    try (FileStorage storage = FileStorage.open(file, false)) {
      storage.read(0, bytes);
    }
    Map<String, String> values = new HashMap<>();
    String text = StandardCharsets.UTF_8.decode(bytes.flip()).toString();
    for (String line : text.replaceFirst("^\uFEFF", "").lines().toList()) {
      String[] pair = line.split("=", 2);
      String key = pair[0].strip();
      if (pair.length == 2 && key.matches("[a-z0-9_]+")) {
        String earlier = values.put(key, pair[1].strip());
        if (earlier != null && !earlier.equals(values.get(key))) {
          throw new CorruptException("the config " + file + " has two values of " + key);
        }
      }
    }
    // The early format has a subfile for each aggregator, and no count of its own.
    boolean early = !values.containsKey("subfile_count") && values.containsKey("aggregator_count");
    long count =
        number(
            file,
            values,
            early ? "aggregator_count" : "subfile_count",
            SubfilingSettings.MAX_SUBFILES);
    return new Config(
        new Striping(number(file, values, "stripe_size", Long.MAX_VALUE), (int) count),
        values.containsKey("aggregator_count")
            ? number(file, values, "aggregator_count", Integer.MAX_VALUE)
            : 1,
        values.getOrDefault("hdf5_file", ""),
        values.getOrDefault("subfile_dir", ""));
  }

  private static long number(Path file, Map<String, String> values, String key, long most) {
    String text = values.getOrDefault(key, "");
    BigInteger number = text.matches("[0-9]{1,19}") ? new BigInteger(text) : BigInteger.ZERO;
    if (number.signum() == 0 || number.compareTo(BigInteger.valueOf(most)) > 0) {
      throw new CorruptException(
          "the config %s needs a line %s=N, with N from 1 to %d".formatted(file, key, most));
    }
    return number.longValue();
  }

  /** Returns the text, in the current format and in the order that h5fuse needs. */
  byte[] encode(List<Path> subfiles) {
    StringJoiner text = new StringJoiner("\n", "", "\n");
    text.add("stripe_size=" + striping.stripe())
        .add("aggregator_count=" + aggregators)
        .add("subfile_count=" + striping.count())
        .add("hdf5_file=" + stub)
        .add("subfile_dir=" + folder);
    subfiles.forEach(subfile -> text.add(String.valueOf(subfile.getFileName())));
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }
}
