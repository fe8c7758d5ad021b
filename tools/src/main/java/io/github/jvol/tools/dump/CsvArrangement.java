package io.github.jvol.tools.dump;

import io.github.jvol.space.Region;
import io.github.jvol.tools.cli.Escapes;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row for each compound, under a header of its members; otherwise one for each last dimension.
 */
final class CsvArrangement implements Arrangement {
  private final Datatype type;
  private final JsonNotation notation;
  private final long row;

  CsvArrangement(Region region, Datatype type, JsonNotation notation) {
    this.type = type;
    this.notation = notation;
    row = type instanceof CompoundType ? 1 : Arrangement.rowLength(region);
  }

  @Override
  public void begin(StringBuilder to) {
    if (type instanceof CompoundType compound) {
      header("", compound, to);
      to.setCharAt(to.length() - 1, '\n');
    }
  }

  private static void header(String prefix, CompoundType compound, StringBuilder to) {
    for (CompoundType.Member member : compound.members()) {
      if (member.type() instanceof CompoundType inner) {
        header(prefix + member.name() + ".", inner, to);
      } else {
        Escapes.cell(prefix + member.name(), to);
        to.append(',');
      }
    }
  }

  @Override
  public void element(long index, @Nullable Object value, StringBuilder to) {
    cells(value, to);
    if ((index + 1) % row == 0) {
      to.setCharAt(to.length() - 1, '\n');
    }
  }

  /** Appends the value's cells, each followed by a comma. */
  private void cells(@Nullable Object value, StringBuilder to) {
    if (value instanceof Map<?, ?> members) {
      members.values().forEach(member -> cells(member, to));
      return;
    }
    Object simple = notation.simplified(value);
    if (simple instanceof Number) {
      to.append(simple);
    } else if (simple == null || simple instanceof String) {
      Escapes.cell(Objects.toString(simple, ""), to);
    } else {
      StringBuilder nested = new StringBuilder();
      notation.append(simple, nested);
      Escapes.cell(nested.toString(), to);
    }
    to.append(',');
  }
}
