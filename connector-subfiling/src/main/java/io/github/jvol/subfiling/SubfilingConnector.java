package io.github.jvol.subfiling;

import io.github.jvol.connectors.place.StagingFolder;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.DriverInfo;
import io.github.jvol.h5.NativeConnector;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Filters;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Stager;
import io.github.jvol.spi.Store;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The connector {@code subfiling}: the native format and journal, striped over several files that
 * HDF5's subfiling driver can open too.
 */
public final class SubfilingConnector implements Connector {
  public static final Option<Long> SUBFILES =
      Option.number(
          "subfiles", 1, SubfilingSettings.MAX_SUBFILES, "how many subfiles a new set has (1)");
  public static final Option<Long> STRIPE =
      Option.size("stripe", SubfilingSettings.MIN_STRIPE, "the stripe size of a new set (32MiB)");
  public static final Option<Path> PREFIX =
      folder("prefix", "an existing folder for the subfiles (the stub's)");
  public static final Option<Path> CONFIG_PREFIX =
      folder("config-prefix", "an existing folder for the config (the subfiles')");

  /** The sizes of HDF5's stubs: a new superblock, and an old one with the driver's block. */
  private static final Set<Long> STUB_SIZES = Set.of(48L, 185L);

  private static final Pattern URL = Pattern.compile("([a-z][a-z0-9+.-]+:)//");

  private final Map<String, String> environment;

  /** Called by {@link java.util.ServiceLoader}. */
  public SubfilingConnector() {
    this(System.getenv());
  }

  SubfilingConnector(Map<String, String> environment) {
    this.environment = environment;
  }

  private static Option<Path> folder(String key, String description) {
    return Option.of(key, "FOLDER", description, Option.path(key, description)::parse);
  }

  @Override
  public Descriptor descriptor() {
    return Descriptor.of(
            SPI_VERSION,
            "subfiling",
            Descriptor.versionOf(SubfilingConnector.class),
            "HDF5 files striped over subfiles, as HDF5's subfiling driver stores them")
        .withCapabilities(new NativeConnector().descriptor().capabilities())
        .adding(Capability.VIRTUAL_DATASETS, Capability.DETAILS)
        .withOptions(SUBFILES, STRIPE, PREFIX, CONFIG_PREFIX, Options.EXCLUSIVE);
  }

  private SubfilingSettings settings(Request request) {
    // Read as a path, a URL starts with a folder such as "http:". A set that is in one still opens.
    Matcher url = URL.matcher(request.name());
    if (url.lookingAt() && !new File(url.group(1)).isDirectory()) {
      throw new UnsupportedException(
          "the connector subfiling takes no URL, only a path on the local disk");
    }
    return new SubfilingSettings(request, environment);
  }

  @Override
  public Store open(Request request, boolean writable) {
    return NativeConnector.open(
        request, OpenSet.open(settings(request), writable).storage(), writable, this::openSource);
  }

  /** A virtual dataset's source is a set or a plain file. */
  private Store openSource(Request request) {
    return recognise(request.path()) == Recognition.EXACT
        ? open(request, false)
        : new NativeConnector().open(request, false);
  }

  @Override
  public Store create(Request request, boolean replace) {
    NewSet set = NewSet.create(settings(request), replace);
    return NativeConnector.create(request, set, DriverBlock.of(set.striping), this::openSource);
  }

  @Override
  public Optional<PartWriter> join(Request request, byte[] handle) {
    Optional<Topology.Rule> rule = settings(request).chosenRule();
    StripedStorage storage = StripedStorage.join(handle, settings(request).threads());
    return Optional.of(
        NativeConnector.join(request, storage, new SubfileLanes(storage.striping, rule)));
  }

  @Override
  public Optional<Stager> stager(Request request, byte[] handle) {
    return Optional.of(StagingFolder.stager(request, handle));
  }

  @Override
  public void delete(Request request) {
    SubfilingSettings settings = settings(request);
    Path path = SubfileSet.stubOf(request.path());
    try (FileStorage stub = FileStorage.open(path, false, request.locking())) {
      SubfileSet set = new SetFinder(path, settings).find();
      stub.delete();
      set.remove();
    }
  }

