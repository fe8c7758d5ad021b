package io.github.jvol.h5.view;

import io.github.jvol.model.Elements;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@linkplain SourceConversion conversions} between numbers of at most eight bytes. */
final class NumberConversions {
  private static final double TWO_TO_63 = 0x1p63;

  private NumberConversions() {}

  /** Returns the conversion, or null if there is none. */
  static @Nullable SourceConversion between(Datatype source, Datatype target) {
    if (source.size() > 8 || target.size() > 8) {
      return null;
    } else if (source instanceof EnumType a) {
      return target instanceof EnumType b ? byName(a, b) : between(a.base(), target);
    } else if (source instanceof BitfieldType a && target instanceof BitfieldType b) {
      IntegerType narrow = a.asInteger();
      IntegerType wide = b.asInteger();
      return (from, at, into, to) -> put(wide, into, to, get(narrow, from, at));
    } else if (source instanceof IntegerType a && target instanceof IntegerType b) {
      return (from, at, into, to) -> put(b, into, to, clip(get(a, from, at), a.signed(), b));
    } else if (source instanceof IntegerType a && target instanceof FloatType b && isUsual(b)) {
      return (from, at, into, to) -> put(b, into, to, toFloat(get(a, from, at), a.signed(), b));
    } else if (source instanceof FloatType a && isUsual(a)) {
      if (target instanceof IntegerType b) {
        return (from, at, into, to) -> put(b, into, to, truncate(get(a, from, at), b));
      } else if (target instanceof FloatType b && isUsual(b)) {
        return (from, at, into, to) -> put(b, into, to, get(a, from, at));
      }
    }
    return null;
  }

  private static boolean isUsual(FloatType type) {
    return type.order() != Endian.VAX
        && type.normalization() == FloatType.Normalization.IMPLIED
        && type.exponentBits() <= 11
        && type.mantissaBits() <= 52
        && type.bias() < 2048;
  }

  /** A value without a name in both types becomes all ones. */
  private static SourceConversion byName(EnumType source, EnumType target) {
    Map<String, Long> named = new HashMap<>();
    target.constants().forEach(constant -> named.put(constant.name(), constant.value()));
    Map<Long, Long> values = new HashMap<>();
    source.constants().forEach(c -> values.put(c.value(), named.getOrDefault(c.name(), -1L)));
    return (from, at, into, to) ->
        put(target.base(), into, to, values.getOrDefault(get(source.base(), from, at), -1L));
  }

  private static long clip(long value, boolean signed, IntegerType target) {
    long max = target.signed() ? mask(target.precision()) >>> 1 : mask(target.precision());
    if (signed && value < 0) {
      return target.signed() ? Math.max(value, ~max) : 0;
    }
    return Long.compareUnsigned(value, max) > 0 ? max : value;
  }

  private static long truncate(double value, IntegerType target) {
    return value < TWO_TO_63
        ? clip((long) value, true, target)
        : clip(
            Double.isNaN(value) ? 0 : (long) (value - TWO_TO_63) | Long.MIN_VALUE, false, target);
  }

  /** Goes straight to a narrow float, since rounding to a double first could round twice. */
  private static double toFloat(long value, boolean signed, FloatType target) {
    boolean large = !signed && value < 0;
    long kept = large ? (value >>> 1) | (value & 1) : value;
    double rounded = target.mantissaBits() == 23 ? (double) (float) kept : (double) kept;
    return large ? 2 * rounded : rounded;
  }

  private static long mask(int bits) {
    return -1L >>> (64 - bits);
  }

  private static long get(IntegerType type, Elements from, int at) {
    long high =
        word(from, at, type.size(), type.order()) << (64 - type.offset() - type.precision());
    return type.signed() ? high >> (64 - type.precision()) : high >>> (64 - type.precision());
  }

  private static double get(FloatType type, Elements from, int at) {
    long word = word(from, at, type.size(), type.order());
    long exponent = (word >>> type.exponentAt()) & mask(type.exponentBits());
    long mantissa = (word >>> type.mantissaAt()) & mask(type.mantissaBits());
    double size;
    if (exponent == mask(type.exponentBits())) {
      size = mantissa == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    } else {
      long digits = exponent == 0 ? mantissa : mantissa | (1L << type.mantissaBits());
      int scale = (int) (Math.max(1, exponent) - type.bias()) - type.mantissaBits();
      size = Math.scalb((double) digits, scale);
    }
    return ((word >>> type.signAt()) & 1) == 0 ? size : -size;
  }

  private static void put(IntegerType type, Elements into, int to, long value) {
    putWord(into, to, type.size(), type.order(), (value & mask(type.precision())) << type.offset());
  }

  private static void put(FloatType type, Elements into, int to, double value) {
    int bits = type.mantissaBits();
    long infinity = mask(type.exponentBits()) << bits;
    long both;
    if (Double.isFinite(value)) {
      long exponent = value == 0 ? 1 : Math.max(1, Math.getExponent(value) + type.bias());
      double digits = Math.rint(Math.scalb(Math.abs(value), (int) (type.bias() - exponent) + bits));
      // The implied bit of the digits, and any carry from rounding, add to the exponent.
      both =
          exponent >= mask(type.exponentBits())
              ? infinity
              : ((exponent - 1) << bits) + (long) digits;
    } else {
      both = Double.isNaN(value) ? infinity | (1L << (bits - 1)) : infinity;
    }
    long word =
        ((Double.doubleToRawLongBits(value) >>> 63) << type.signAt())
            | ((both >>> bits) << type.exponentAt())
            | ((both & mask(bits)) << type.mantissaAt());
    putWord(into, to, type.size(), type.order(), word);
  }

  private static long word(Elements from, int at, int size, Endian order) {
    long word = 0;
    for (int i = 0; i < size; i++) {
      word = (word << 8) | (from.bytes().get(at + (order == Endian.BIG ? i : size - 1 - i)) & 0xFF);
    }
    return word;
  }

  private static void putWord(Elements into, int to, int size, Endian order, long word) {
    for (int i = 0; i < size; i++) {
      into.bytes().put(to + (order == Endian.BIG ? size - 1 - i : i), (byte) (word >>> (8 * i)));
    }
  }
}
