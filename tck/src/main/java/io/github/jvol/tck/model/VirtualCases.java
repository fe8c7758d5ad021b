package io.github.jvol.tck.model;

import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.INT8;
import static io.github.jvol.type.Datatypes.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Name;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.model.VirtualMapping.Side;
import io.github.jvol.space.Hyperslab;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.OpaqueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The descriptions, mappings and texts that section 28 tries. */
public final class VirtualCases {
  /** Text that a careless store trims, folds or normalises. */
  public static final String ODD = " Mixed e\u0301 ";

  private VirtualCases() {}

  /** Returns odd text of so many bytes. */
  public static Name text(int bytes) {
    byte[] text = Specimens.letters(bytes);
    byte[] odd = ODD.getBytes(UTF_8);
    System.arraycopy(odd, 0, text, 0, odd.length);
    return Name.of(text);
  }

  /** Returns single elements that are easily changed, as far as a connector has their types. */
  public static List<Elements> fills(Topic topic) {
    List<Elements> fills = new ArrayList<>();
    for (long bits : new long[] {0x7f800001L, 1, 0x80000000L}) {
      fills.add(Specimens.bits(FLOAT32, Endian.LITTLE, bits));
    }
    fills.add(Specimens.noise(ArrayType.of(INT8, 65_000), 1));
    if (topic.can(VARIABLE_LENGTH)) {
      fills.add(Elements.allocate(STRING, 1));
      for (byte[] text :
          List.of(new byte[0], new byte[] {(byte) 0xe9}, Specimens.letters(65_000))) {
        Elements fill = Elements.allocate(STRING, 1);
        fill.setString(0, text);
        fills.add(fill);
      }
    }
    fills.removeIf(fill -> !topic.storable().dataset(fill.type()));
    return fills;
  }

  /** Returns virtual datasets with every field of a type, a shape and a fill value. */
  public static List<DatasetInfo> descriptions(Topic topic) {
    List<DatasetInfo> all = new ArrayList<>();
    Specimen able = new Specimen(topic.plan().location().capabilities(), topic.storable());
    List<Datatype> types = new ArrayList<>(WideNumbers.types(able));
    types.addAll(LargeValues.largeTypes());
    types.addAll(
        List.of(CompoundType.of(ODD, INT8), EnumType.of(INT8, ODD), new OpaqueType(1, ODD)));
    types.add(new OpaqueType(300, "wide"));
    types.add(Datatypes.string(66_000));
    FloatType.Normalization leading = FLOAT32.normalization();
    FloatType biased =
        new FloatType(8, Endian.LITTLE, 0, 64, 63, 30, 33, 0, 30, 3_000_000_000L, leading);
    types.addAll(List.of(biased, new ComplexType(biased)));
    types.forEach(type -> all.add(virtual(type, Shape.of(1), null)));
    fills(topic).forEach(fill -> all.add(virtual(fill.type(), Shape.SCALAR, fill)));
    long wide = (1L << 60) - 1;
    for (Shape shape :
        List.of(
            Shape.of(new long[] {wide, 2}, new long[] {wide + 2, Shape.UNLIMITED}),
            Shape.of(LongStream.range(0, 32).map(d -> d == 31 ? 2 : 1).toArray())
                .resized(new long[32]))) {
      all.add(virtual(INT8, shape, null));
    }
    all.removeIf(
        info -> !topic.storable().dataset(info.type()) || !topic.storable().shape(info.shape()));
    return all;
  }

  /** Describes a virtual dataset. */
  public static DatasetInfo virtual(Datatype type, Shape shape, @Nullable Elements fill) {
    return new DatasetInfo(type, shape, Layout.VIRTUAL, null, List.of(), fill, null);
  }

  /** Returns a shape that all {@link #mappings} fit. */
  public static Shape room() {
    return Shape.of(new long[] {1L << 58, 0}, new long[] {1L << 58, Shape.UNLIMITED});
  }

  /** Returns mappings of every unlimited form, none of whose sources exist. */
  public static List<VirtualMapping> mappings() {
    long wide = (1L << 54) + 0x10301;
    List<VirtualMapping> all = new ArrayList<>();
    for (boolean singleBlock : new boolean[] {false, true}) {
      Side far = new Side(slab(wide, wide + 2, 3, wide - 2, 1, 1), 1, singleBlock);
      Side many = new Side(slab(3, 2, wide, 1, 1, 1), 1, singleBlock);
      all.add(new VirtualMapping(text(200), text(40_000), far, far));
      all.add(new VirtualMapping(Name.of("."), Name.of(new byte[] {(byte) 0xe9}), many, many));
    }
    Side none = Side.of(Selection.none());
    all.add(new VirtualMapping(text(40_000), Name.of("d"), none, none));
    Side blocks = Side.repeating(slab(0, 9, 1, 2, 7, 5), 1);
    Side first = Side.repeating(slab(4, 3, 1, 2, 1, 1), 0);
    Side each = Side.repeating(slab(0, 1, 1, 1, 1, 1), 1);
    all.add(new VirtualMapping(Name.of("."), Name.of("/100%%"), first, each));
    all.add(new VirtualMapping(Name.of("."), Name.of("/%b"), Side.of(Selection.all()), blocks));
    Side box = Side.of(Selection.box(new long[] {1, 2, 3}, new long[] {1, 5, 2}));
    all.add(new VirtualMapping(Name.of("."), Name.of("/%b-%b"), box, blocks));
    return all;
  }

  private static Hyperslab slab(
      long start, long stride, long count, long block, long lastStride, long lastBlock) {
    return Selection.hyperslab(
        new long[] {start, 0},
        new long[] {stride, lastStride},
        new long[] {count, 1},
        new long[] {block, lastBlock});
  }
}
