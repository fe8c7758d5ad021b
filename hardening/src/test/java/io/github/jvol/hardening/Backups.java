package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Files whose every value tells which commit wrote it, and copies of their folders. */
final class Backups {
  private static final int LENGTH = 4000;
  private static final List<String> DATASETS = List.of("flat", "chunked");

  private Backups() {}

  /** Returns a location that keeps all it has inside a folder. */
  static String in(Path folder, String connector) {
    return switch (connector) {
      case "daos-sim" -> "daos-sim:f?sync=false&targets=3&pool=" + folder;
      case "subfiling" -> "subfiling:" + folder.resolve("f") + "?sync=false&subfiles=3&stripe=2KiB";
      default -> connector + ":" + folder.resolve("f") + "?sync=false";
    };
  }

  static int[] values(int generation) {
    return IntStream.range(0, LENGTH).map(i -> generation * LENGTH + i).toArray();
  }

  static JvolFile create(String location, int generation) {
    DatasetSpec spec = DatasetSpec.of(Datatypes.INT32, LENGTH);
    return Jvol.replace(
        location,
        root -> {
          root.createDataset("flat", spec).write(values(generation));
          root.createDataset("chunked", spec.chunks(500)).write(values(generation));
        });
  }

  static void write(JvolFile file, int... generations) {
    for (int generation : generations) {
      file.update(root -> DATASETS.forEach(name -> root.dataset(name).write(values(generation))));
    }
  }

  static void write(String location, int... generations) {
    try (JvolFile file = Jvol.edit(location)) {
      write(file, generations);
    }
  }

  static void check(int generation, Group root) {
    DATASETS.forEach(name -> assertArrayEquals(values(generation), root.dataset(name).readInts()));
  }

  static void check(int generation, String location) {
    try (JvolFile file = Jvol.open(location)) {
      check(generation, file.root());
    }
  }

  /** Copies as {@code cp -r} does: a file that is there already is overwritten in place. */
  static Path copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Path target = to.resolve(from.relativize(file));
        if (Files.isDirectory(file)) {
          Files.createDirectories(target);
        } else {
          Files.write(target, Files.readAllBytes(file));
        }
      }
    }
    return to;
  }
}
