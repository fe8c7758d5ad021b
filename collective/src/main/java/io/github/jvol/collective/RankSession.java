package io.github.jvol.collective;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.Node;
import io.github.jvol.internal.Internals;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.spi.Communicator;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.SharedWrites;
import io.github.jvol.spi.StoreTransaction;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the parts of one transaction share on one rank. */
final class RankSession {
  static final Internals<Location, Node, Dataset, DatasetSpec, Memory> API =
      Internals.get(Location.class);

  final SharedFile file;
  final Communicator ranks;
  final StorageOutlet outlet;

  /** The transaction's root group, on rank 0 only. */
  private final @Nullable Group root;

  private final boolean existing;
  private @Nullable SharedWrites facet;
  private Optional<byte[]> handle = Optional.empty();
  private List<Integer> concentrators = List.of();

  RankSession(SharedFile file, Communicator ranks, @Nullable Group root, boolean existing) {
    this.file = file;
    this.ranks = ranks;
    this.root = root;
    this.existing = existing;
    outlet =
        new StorageOutlet(
            () -> join(handle.orElseThrow()).orElseThrow(), WriteBacklog.of(ranks), file::count);
  }

  private Optional<PartWriter> join(byte[] shared) {
    return API.join(file.location(), existing, shared);
  }

  /** Tells all ranks whether owners can write to storage, and how. Collective. */
  void begin() {
    ByteReader in = new ByteReader(file.ask("update", this::offer));
    handle = in.optional();
    concentrators = Arrays.stream(in.numbers()).mapToObj(Math::toIntExact).toList();
  }

  /** A stacking connector may pass on one half of the facet without the other, so try both. */
  private byte[] offer() {
    facet = API.change(root(), StoreTransaction::share).orElse(null);
    byte[] shared = facet == null ? null : facet.handle();
    try (PartWriter trial = shared == null ? null : join(shared).orElse(null)) {
      List<Integer> lanes = trial == null ? List.of() : trial.concentrators(file.nodes());
      return new ByteWriter()
          .optional(trial == null ? Optional.empty() : Optional.ofNullable(shared))
          .numbers(lanes.stream().mapToLong(rank -> rank).toArray())
          .toBytes();
    }
  }

  Group root() {
    return Objects.requireNonNull(root);
  }

  TwoPhaseSettings settings() {
    return file.settings();
  }

  boolean ownersWrite() {
    return handle.isPresent();
  }

  /** Returns the rank that writes each lane, if it is not the owner. */
  List<Integer> concentrators() {
    return concentrators;
  }

  /** Calls the facet for a dataset, on rank 0. */
  <T> T lend(SharedDataset dataset, Function<SharedWrites, T> call) {
    return API.change(dataset.onRoot(), transaction -> call.apply(Objects.requireNonNull(facet)));
  }
}
