package io.github.jvol.daos;

import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.ObjectModel;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.Extent;
import io.github.jvol.daos.store.Written;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Gives a draft the records of an old epoch, by writing again those that have changed since. */
record Restoration(Container container, long old, DaosDraft draft) {
  private static final int BYTES_AT_ONCE = 4 << 20;

  /** The global object stays as it is, so that no object's number is used again. */
  void run() {
    container.listChanges(
        old,
        newest(),
        address -> {
          if (address.object() != Records.GLOBAL) {
            restore(address);
          }
        });
    if (old == 0) {
      // The empty container stands for an empty root group.
      byte[] unnamed = {};
      byte[] header = ObjectModel.empty(draft.epoch()).get(Records.ROOT, Field.HEADER, unnamed);
      draft.put(Records.ROOT, Field.HEADER, unnamed, Objects.requireNonNull(header));
    }
  }

  private long newest() {
    return draft.epoch().number();
  }

  private void restore(Address address) {
    List<Written> then = container.listRecords(old, address);
    List<Written> now = container.listRecords(newest(), address);
    if (outline(then).equals(outline(now))) {
      now.stream().filter(run -> run.epoch() > old).forEach(run -> copy(address, run, true));
    } else {
      // Records can be removed only with their whole akey.
      draft.io.removeRecords(address);
      outline(then).forEach(run -> copy(address, run, false));
    }
  }

  /** Returns which records there are, whenever they were written. */
  private static List<Written> outline(List<Written> runs) {
    List<Written> joined = new ArrayList<>();
    for (Written run : runs) {
      Extent extent = run.extent();
      Written last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      if (last != null
          && last.extent().end() == extent.first()
          && last.recordSize() == run.recordSize()) {
        joined.remove(joined.size() - 1);
        extent = new Extent(last.extent().first(), last.extent().count() + extent.count());
      }
      joined.add(new Written(extent, run.recordSize(), 0));
    }
    return joined;
  }

  private void copy(Address address, Written run, boolean unlessSame) {
    long step = Math.max(1, BYTES_AT_ONCE / run.recordSize());
    for (long first = run.extent().first(); first < run.extent().end(); first += step) {
      Extent part = new Extent(first, Math.min(step, run.extent().end() - first));
      ByteBuffer bytes = fetch(old, address, part, run.recordSize());
      if (!unlessSame || !bytes.equals(fetch(newest(), address, part, run.recordSize()))) {
        draft.io.update(address, part, bytes);
      }
    }
  }

  private ByteBuffer fetch(long epoch, Address address, Extent part, int recordSize) {
    ByteBuffer bytes = ByteBuffer.allocate((int) part.count() * recordSize);
    container.fetch(epoch, address, List.of(part), bytes);
    return bytes;
  }
}