  /** A whole HDF5 file is never a stub, even with subfiles beside it, as after h5fuse. */
  @Override
  public Recognition recognise(Path file) {
    try (FileStorage stub = FileStorage.open(file, false)) {
      boolean start = DriverInfo.isStart(stub);
      if (!start && new NativeConnector().recognise(file) != Recognition.NO) {
        return Recognition.NO;
      }
      Request request = Request.of(file.toString(), Filters.of(List::of));
      SetFinder finder = new SetFinder(SubfileSet.stubOf(file), settings(request));
      boolean found =
          start
              ? STUB_SIZES.contains(stub.stamp().size()) || !finder.configs().isEmpty()
              : !finder.nearConfigs().isEmpty();
      return found ? Recognition.EXACT : Recognition.NO;
    } catch (JvolException e) {
      return Recognition.NO;
    }
  }

  /**
   * Joins a set into one new plain file, with its history. The set is only read, and no writer can
   * start meanwhile.
   *
   * @param progress hears the bytes that are done, and that there are in all
   * @throws io.github.jvol.error.AlreadyExistsException if the output exists
   * @throws io.github.jvol.error.BusyException if a transaction is open on the set
   */
  public void fuse(Request request, Path output, BiConsumer<Long, Long> progress) {
    OpenSet open = OpenSet.open(settings(request), false);
    try (StripedStorage source = open.storage()) {
      if (SubfileSet.members(open.set().stub())
          .matcher(String.valueOf(output.getFileName()))
          .matches()) {
        throw new InvalidException(output + " would be taken for a part of the set");
      }
      source.lock();
      try (FileStorage target = FileStorage.create(output, false, request.locking())) {
        copy(source, target, progress);
        NativeConnector.finishCommit(target);
        if (request.sync()) {
          target.sync();
        }
        target.publish(request.sync());
      }
    }
  }

  /** Leaves out blocks of zeros, so that a sparse set gives a sparse file. */
  private static void copy(StripedStorage source, Storage target, BiConsumer<Long, Long> progress) {
    DriverInfo.checkWhole(source);
    long size = source.seals.end().orElse(source.stamp().size());
    ByteBuffer block = ByteBuffer.allocate(4 << 20);
    ByteBuffer zeros = ByteBuffer.allocate(block.capacity());
    for (long at = 0; at < size; at += block.limit()) {
      source.read(at, block.clear().limit((int) Math.min(block.capacity(), size - at)));
      if (block.hasRemaining()) {
        throw new CorruptException("the subfiles of " + source + " shrank while they were read");
      }
      if (!block.flip().equals(zeros) || at + block.limit() == size) {
        target.write(at, block);
      }
      progress.accept(at + block.limit(), size);
    }
  }

  /**
   * Names a set's files after its stub's present inode, and writes their present paths into the
   * config, so that HDF5's driver and h5fuse find them. The set opens at every moment in between.
   *
   * @return the config
   * @throws io.github.jvol.error.BusyException if a transaction is open on the set
   */
  public Path relink(Request request) {
    OpenSet open = OpenSet.open(settings(request), false);
    try (StripedStorage storage = open.storage()) {
      storage.lock();
      SubfileSet old = open.set();
      SubfileSet set = old.named(SubfileSet.idOf(old.stub()));
      boolean renames = !set.id().equals(old.id());
      for (int i = 0; renames && i < set.striping().count(); i++) {
        link(old.subfile(i), set.subfile(i));
      }
      if (renames && request.sync() && !set.subfileFolder().equals(set.configFolder())) {
        FileStorage.syncFolder(set.subfileFolder());
      }
      set.writeConfig(request.sync(), request.locking());
      if (renames) {
        old.remove();
      }
      return set.configFile();
    }
  }

  private static void link(Path existing, Path name) {
    try {
      // An interrupted run may have left the link already.
      if (!Files.exists(name) || !Files.isSameFile(existing, name)) {
        Files.createLink(name, existing);
      }
    } catch (IOException e) {
      throw SubfileSet.failure("link", name, e);
    }
  }
}
