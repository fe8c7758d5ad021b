package io.github.jvol.subfiling;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.h5.DriverInfo;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.spi.Locking;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A set whose files have hidden names until it is published. The stub keeps its inode through that,
 * and since the stub that it replaces has another, the two sets never share a name.
 */
final class NewSet extends StripedStorage {

  private final SubfileSet set;
  private final FileStorage stub;
  private final SubfilingSettings settings;

  private NewSet(
      SubfileSet set,
      List<FileStorage> subfiles,
      FileStorage stub,
      SubfilingSettings settings,
      int threads) {
    super(set.striping(), subfiles, stub, SubfileSet.STUB_BYTES, threads);
    this.set = set;
    this.stub = stub;
    this.settings = settings;
  }

  static NewSet create(SubfilingSettings settings, boolean replace) {
    Path path = SubfileSet.stubOf(settings.request().path());
    Config config = new Config(settings.forCreating(), 1, "", "");
    int threads = settings.threads();
    Locking locking = settings.request().locking();
    Path subfileFolder = settings.prefix().orElse(SubfileSet.folderOf(path));
    Path configFolder = settings.configPrefix().orElse(subfileFolder);
    if ((path + "/" + subfileFolder).lines().count() > 1) {
      throw new InvalidException("a config cannot hold a path with a line break");
    }
    if (!Files.isDirectory(configFolder)) {
      throw new NotFoundException("there is no folder " + configFolder);
    }
    SubfileSet unnamed = new SubfileSet(path, "", config, configFolder, subfileFolder);
    List<FileStorage> unused = new ArrayList<>();
    try {
      // A copied set may be named after the very inode that the new stub gets.
      while (true) {
        FileStorage stub = FileStorage.create(path, replace, locking);
        unused.add(stub);
        SubfileSet set = unnamed.named(SubfileSet.idOf(Path.of(stub.toString())));
        if (!Files.exists(set.configFile()) && !Files.exists(set.subfile(0))) {
          List<FileStorage> subfiles =
              openAll(
                  config.striping().count(),
                  i ->
                      FileStorage.create(
                          set.subfile(i), true, locking, path.getFileName() + SubfileSet.MARK + i));
          unused.remove(stub);
          return new NewSet(set, subfiles, stub, settings, threads);
        }
      }
    } finally {
      unused.forEach(Storage::close);
    }
  }

  /**
   * One step makes the set appear. That is the stub's, unless it replaces a copied set: the old
   * config would fit any stub but a new one whose own config is there, so then the config is last.
   */
  @Override
  public void publish(boolean durably) {
    List<SubfileSet> older = olderSets();
    if (!SubfileSet.hasInode(set.stub())) {
      // Both sets exist for a moment, and each stub must then tell which is its own.
      set.imprint(Path.of(stub.toString()));
      if (older.size() == 1 && Files.exists(set.stub())) {
        older.get(0).imprint(set.stub());
      }
    }
    String oldId = SubfileSet.idOf(set.stub());
    boolean replacesCopy =
        !oldId.isEmpty()
            && !older.isEmpty()
            && older.stream().noneMatch(old -> old.id().equals(oldId));
    try {
      super.publish(durably);
      if (durably) {
        stub.sync();
      }
      if (!replacesCopy) {
        set.writeConfig(durably, settings.request().locking());
      }
      stub.publish(durably);
      if (replacesCopy) {
        set.writeConfig(durably, settings.request().locking());
      }
    } catch (JvolException e) {
      if (!set.id().equals(SubfileSet.idOf(set.stub())) || !Files.exists(set.configFile())) {
        set.remove();
      }
      throw e;
    }
    if (!oldId.isEmpty()) {
      older.add(set.named(oldId));
    }
    older.forEach(NewSet::removeQuietly);
  }

  /** Lists the sets of this name, without those of other folders' stubs and of other creators. */
  private List<SubfileSet> olderSets() {
    SetFinder finder = new SetFinder(set.stub(), settings);
    boolean replacing = Files.exists(set.stub());
    List<SetFinder.Found> configs = replacing ? finder.configs() : finder.nearConfigs();
    List<SubfileSet> older = new ArrayList<>();
    if (configs.isEmpty()) {
      return older;
    }
    Set<String> unpublished =
        SubfileSet.list(SubfileSet.folderOf(set.stub())).stream()
            .filter(file -> String.valueOf(file.getFileName()).startsWith(".jvol-"))
            .map(SubfileSet::idOf)
            .collect(Collectors.toSet());
    String presentId = SubfileSet.idOf(set.stub());
    for (SetFinder.Found found : configs) {
      SubfileSet old;
      try {
        old = finder.read(found);
      } catch (CorruptException | NotFoundException e) {
        old = new SubfileSet(set.stub(), found.id(), set.config(), found.folder(), found.folder());
      }
      // Away from the stub, only the name could tie a set to it, and that is too little to delete
      // by.
      boolean ours =
          old.id().equals(presentId)
              || old.configFolder().equals(SubfileSet.folderOf(set.stub()))
              || old.config().stub().equals(set.stub().toString())
              || (replacing && configs.size() == 1 && isStub(set.stub()));
      if (ours && !unpublished.contains(old.id()) && !old.belongsToAnother()) {
        older.add(old);
      }
    }
    return older;
  }

  private static boolean isStub(Path file) {
    try (FileStorage storage = FileStorage.open(file, false)) {
      return DriverInfo.isStart(storage);
    }
  }

  private static void removeQuietly(SubfileSet old) {
    try {
      old.remove();
    } catch (StorageException e) {
      System.getLogger(NewSet.class.getName())
          .log(System.Logger.Level.WARNING, "old subfiles stay behind: " + e.reason());
    }
  }
}
