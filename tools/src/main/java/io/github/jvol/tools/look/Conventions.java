package io.github.jvol.tools.look;

import io.github.jvol.Attribute;
import io.github.jvol.Dataset;
import io.github.jvol.Values;
import io.github.jvol.convert.FloatCodec;
import io.github.jvol.convert.NumberCodec;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.Elements;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.StringType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a dataset's attributes say of its numbers, by netCDF's and CF's conventions. */
final class Conventions {
  /** What netCDF fills a variable with that declares nothing else. Bytes have no such value. */
  private static final Set<Double> DEFAULT_FILLS =
      Set.of(0x1.Ep122, -32767.0, 65535.0, -2147483647.0, 4294967295.0, -0x1p63, 0x1p64);

  private final NumberCodec codec;
  private final List<Number> markers = new ArrayList<>();
  private final double[] roughMarkers;
  private double scale = 1;
  private double offset;
  private double least = Double.NEGATIVE_INFINITY;
  private double most = Double.POSITIVE_INFINITY;

  /** The attributes count only where the quantity is the whole element. */
  Conventions(Dataset dataset, Quantity quantity, boolean raw) {
    Datatype meant =
        raw || !quantity.member().isEmpty() ? quantity.type() : meantType(dataset, quantity.type());
    codec = NumberCodec.of(meant);
    String field = quantity.member().isEmpty() ? "" : ":" + quantity.member();
    if (!raw
        && text(dataset, "numpy_dtype" + field)
            .filter(name -> name.matches("(datetime|timedelta)64.*"))
            .isPresent()) {
      asStored(Long.MIN_VALUE, meant).ifPresent(markers::add); // NumPy's NaT.
    }
    if (!raw && quantity.member().isEmpty()) {
      List<Number> declared = new ArrayList<>(numbers(dataset, "_FillValue"));
      if (declared.isEmpty()
          && ((dataset.shape().rank() > 0 && dataset.dimensions().name(0).isPresent())
              || dataset.attributes().contains("_Netcdf4Dimid"))) {
        dataset.fill().map(Conventions::numbers).orElse(List.of()).stream()
            .filter(fill -> DEFAULT_FILLS.contains(fill.doubleValue()))
            .forEach(declared::add);
      }
      declared.addAll(numbers(dataset, "missing_value"));
      for (Datatype type : new LinkedHashSet<>(List.of(quantity.type(), meant))) {
        declared.forEach(marker -> asStored(marker, type).ifPresent(markers::add));
      }
      scale = numbers(dataset, "scale_factor").stream().findFirst().orElse(1).doubleValue();
      offset = numbers(dataset, "add_offset").stream().findFirst().orElse(0).doubleValue();
      List<Number> range = numbers(dataset, "valid_range");
      (range.size() == 2 ? range.subList(0, 1) : numbers(dataset, "valid_min"))
          .forEach(bound -> limit(bound, true, quantity.type()));
      (range.size() == 2 ? range.subList(1, 2) : numbers(dataset, "valid_max"))
          .forEach(bound -> limit(bound, false, quantity.type()));
    }
    roughMarkers = markers.stream().mapToDouble(Number::doubleValue).toArray();
  }

  /** NetCDF's classic model has no unsigned integers, and an attribute stands in for them. */
  private static Datatype meantType(Dataset dataset, Datatype stored) {
    return stored instanceof IntegerType type
            && text(dataset, "_Unsigned").filter("true"::equalsIgnoreCase).isPresent()
        ? new IntegerType(type.size(), type.order(), false, type.offset(), type.precision())
        : stored;
  }

  /** A bound is one of the stored numbers, unless it is a float and they are packed integers. */
  private void limit(Number bound, boolean lower, Datatype type) {
    boolean unpacked =
        isPacked()
            && type instanceof IntegerType
            && (bound instanceof Float || bound instanceof Double);
    double value =
        unpacked
            ? Math.rint((bound.doubleValue() - offset) / scale)
            : asStored(bound, type).orElse(bound).doubleValue();
    if (lower != (unpacked && scale < 0)) {
      least = value;
    } else {
      most = value;
    }
  }

  /** A marker may have another type than the values, and means what it would be in theirs. */
  private Optional<Number> asStored(Number marker, Datatype type) {
    ByteBuffer one = Elements.allocate(type, 1).bytes();
    try {
      NumberCodec.of(type).put(one, 0, marker);
      return Optional.of(codec.get(one, 0));
    } catch (InvalidException e) {
      return Optional.empty(); // Then no element has it.
    }
  }

  private static List<Number> numbers(Dataset dataset, String attribute) {
    return dataset.attributes().find(attribute).map(Conventions::numbers).orElse(List.of());
  }

  private static List<Number> numbers(Values values) {
    return values.type() instanceof IntegerType || values.type() instanceof FloatType
        ? values.read(Number.class)
        : List.of();
  }

  /** Returns the stored number at a byte position. */
  Number stored(ByteBuffer bytes, int at) {
    return codec.get(bytes, at);
  }

  /** Returns the stored number as a double, or NaN if it is missing. */
  double packed(ByteBuffer bytes, int at) {
    double value =
        codec instanceof FloatCodec floats
            ? floats.getDouble(bytes, at)
            : codec.get(bytes, at).doubleValue();
    for (double marker : roughMarkers) {
      if (value == marker && (Math.abs(value) < 0x1p53 || markers.contains(stored(bytes, at)))) {
        return Double.NaN;
      }
    }
    return value < least || value > most ? Double.NaN : value;
  }

  boolean isPacked() {
    return scale != 1 || offset != 0;
  }

  double unpack(double stored) {
    return isPacked() ? stored * scale + offset : stored;
  }

  /** Returns a name for an axis or a colour bar, with the units if there are any. */
  static String label(Dataset dataset, String name, boolean withUnits) {
    Optional<String> units =
        withUnits ? text(dataset, "units").or(() -> text(dataset, "unit")) : Optional.empty();
    return label(text(dataset, "long_name").orElse(name), units);
  }

  /** Returns a member's name, with the units that {@code import} stores for a column. */
  static String memberLabel(Dataset dataset, String member) {
    return label(member, text(dataset, "units:" + member));
  }

  private static String label(String name, Optional<String> units) {
    return name + units.map(each -> " [" + each + "]").orElse("");
  }

  private static Optional<String> text(Dataset dataset, String name) {
    return dataset
        .attributes()
        .find(name)
        .filter(each -> each.type() instanceof StringType && each.shape().count() == 1)
        .map(Attribute::readString)
        .filter(text -> !text.isBlank());
  }
}
