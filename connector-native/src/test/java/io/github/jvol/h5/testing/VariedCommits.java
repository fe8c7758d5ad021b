package io.github.jvol.h5.testing;

import static io.github.jvol.type.Datatypes.INT32;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Snapshot;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.NativeConnector;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.model.Epoch;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Steps through the API that between them touch every structure that the writer changes. */
public final class VariedCommits implements FailureSweep.Subject {
  private static final List<Consumer<JvolFile>> ALL =
      List.of(
          update(
              root -> {
                root.createDataset("plain", count(0, 300));
                root.createDataset("log", DatasetSpec.of(INT32, 0).unlimited(0).chunks(2))
                    .append(count(0, 125));
                root.createDataset(
                        "packed", DatasetSpec.of(INT32, 0).unlimited(0).chunks(50).deflate(1))
                    .append(count(0, 70));
                root.createDataset("words", DatasetSpec.of(String.class, 0).unlimited(0).chunks(4));
                root.createGroup("many");
              }),
          update(root -> root.dataset("log").append(count(125, 1))),
          update(root -> root.dataset("log").append(count(126, 9))), // Splits the root node.
          update(root -> root.dataset("plain").write(Selection.slice("7:207"), count(-500, 200))),
          update(
              root -> {
                root.dataset("packed").append(count(70, 45));
                root.dataset("words").append(new String[] {"one", "", "three"});
              }),
          update(root -> links(root, 0, 12)), // Makes the group dense.
          file -> file.prune(2),
          update(root -> links(root, 12, 60)), // Splits its index, and grows its heap.
          update(
              root -> {
                for (int i = 0; i < 10; i++) {
                  root.dataset("plain").attributes().put("a" + i, count(i, 20));
                }
              }),
          update(
              root -> {
                root.move("packed", "many/packed");
                root.delete("many/link3");
                root.dataset("plain").attributes().rename("a1", "renamed");
                root.dataset("words").write(Selection.slice("1:2"), new String[] {"two"});
              }),
          update(
              root -> {
                root.dataset("log").resize(31);
                root.delete("many/packed");
              }),
          file -> file.prune(1),
          file -> file.tag("good"),
          file ->
              file.update(
                  "a mistake",
                  root -> {
                    root.dataset("log").append(count(31, 5));
                    root.delete("words");
                    root.createDataset("bulk", count(0, 1700));
                  }),
          file -> file.restore("good"),
          file -> file.untag("good"),
          file -> file.prune(1), // Shortens the file, unless free space held the bulk.
          update(root -> root.createDataset("reuses/space", count(9, 400))),
          update(root -> root.dataset("log").resize(40)));

  public static final int STEPS = ALL.size();

  private final JvolFile file;

  /** Takes a file that is open, and closes it in the end. */
  public VariedCommits(JvolFile file) {
    this.file = file;
  }

  /** Returns the location of a file that the native format keeps in some storage. */
  public static Location locationOf(Supplier<Storage> storage) {
    return Location.of(connectorOf(storage), "simulated-" + UUID.randomUUID());
  }

  /** Returns the native connector over some storage, whatever name it is given. */
  public static Connector connectorOf(Supplier<Storage> storage) {
    return new Connector() {
      @Override
      public Descriptor descriptor() {
        return new NativeConnector().descriptor();
      }

      @Override
      public Store open(Request request, boolean writable) {
        return NativeConnector.open(request, storage.get(), writable);
      }

      @Override
      public Store create(Request request, boolean replace) {
        return NativeConnector.create(request, storage.get());
      }

      @Override
      public void delete(Request request) {
        throw new UnsupportedException("simulated files stay");
      }
    };
  }

  /** Returns the sweep of these steps over a file on a machine, in storage of some kind. */
  public static FailureSweep sweep(
      SimulatedMachine machine, Function<SimulatedMachine, Storage> storage) {
    return new FailureSweep(
        machine,
        STEPS,
        (on, writable) -> {
          Location location = locationOf(() -> storage.apply(on));
          return new VariedCommits(writable ? Jvol.edit(location) : Jvol.open(location));
        });
  }

  private static Consumer<JvolFile> update(Consumer<Group> changes) {
    return file -> file.update(changes);
  }

  private static int[] count(int first, int length) {
    return IntStream.range(first, first + length).toArray();
  }

  private static void links(Group root, int from, int to) {
    for (int i = from; i < to; i++) {
      root.createSoftLink("many/link" + i, "/plain");
    }
  }

  @Override
  public void step(int number) {
    ALL.get(number).accept(file);
  }

  /** Returns the numbers of the epochs, and the content of the oldest and of the newest. */
  @Override
  public Object state() {
    file.refresh();
    List<Long> numbers = file.epochs().stream().map(Epoch::number).toList();
    try (Snapshot oldest = file.at(numbers.get(0))) {
      return List.of(
          numbers,
          oldest.digest(),
          Digest.of(file.root()),
          file.tags(),
          file.note(file.epoch().number()));
    }
  }

  @Override
  public void close() {
    file.close();
  }
}
