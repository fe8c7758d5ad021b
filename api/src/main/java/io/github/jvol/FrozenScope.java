package io.github.jvol;

import io.github.jvol.error.ClosedException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A committed epoch, which refuses changes. */
abstract class FrozenScope extends Scope {
  /** Kept by {@link NetcdfCensus#of}. */
  volatile @Nullable NetcdfCensus census;

  FrozenScope(JvolFile file) {
    super(file);
  }

  /** Runs an action on the epoch's view, unless the epoch has ended. */
  abstract <T> T withView(Function<StoreView, T> action);

  @Override
  final <T> T read(String path, Function<StoreView, T> action) {
    try {
      file.checkOpen();
      return withView(action);
    } catch (RuntimeException e) {
      throw locate(file.isClosed() ? new ClosedException("the file is closed", e) : e, path);
    }
  }

  @Override
  <T> T change(String path, Function<StoreTransaction, T> action) {
    throw refusal(path);
  }

  @Override
  <T> T writing(String path, Supplier<T> action) {
    throw refusal(path);
  }

  private RuntimeException refusal(String path) {
    return read(
        path,
        unused ->
            locate(
                new DeniedException(
                    "a committed epoch cannot change; take the object from the root of file.update or file.begin"),
                path));
  }

  @Override
  boolean isFrozen() {
    return true;
  }
}
