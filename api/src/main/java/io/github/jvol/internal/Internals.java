package io.github.jvol.internal;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.space.Region;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.type.Datatype;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the collective module needs beyond the public API. The API implements it, so its types are
 * parameters here.
 *
 * @param <L> the API's {@code Location}
 * @param <N> its {@code Node}
 * @param <D> its {@code Dataset}
 * @param <S> its {@code DatasetSpec}
 * @param <M> its {@code Memory}
 */
public abstract class Internals<L, N, D, S, M> {
  private static volatile @Nullable Internals<?, ?, ?, ?, ?> instance;

  /** Takes the implementation, which {@code Location} hands over as it is initialized. */
  public static void install(Internals<?, ?, ?, ?, ?> implementation) {
    instance = implementation;
  }

  /** Returns the implementation, given the class {@code Location}. */
  @SuppressWarnings("unchecked") // There is one implementation, with the types named above.
  public static <L, N, D, S, M> Internals<L, N, D, S, M> get(Class<L> location) {
    try {
      MethodHandles.lookup().ensureInitialized(location);
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException(location + " is not public", e);
    }
    return (Internals<L, N, D, S, M>) Objects.requireNonNull(instance);
  }

  /** Describes a dataset whose values can be changed, or says why they cannot. */
  public abstract DatasetInfo writableInfo(D dataset);

  /** Calls the transaction that an object belongs to. */
  public abstract <T> T change(N node, Function<StoreTransaction, T> action);

  /** Reads elements in the dataset's own type. */
  public abstract void read(D dataset, Region region, ElementSink sink);

  /** Returns so many elements of memory, once it is sure that each fits the type. */
  public abstract ElementSource source(M values, Datatype type, long count);

  /** Returns where so many elements go in memory. */
  public abstract ElementSink sink(M values, Datatype type, long count);

  /** Returns a text that differs for specifications that make different datasets in a file. */
  public abstract String describe(S spec, L file);

  /** Calls {@link Connector#join} for a file that exists, or that is being created. */
  public abstract Optional<PartWriter> join(L location, boolean existing, byte[] handle);
}
