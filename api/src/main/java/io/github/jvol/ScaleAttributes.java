package io.github.jvol;

import io.github.jvol.convert.Strings;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Name;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Text;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of HDF5's Dimension Scale Specification. An attribute that has one of their names
 * and another form is somebody else's, and reads as absent.
 */
final class ScaleAttributes {
  static final Name CLASS = Name.of("CLASS");
  static final Name NAME = Name.of("NAME");

  /** On a dataset: for each dimension, a sequence of references to scales. */
  static final Name DIMENSION_LIST = Name.of("DIMENSION_LIST");

  /** On a scale: a reference and a dimension for each dataset that it is attached to. */
  static final Name REFERENCE_LIST = Name.of("REFERENCE_LIST");

  static final Name DIMENSION_LABELS = Name.of("DIMENSION_LABELS");

  static final Datatype SCALES = new SequenceType(ReferenceType.OBJECT);

  /** The library reads this into a C struct of the stored type, so the padding must be there. */
  static final Datatype USES =
      new CompoundType(
          16,
          List.of(
              new CompoundType.Member("dataset", 0, ReferenceType.OBJECT),
              new CompoundType.Member("dimension", 8, Datatypes.UINT32)));

  private static final String SCALE_CLASS = "DIMENSION_SCALE";

  /** One dimension of one dataset. */
  record Use(Token dataset, int axis) {}

  private ScaleAttributes() {}

  static Optional<AttributeData> read(Handle object, Name name) {
    return object.read(view -> view.attribute(object.token, name));
  }

  /** Sets an attribute, or with null removes one that exists. */
  static void store(Handle object, Name name, @Nullable AttributeData data) {
    if (data != null) {
      object.apply(transaction -> transaction.putAttribute(object.token, name, data));
    } else if (read(object, name).isPresent()) {
      object.apply(transaction -> transaction.removeAttribute(object.token, name));
    }
  }

  static AttributeData encode(Datatype type, Shape shape, List<?> values) {
    Elements elements = Elements.allocate(type, values.size());
    Memory.of(values).source(type, values.size()).get(0, elements, 0, 1, elements.count());
    return new AttributeData(shape, elements);
  }

  /** Looks at an object that the caller did not ask for, so that damage there must not stop it. */
  static <T> T tolerantly(Supplier<T> look, T otherwise) {
    try {
      return look.get();
    } catch (NotFoundException | CorruptException | UnsupportedException e) {
      return otherwise;
    }
  }

  /** Tells whether a reference leads to a dataset. Other programs leave some that lead nowhere. */
  static boolean isDataset(Scope scope, Token token) {
    return tolerantly(
        () -> scope.read("/", view -> view.object(token).kind() == ObjectKind.DATASET), false);
  }

  static Optional<String> text(Handle object, Name name) {
    return read(object, name)
        .map(AttributeData::values)
        .filter(values -> values.count() == 1 && values.type() instanceof StringType)
        .map(values -> Text.decode(Strings.get((StringType) values.type(), values, 0)));
  }

  /** Returns text as the library stores it here, with room for its NUL. */
  static AttributeData terminated(String text) {
    return encode(fixedText(Text.encode(text), 1), Shape.SCALAR, List.of(text));
  }

  static StringType fixedText(byte[] text, int spare) {
    boolean ascii = true;
    for (byte each : text) {
      ascii &= each >= 0;
    }
    return new StringType.Fixed(
        Math.max(1, text.length + spare),
        StringType.Padding.NULL_TERMINATED,
        ascii ? StringType.Encoding.ASCII : StringType.Encoding.UTF8);
  }

  static boolean isScale(Handle dataset) {
    return text(dataset, CLASS).filter(SCALE_CLASS::equals).isPresent();
  }

  static void makeScale(Handle dataset, String name) {
    AttributeData text = terminated(name);
    store(dataset, CLASS, terminated(SCALE_CLASS));
    store(dataset, NAME, name.isEmpty() ? null : text);
  }

  static boolean holdsScales(Datatype type) {
    return type instanceof SequenceType sequence && isWholeObject(sequence.base());
  }

  static boolean holdsUses(Datatype type) {
    return type instanceof CompoundType
        && type.parts().size() == 2
        && isWholeObject(type.parts().get(0))
        && type.parts().get(1) instanceof IntegerType;
  }

  private static boolean isWholeObject(Datatype type) {
    return type == ReferenceType.OBJECT || type == ReferenceType.REVISED;
  }

  static List<List<Token>> scales(Handle dataset) {
    return read(dataset, DIMENSION_LIST).map(ScaleAttributes::scales).orElse(List.of());
  }

  static List<List<Token>> scales(AttributeData data) {
    List<List<Token>> axes = new ArrayList<>();
    if (holdsScales(data.values().type())) {
      for (Reference[] references : Mapping.decodeAll(data.values(), Reference[].class)) {
        List<Token> scales = new ArrayList<>();
        for (Reference reference : references) {
          if (reference != null && reference.file() == null) {
            scales.add(reference.target());
          }
        }
        axes.add(scales);
      }
    }
    return axes;
  }

  static List<Use> uses(Handle scale) {
    return read(scale, REFERENCE_LIST).map(ScaleAttributes::uses).orElse(List.of());
  }

  static List<Use> uses(AttributeData data) {
    List<Use> uses = new ArrayList<>();
    Elements values = data.values();
    if (holdsUses(values.type())) {
      List<CompoundType.Member> members = ((CompoundType) values.type()).members();
      Mapping axes = Mapping.of(members.get(1).type(), Number.class);
      for (int i = 0, at = 0; i < values.count(); i++, at += values.type().size()) {
        Reference reference = values.reference(at + members.get(0).offset());
        if (reference != null
            && reference.file() == null
            && axes.get(values, at + members.get(1).offset()) instanceof Long axis
            && axis >= 0
            && axis < Shape.MAX_RANK) {
          uses.add(new Use(reference.target(), axis.intValue()));
        }
      }
    }
    return uses;
  }

  /** Encodes a dataset's scales. Without any there is no attribute, as with the library. */
  static @Nullable AttributeData ofScales(Datatype type, List<List<Token>> axes) {
    return axes.stream().allMatch(List::isEmpty)
        ? null
        : encode(
            type,
            Shape.of(axes.size()),
            axes.stream().map(scales -> scales.stream().map(Reference::to).toList()).toList());
  }

  /** Encodes a scale's uses. Without any there is no attribute, as with the library. */
  static @Nullable AttributeData ofUses(Datatype type, Collection<Use> uses) {
    List<CompoundType.Member> members = ((CompoundType) type).members();
    String dataset = members.get(0).name();
    String axis = members.get(1).name();
    return uses.isEmpty()
        ? null
        : encode(
            type,
            Shape.of(uses.size()),
            uses.stream()
                .map(use -> Map.of(dataset, Reference.to(use.dataset()), axis, use.axis()))
                .toList());
  }
}
