package io.github.jvol.h5.write;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.message.AttributeMessage;
import io.github.jvol.h5.message.FillValueMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.object.StoredDataset;
import io.github.jvol.h5.object.StoredDetails;
import io.github.jvol.h5.objectheader.ObjectHeaderEditor;
import io.github.jvol.model.Detail;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Name;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.type.StringType.Encoding;
import java.time.Instant;
import java.util.List;

/** The details of one object within a transaction. */
final class DetailsEdit {
  private final Workspace work;
  private final ObjectEdit node;
  private final ObjectHeaderEditor header;
  private final Sizes sizes;

  DetailsEdit(Workspace work, ObjectEdit node) {
    this.work = work;
    this.node = node;
    header = node.header();
    sizes = work.space().sizes();
  }

  List<Detail> list() {
    work.values.flush();
    StoredDetails details =
        new StoredDetails(
            work.file(),
            header,
            node.kind() == ObjectKind.DATASET ? StoredDataset.read(work.file(), header) : null);
    node.attributes().forEach(item -> details.add(AttributeMessage.read(work.file().body(item))));
    if (node.kind() == ObjectKind.GROUP) {
      node.group().forEachMessage(details::add);
    }
    return details.list();
  }

  void put(Detail detail) {
    if (detail instanceof Detail.Comment comment) {
      Output text = new Output(sizes).bytes(comment.text().bytes()).u8(0);
      HeaderMessage.checkSize("a comment", text.size());
      header.put(HeaderMessage.of(MessageType.COMMENT, 0, text));
      work.grow(node, text.size());
    } else if (detail instanceof Detail.Times times) {
      put(times);
    } else if (detail instanceof Detail.Filling filling) {
      put(filling);
    } else if (detail instanceof Detail.LinkEncoding link) {
      node.group().declare(link.name(), link.encoding() == Encoding.UTF8);
    } else if (detail instanceof Detail.AttributeEncoding attribute) {
      declare(attribute.name(), attribute.encoding() == Encoding.UTF8);
    } else {
      throw new UnsupportedException(detail + " cannot be stored");
    }
  }

  private void put(Detail.Times times) {
    Output four = new Output(sizes);
    for (Instant time :
        List.of(times.accessed(), times.modified(), times.changed(), times.born())) {
      four.unsigned(time.getEpochSecond(), 4);
    }
    if (!header.setTimes(four)) {
      Output one = new Output(sizes).i32(1).unsigned(times.changed().getEpochSecond(), 4);
      header.put(HeaderMessage.of(MessageType.MODIFICATION_TIME, 0, one));
    }
  }

  private void put(Detail.Filling filling) {
    StoredDataset stored = StoredDataset.read(work.file(), header);
    Elements unused = filling.unused();
    Cursor used = stored.fill().value();
    byte[] value =
        unused != null
            ? work.values.encode(stored.type(), unused)
            : used == null ? null : used.toArray();
    // libhdf5 can allocate compact data only at once.
    boolean usual =
        filling.allocation() == Detail.Filling.Allocation.BY_LAYOUT
            || stored.kind() == Layout.COMPACT;
    int allocation =
        usual
            ? FillValueMessage.allocationTimeOf(stored.kind())
            : FillValueMessage.ALLOCATIONS.indexOf(filling.allocation());
    header.put(
        FillValueMessage.encode(
            sizes,
            allocation,
            FillValueMessage.TIMES.indexOf(filling.time()),
            filling.defined(),
            value));
  }

  private void declare(Name name, boolean utf8) {
    HeaderMessage item = node.attributes().find(name);
    if (item != null) {
      AttributeMessage old = AttributeMessage.read(item.body());
      HeaderMessage declared =
          new AttributeMessage(name, utf8, old.datatype(), old.dataspace(), old.data())
              .encode(sizes);
      node.attributes().replace(name, name, declared.with(item.flags(), item.creationOrder()));
    }
  }
}
