package io.github.jvol.subfiling;

import io.github.jvol.error.StorageException;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.spi.Locking;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The names of a set's files.
 *
 * @param stub absolute, and not a symbolic link
 * @param id the inode number that the stub had when the set was named
 */
record SubfileSet(Path stub, String id, Config config, Path configFolder, Path subfileFolder) {
  static final String MARK = ".subfile_";

  /** The size of a new file's superblock. In any version, these bytes say where the file ends. */
  static final int STUB_BYTES = 48;

  /** Returns the path of a stub, whose set lies beside the file that a symbolic link leads to. */
  static Path stubOf(Path name) {
    try {
      return Files.isSymbolicLink(name) && Files.exists(name)
          ? name.toRealPath()
          : name.toAbsolutePath();
    } catch (IOException e) {
      throw failure("resolve", name, e);
    }
  }

  /** Returns a file's inode number; where there is none, its time; or "" if it is gone. */
  static String idOf(Path file) {
    try {
      return hasInode(file)
          ? Long.toUnsignedString((Long) Files.getAttribute(file, "unix:ino"))
          : Long.toString(Files.getLastModifiedTime(file).to(TimeUnit.MICROSECONDS));
    } catch (IOException e) {
      return "";
    }
  }

  static boolean hasInode(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  /** Makes {@link #idOf} a file without an inode this set's id, until it is next written. */
  void imprint(Path file) {
    try {
      Files.setLastModifiedTime(
          file, FileTime.from(Long.parseUnsignedLong(id), TimeUnit.MICROSECONDS));
    } catch (IOException e) {
      throw failure("mark", file, e);
    }
  }

  /** Matches the names of a stub's configs and subfiles. Group 1 is the id, and 2 the rest. */
  static Pattern members(Path stub) {
    return Pattern.compile(
        Pattern.quote(stub.getFileName() + MARK) + "([0-9]+)(\\.config|_[0-9]+_of_[0-9]+)");
  }

  /** Lists a folder in order; one that cannot be listed counts as empty. */
  static List<Path> list(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  static StorageException failure(String action, Path file, IOException e) {
    return new StorageException("cannot " + action + " " + file + ": " + e, e);
  }

  static Path folderOf(Path file) {
    return Objects.requireNonNullElse(file.getParent(), file);
  }

  Striping striping() {
    return config.striping();
  }

  Path configFile() {
    return configFolder.resolve(stub.getFileName() + MARK + id + ".config");
  }

  Path subfile(int index) {
    String count = Integer.toString(striping().count());
    String number = Integer.toString(index + 1);
    String padded = "0".repeat(count.length() - number.length()) + number;
    return subfileFolder.resolve(stub.getFileName() + MARK + id + "_" + padded + "_of_" + count);
  }

  List<Path> subfiles() {
    return IntStream.range(0, striping().count()).mapToObj(this::subfile).toList();
  }

  Optional<Path> firstMissing() {
    return IntStream.range(0, striping().count())
        .mapToObj(this::subfile)
        .filter(subfile -> !Files.exists(subfile))
        .findFirst();
  }

  SubfileSet in(Path folder) {
    return new SubfileSet(stub, id, config, configFolder, folder);
  }

  /** Returns this set under an id, with a config that names its present place. */
  SubfileSet named(String newId) {
    Config current =
        new Config(striping(), config.aggregators(), stub.toString(), subfileFolder.toString());
    return new SubfileSet(stub, newId, current, configFolder, subfileFolder);
  }

  /** Tells whether these are the very subfiles of another stub, which shares a prefix folder. */
  boolean belongsToAnother() {
    try {
      Path owner = Path.of(config.stub());
      return owner.isAbsolute()
          && idOf(owner).equals(id)
          && !Files.isSameFile(folderOf(owner), folderOf(stub))
          && Files.isSameFile(owner.resolveSibling(config.folder()), subfileFolder);
    } catch (IOException | InvalidPathException e) {
      return false;
    }
  }

  /** Writes the config file in one step. */
  void writeConfig(boolean durably, Locking locking) {
    try (FileStorage file = FileStorage.create(configFile(), true, locking)) {
      file.write(0, ByteBuffer.wrap(config.encode(subfiles())));
      if (durably) {
        file.sync();
      }
      file.publish(durably);
    }
  }

  /** Removes the config, and then every subfile with this id, of whatever count. */
  void remove() {
    delete(configFile());
    Pattern members = members(stub);
    for (Path file : list(subfileFolder)) {
      Matcher name = members.matcher(String.valueOf(file.getFileName()));
      if (name.matches() && name.group(1).equals(id)) {
        delete(file);
      }
    }
  }

  static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw failure("delete", file, e);
    }
  }
}
