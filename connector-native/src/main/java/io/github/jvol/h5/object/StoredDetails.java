package io.github.jvol.h5.object;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.jvol.h5.element.ElementDecoder;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.message.AttributeMessage;
import io.github.jvol.h5.message.DataspaceMessage;
import io.github.jvol.h5.message.FillValueMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LinkMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.objectheader.ObjectHeader;
import io.github.jvol.model.Detail;
import io.github.jvol.model.Detail.Filling;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Name;
import io.github.jvol.model.Text;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.OpaqueType;
import io.github.jvol.type.StringType.Encoding;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what an object's header says beside its content. */
public final class StoredDetails {
  private final Hdf5File file;
  private final ObjectHeader header;
  private final List<Detail> found = new ArrayList<>();

  /**
   * Starts with the header's own details; the caller adds those of its links and attributes.
   *
   * @param dataset the header's messages, if it is a dataset's
   */
  public StoredDetails(Hdf5File file, ObjectHeader header, @Nullable StoredDataset dataset) {
    this.file = file;
    this.header = header;
    addTimes();
    for (HeaderMessage message : header.messages()) {
      if (message.type() == MessageType.COMMENT) {
        byte[] text = message.body().padded(message.size());
        if (text.length > 0) {
          found.add(new Detail.Comment(Name.of(text)));
        }
      } else if (message.type() == MessageType.DATATYPE) {
        checkNames(message);
      } else if (!MessageType.isKnown(message.type())) {
        other("a header message of the unknown type " + message.type());
      }
    }
    if (dataset != null) {
      addFilling(dataset);
    }
    if (header.address() == file.superblock().root() && file.extension().isPaged()) {
      other("paged aggregation");
    }
  }

  /** Returns all that was found. */
  public List<Detail> list() {
    return found;
  }

  private void other(String what) {
    Detail detail = new Detail.Other(what);
    if (!found.contains(detail)) {
      found.add(detail);
    }
  }

  /** libhdf5 reports the one time of an old header as that of the last change. */
  private void addTimes() {
    Cursor four = header.times();
    HeaderMessage one = header.find(MessageType.MODIFICATION_TIME);
    HeaderMessage text = header.find(MessageType.OLD_MODIFICATION_TIME);
    if (four != null) {
      found.add(new Detail.Times(time(four), time(four), time(four), time(four)));
    } else if (one != null) {
      addChanged(time(one.body().skip(4)));
    } else if (text != null) {
      try {
        addChanged(
            LocalDateTime.parse(
                    new String(text.body().bytes(14), ISO_8859_1),
                    DateTimeFormatter.ofPattern("uuuuMMddHHmmss"))
                .toInstant(ZoneOffset.UTC));
      } catch (DateTimeParseException e) {
        other("a time stamp that is no date");
      }
    }
  }

  private static Instant time(Cursor in) {
    return Instant.ofEpochSecond(in.u32());
  }

  private void addChanged(Instant time) {
    if (time.getEpochSecond() >>> 32 == 0) {
      found.add(new Detail.Times(Instant.EPOCH, Instant.EPOCH, time, Instant.EPOCH));
    } else {
      other("a time stamp before 1970 or after 2106");
    }
  }

  private void addFilling(StoredDataset stored) {
    FillValueMessage fill = stored.fill();
    Cursor value = fill.value();
    boolean never = value != null && stored.fillBytes() == null;
    if (fill.allocationTime() > 3
        || fill.fillTime() > FillValueMessage.IF_SET
        || (never && value != null && value.size() != stored.type().size())) {
      other("a fill value message that makes no sense");
      return;
    }
    Elements unused =
        never && value != null
            ? new ElementDecoder(file.space()).decode(stored.type(), value.at(0), 1)
            : null;
    boolean usual = fill.allocationTime() == FillValueMessage.allocationTimeOf(stored.kind());
    Filling.Allocation allocation =
        FillValueMessage.ALLOCATIONS.get(usual ? 0 : fill.allocationTime());
    Filling.Time time = FillValueMessage.TIMES.get(fill.fillTime());
    if (allocation != Filling.Allocation.BY_LAYOUT
        || time != Filling.Time.ON_ALLOCATION
        || !fill.defined()) {
      found.add(new Filling(allocation, time, fill.defined() || value != null, unused));
    }
  }

  /** Adds the details of one of a group's links. */
  public void add(LinkMessage link) {
    if (link.utf8() != LinkMessage.isBeyondAscii(link.name().bytes())) {
      found.add(new Detail.LinkEncoding(link.name(), link.utf8() ? Encoding.UTF8 : Encoding.ASCII));
    }
  }

  /** Adds the details of one of the object's attributes. */
  public void add(AttributeMessage attribute) {
    if (attribute.utf8() != LinkMessage.isBeyondAscii(attribute.name().bytes())) {
      found.add(
          new Detail.AttributeEncoding(
              attribute.name(), attribute.utf8() ? Encoding.UTF8 : Encoding.ASCII));
    }
    if (DataspaceMessage.read(file.body(attribute.dataspace())).canGrow()) {
      other("the maximum shape of an attribute");
    }
    checkNames(attribute.datatype());
  }

  /** A type's names are text, so one that was read as Latin-1 would be written as other bytes. */
  private void checkNames(HeaderMessage datatype) {
    Datatype type = file.type(datatype).type();
    if (type.parts().isEmpty() && !(type instanceof OpaqueType || type instanceof EnumType)) {
      return;
    }
    String stored = new String(file.body(datatype).toArray(), ISO_8859_1);
    if (type.contains(
        part ->
            names(part)
                .filter(name -> name.chars().anyMatch(c -> c > 127))
                .anyMatch(name -> !stored.contains(new String(Text.encode(name), ISO_8859_1))))) {
      other("the Latin-1 bytes of a name in a datatype");
    }
  }

  private static Stream<String> names(Datatype type) {
    if (type instanceof CompoundType compound) {
      return compound.members().stream().map(CompoundType.Member::name);
    } else if (type instanceof EnumType named) {
      return named.constants().stream().map(EnumType.Constant::name);
    }
    return type instanceof OpaqueType opaque ? Stream.of(opaque.tag()) : Stream.empty();
  }
}
