package io.github.jvol.connectors.foreign;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Limits;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/**
 * A connector for a format that is a tree of groups and datasets without history. It supplies
 * tokens for paths, the one epoch, and the refusal of every change.
 *
 * <p>A read-only connector overrides {@link #read}. A {@linkplain Descriptor#createOnly
 * create-only} one also overrides {@link #draft} and {@link #remove}, and declares {@link
 * Limits#withoutUserDefinedLinks}. Neither declares a capability for links, named types or
 * references, nor creation order. A {@link NoSuchFileException} from these three methods means that
 * there is no such file, and a {@link FileAlreadyExistsException} that its name is taken.
 */
public abstract class ForeignConnector implements Connector {
  /** For subclasses. */
  protected ForeignConnector() {}

  /**
   * Opens a file.
   *
   * @throws CorruptException if it does not have this format
   */
  protected abstract ForeignFile read(Request request) throws IOException;

  /** Starts a file that nobody can find yet. Unless replacing, it fails if the name is taken. */
  protected ForeignDraft draft(Request request, boolean replace) throws IOException {
    throw Capability.WRITE.refusal();
  }

  /** Removes a file. */
  protected void remove(Request request) throws IOException {
    throw Capability.WRITE.refusal();
  }

  @Override
  public final Store open(Request request, boolean writable) {
    if (writable) {
      throw refusal();
    }
    return ForeignStore.open(this, request);
  }

  @Override
  public final Store create(Request request, boolean replace) {
    return ForeignStore.create(
        this, request, Attempts.onName("create the file", () -> draft(request, replace)));
  }

  @Override
  public final void delete(Request request) {
    Attempts.onName("delete the file", Attempts.of(() -> remove(request)));
  }

  final UnsupportedException refusal() {
    return descriptor().isCreateOnly()
        ? Descriptor.createOnlyRefusal()
        : Capability.WRITE.refusal();
  }
}
