package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Name;
import io.github.jvol.model.Text;
import java.util.ArrayList;
import java.util.List;

/** The filter pipeline message, versions 1 and 2 (specification IV.A.2.l). */
public final class FilterPipelineMessage {
  private static final int FIRST_THIRD_PARTY_ID = 256;

  private FilterPipelineMessage() {}

  /** Reads the filters, in the order of writing. */
  public static List<FilterSpec> read(Cursor in) {
    boolean padded = in.version(1, 2) == 1;
    int count = in.u8();
    if (count > 32) {
      throw in.corrupt("has " + count + " filters");
    }
    in.skip(padded ? 6 : 0);
    List<FilterSpec> filters = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int id = in.u16();
      int nameBytes = padded || id >= FIRST_THIRD_PARTY_ID ? in.u16() : 0;
      boolean optional = (in.u16() & 1) != 0;
      int values = in.u16();
      String name = Text.decode(in.padded(nameBytes));
      List<Integer> parameters = new ArrayList<>();
      for (int v = 0; v < values; v++) {
        parameters.add(in.i32());
      }
      in.skip(padded && values % 2 == 1 ? 4 : 0);
      filters.add(in.valid(() -> new FilterSpec(id, name, optional, parameters)));
    }
    return List.copyOf(filters);
  }

  /** Returns the message in version 2. */
  public static HeaderMessage encode(Sizes sizes, List<FilterSpec> filters) {
    Output out = new Output(sizes).u8(2).u8(filters.size());
    for (FilterSpec filter : filters) {
      boolean thirdParty = filter.id() >= FIRST_THIRD_PARTY_ID;
      byte[] name = Name.of(thirdParty ? filter.name() : "").bytes();
      int nameBytes = name.length == 0 ? 0 : name.length + 1;
      out.u16(filter.id());
      if (thirdParty) {
        out.u16(nameBytes);
      }
      out.u16(filter.optional() ? 1 : 0).u16(filter.parameters().size());
      out.bytes(name).zeros(nameBytes - name.length);
      filter.parameters().forEach(out::i32);
    }
    HeaderMessage.checkSize("the filter pipeline", out.size());
    return HeaderMessage.of(MessageType.FILTER_PIPELINE, HeaderMessage.CONSTANT, out);
  }
}
