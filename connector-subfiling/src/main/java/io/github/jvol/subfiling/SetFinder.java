package io.github.jvol.subfiling;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.storage.FileStorage;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the config and the subfiles of a stub, also after a copy has changed its inode. Only names
 * that follow from the stub's are used, and only in the prefix folders, the stub's folder and the
 * folders directly in that. No path in a config is followed.
 */
final class SetFinder {
  private final Path stub;
  private final SubfilingSettings settings;
  private final List<Path> near;
  private @Nullable List<Path> below;

  SetFinder(Path stub, SubfilingSettings settings) {
    this.stub = stub;
    this.settings = settings;
    near =
        Stream.of(
                settings.configPrefix(), settings.prefix(), Optional.of(SubfileSet.folderOf(stub)))
            .flatMap(Optional::stream)
            .distinct()
            .toList();
  }

  /** A folder with a stub of this name holds another set, such as a backup. */
  private List<Path> below() {
    if (below == null) {
      below =
          SubfileSet.list(SubfileSet.folderOf(stub)).stream()
              .filter(folder -> Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS))
              .filter(folder -> !Files.exists(folder.resolve(stub.getFileName())))
              .toList();
    }
    return below;
  }

  /**
   * Returns the stub's set, whose subfiles may be missing.
   *
   * @throws CorruptException if there is none, or more than one
   */
  SubfileSet find() {
    String inode = SubfileSet.idOf(stub);
    for (Path folder : near) {
      if (Files.exists(folder.resolve(stub.getFileName() + SubfileSet.MARK + inode + ".config"))) {
        return unrivalled(read(new Found(folder, inode)));
      }
    }
    List<Found> configs = configs();
    List<SubfileSet> sets =
        configs.isEmpty() ? withoutConfig() : configs.stream().map(this::read).toList();
    sets = prefer(sets, set -> set.id().equals(inode));
    sets = sets.stream().filter(set -> !set.belongsToAnother()).toList();
    sets = prefer(sets, set -> set.firstMissing().isEmpty());
    if (sets.isEmpty()) {
      throw new CorruptException(
          ("there is no config %s%sID.config in %s, so this is not a subfiling set, or it needs the"
                  + " option prefix or config-prefix")
              .formatted(stub.getFileName(), SubfileSet.MARK, near));
    }
    if (sets.size() > 1) {
      throw ambiguous(sets.get(0), sets.get(1));
    }
    return sets.get(0);
  }

  /** Copying a set over another keeps the stub's inode, but gives it the new set's superblock. */
  private SubfileSet unrivalled(SubfileSet named) {
    if (!startsLikeStub(named)) {
      for (Found found : configs()) {
        SubfileSet other = read(found);
        if (!other.id().equals(named.id()) && !other.belongsToAnother() && startsLikeStub(other)) {
          throw ambiguous(named, other);
        }
      }
    }
    return named;
  }

  private boolean startsLikeStub(SubfileSet set) {
    return Files.exists(set.subfile(0)) && startOf(set.subfile(0)).equals(startOf(stub));
  }

  private static ByteBuffer startOf(Path file) {
    ByteBuffer bytes = ByteBuffer.allocate(SubfileSet.STUB_BYTES);
    try (FileStorage storage = FileStorage.open(file, false)) {
      storage.read(0, bytes);
    }
    return bytes.flip();
  }

  private static CorruptException ambiguous(SubfileSet one, SubfileSet other) {
    return new CorruptException(
        "both %s and %s could describe this file; move the config that does not to another folder"
            .formatted(one.configFile(), other.configFile()));
  }

  private static List<SubfileSet> prefer(List<SubfileSet> sets, Predicate<SubfileSet> test) {
    List<SubfileSet> better = sets.stream().filter(test).toList();
    return better.isEmpty() ? sets : better;
  }

  /** A folder, and the id of a config or of subfiles in it. */
  record Found(Path folder, String id) {}

  /** Lists the configs in the nearest folders that have any. */
  List<Found> configs() {
    List<Found> found = nearConfigs();
    return found.isEmpty() ? search(below(), "\\.config") : found;
  }

  List<Found> nearConfigs() {
    return search(near, "\\.config");
  }

  private List<Found> search(List<Path> folders, String rest) {
    Pattern members = SubfileSet.members(stub);
    Map<String, Found> found = new LinkedHashMap<>();
    for (Path folder : folders) {
      for (Path file : SubfileSet.list(folder)) {
        Matcher name = members.matcher(String.valueOf(file.getFileName()));
        if (name.matches() && name.group(2).matches(rest)) {
          // Two settings can spell one folder differently.
          found.putIfAbsent(SubfileSet.idOf(file) + name.group(), new Found(folder, name.group(1)));
        }
      }
    }
    return List.copyOf(found.values());
  }

  SubfileSet read(Found found) {
    Path file =
        found.folder().resolve(stub.getFileName() + SubfileSet.MARK + found.id() + ".config");
    SubfileSet set =
        new SubfileSet(stub, found.id(), Config.read(file), found.folder(), found.folder());
    Predicate<SubfileSet> present =
        here ->
            Files.exists(here.subfile(0))
                || Files.exists(here.subfile(here.striping().count() - 1));
    return Stream.of(settings.prefix().stream(), Stream.of(found.folder()), near.stream())
        .flatMap(folders -> folders)
        .map(set::in)
        .filter(present)
        .findFirst()
        .or(() -> below().stream().map(set::in).filter(present).findFirst())
        .orElse(set);
  }

  /** As in HDF5, the caller can stand in for a lost config. */
  private List<SubfileSet> withoutConfig() {
    if (settings.request().option(SubfilingConnector.SUBFILES).isEmpty()) {
      return List.of();
    }
    Config asked = new Config(settings.asked(), 1, "", "");
    return search(near, "_0*1_of_" + asked.striping().count()).stream()
        .map(
            found ->
                new SubfileSet(
                    stub,
                    found.id(),
                    asked,
                    settings.configPrefix().orElse(found.folder()),
                    found.folder()))
        .toList();
  }
}
