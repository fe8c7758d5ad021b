package io.github.jvol.tck.harness;

import static io.github.jvol.spi.Capability.WRITE;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** The connector's own callbacks, for rules that the API would otherwise keep on its behalf. */
public final class Direct {
  private Direct() {}

  /** Opens a file. The caller closes it once. */
  public static Store open(Location file, boolean writable) {
    Request.Inner top = file.resolveOutermost();
    return top.connector().open(top.request(), writable);
  }

  /** Makes a file that is not yet published. */
  public static Store create(Location file, boolean replace) {
    Request.Inner top = file.resolveOutermost();
    return top.connector().create(top.request(), replace);
  }

  /** Tells whether no connector of a stack has an option of its own under a common one's key. */
  public static boolean isCommon(Location file, Option<?> option) {
    for (Request.Inner level = file.resolveOutermost(); ; level = level.request().inner()) {
      Descriptor descriptor = level.connector().descriptor();
      if (descriptor.options().stream().anyMatch(own -> own.key().equals(option.key()))) {
        return false;
      } else if (!descriptor.isStacking()) {
        return true;
      }
    }
  }

  /** Commits changes. */
  public static StoreView commit(Store store, Consumer<StoreTransaction> changes) {
    try (StoreTransaction transaction = store.begin()) {
      changes.accept(transaction);
      return transaction.commit();
    }
  }

  /** Returns the object that a hard link of the root leads to. */
  public static Token child(StoreView view, String name) {
    Link link = view.link(view.root(), Name.of(name)).orElse(null);
    return assertInstanceOf(Link.Hard.class, link, "the link " + name).target();
  }

  /** Returns the numbers of the epochs that a file lists. */
  public static List<Long> numbers(Store store) {
    return store.epochs().stream().map(Epoch::number).toList();
  }

  /**
   * Reads exactly this view through the API, which takes it for an unrelated file: so the API does
   * not spare its epoch, and does not know whether that has been pruned.
   */
  public static void read(StoreView view, Consumer<Group> reader) {
    try (JvolFile file = Jvol.open(Location.of(new OneView(view), UUID.randomUUID().toString()))) {
      reader.accept(file.root());
    }
  }

  private record OneView(StoreView latest) implements Connector, Store {
    @Override
    public Descriptor descriptor() {
      return Descriptor.of(SPI_VERSION, "view", "", "");
    }

    @Override
    public Store open(Request request, boolean writable) {
      return this;
    }

    @Override
    public Store create(Request request, boolean replace) {
      throw WRITE.refusal();
    }

    @Override
    public void delete(Request request) {
      throw WRITE.refusal();
    }

    @Override
    public FileId id() {
      return FileId.of("");
    }

    @Override
    public StoreView view(long epoch) {
      throw new NotFoundException("there is only the one view");
    }

    @Override
    public List<Epoch> epochs() {
      return List.of(latest.epoch());
    }

    @Override
    public StoreTransaction begin() {
      throw WRITE.refusal();
    }

    @Override
    public void prune(long oldestKept) {
      throw WRITE.refusal();
    }

    @Override
    public long retention() {
      return 0;
    }

    @Override
    public void retain(long epochs) {
      throw WRITE.refusal();
    }

    @Override
    public void publish() {
      throw WRITE.refusal();
    }

    @Override
    public void close() {}
  }
}
