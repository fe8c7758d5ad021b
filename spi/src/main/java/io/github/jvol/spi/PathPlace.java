package io.github.jvol.spi;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.jvol.error.DeniedException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The local disk, or any other file system of Java's. */
record PathPlace(FileSystem paths) implements Place, Place.Listing, Place.Writing {
  static final PathPlace DISK = new PathPlace(FileSystems.getDefault());

  private Path pathOf(Request file) {
    return equals(DISK) ? file.path() : paths.getPath(file.name());
  }

  @Override
  public Set<String> schemes() {
    return Set.of();
  }

  @Override
  public boolean isRemote() {
    return false;
  }

  @Override
  public Content open(Request file, long position, int length) throws IOException {
    return PathContent.open(pathOf(file));
  }

  @Override
  public Identity identify(Request file) {
    if (!equals(DISK)) {
      return new Identity(List.of(System.identityHashCode(paths) + spelling(file)), null);
    }
    File named = new File(file.name());
    Identity byName = new Identity(List.of(":" + named.getAbsolutePath()), null);
    try {
      if (!named.exists()) {
        return byName;
      }
      Path real = Path.of(file.name()).toRealPath();
      BasicFileAttributes facts = Files.readAttributes(real, BasicFileAttributes.class);
      Object key = facts.fileKey();
      // Windows has no keys. There hard links share their time of creation, and copies do not.
      Object shared = key != null ? key : facts.creationTime().toInstant();
      return new Identity(List.of(":" + real, "#" + shared), key);
    } catch (IOException | InvalidPathException e) {
      // A connector that was written before there were places may have names that are no paths.
      return byName;
    }
  }

  @Override
  public String spelling(Request file) {
    Path name = pathOf(file);
    try {
      Path folder = name.toAbsolutePath().resolveSibling(".").toRealPath();
      return folder + paths.getSeparator() + name.getFileName();
    } catch (IOException e) {
      return name.normalize().toString();
    }
  }

  @Override
  public Request neighbour(Request file, String named) {
    if (equals(DISK)) {
      return file.withName(Neighbourhood.spelled(file.neighbour(named), file.name() + named));
    }
    Optional<Path> reach = file.option(Options.REACH).map(more -> paths.getPath(more.toString()));
    return file.withName(
        new Neighbourhood(pathOf(file), reach).find(paths.getPath(named)).toString());
  }

  @Override
  public Request member(Request folder, String key) {
    Path member = paths.getPath(UrlNeighbourhood.inside(key));
    if (member.getRoot() != null) {
      throw new DeniedException("the key '" + key + "' does not lead into its folder");
    }
    return folder.withName(pathOf(folder).resolve(member).toString());
  }

  @Override
  public Optional<Listing> listing() {
    return Optional.of(this);
  }

  @Override
  public List<String> list(Request folder) throws IOException {
    Path path = pathOf(folder);
    if (!Files.isDirectory(path)) {
      return List.of();
    }
    try (Stream<Path> members = Files.list(path)) {
      return members
          .map(member -> member.getFileName() + (Files.isDirectory(member) ? "/" : ""))
          .toList();
    }
  }

  @Override
  public Optional<Writing> writing() {
    return paths.isReadOnly() ? Optional.empty() : Optional.of(this);
  }

  @Override
  public void put(Request file, Content content, boolean replace) throws IOException {
    Path path = pathOf(file).toAbsolutePath();
    Path hidden = path.resolveSibling(".jvol-" + UUID.randomUUID());
    Path folder = hidden.getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    try {
      try (SeekableByteChannel out = Files.newByteChannel(hidden, CREATE_NEW, WRITE)) {
        content.writeTo(out);
        if (equals(DISK) && file.sync() && out instanceof FileChannel local) {
          local.force(true);
        }
      }
      if (!replace) {
        Files.move(hidden, path);
      } else if (equals(DISK)) {
        Files.move(hidden, path, ATOMIC_MOVE);
      } else {
        Files.move(hidden, path, REPLACE_EXISTING);
      }
    } finally {
      Files.deleteIfExists(hidden);
    }
  }

  @Override
  public void delete(Request file) throws IOException {
    Files.deleteIfExists(pathOf(file));
  }

  /** Written out, since the generated one is slow to link. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PathPlace place && paths.equals(place.paths);
  }

  @Override
  public int hashCode() {
    return paths.hashCode();
  }
}
