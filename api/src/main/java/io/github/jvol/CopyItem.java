package io.github.jvol;

import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Detail;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.Tracking;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object of a copy's source, with what {@link CopySurvey} has learnt of it. */
final class CopyItem {
  private static final int FEW_ATTRIBUTES = 32;

  record NamedValue(Name name, AttributeData data) {}

  final Node node;
  Tracking tracking = Tracking.NONE;
  List<Detail> details = List.of();

  /** The links that can be copied. */
  List<NamedLink> links = List.of();

  @Nullable DatasetCopy data;

  /** The attributes that can be copied, where some might not. */
  @Nullable List<Name> attributeNames;

  /** The attributes of a dataset that has only a few small ones, which refer to nothing. */
  @Nullable List<NamedValue> lightAttributes;

  private boolean weighed;

  /** Whether the making of the copy has begun. */
  boolean started;

  /** Whether the copy has its attributes and details. */
  boolean described;

  CopyItem(Node node) {
    this.node = node;
  }

  List<Name> attributeNames() {
    return attributeNames != null
        ? attributeNames
        : node.attributes().storedNames(tracking.attributes() ? Order.CREATION : Order.NAME);
  }

  /** Fills and returns {@link #lightAttributes}. It looks at them only once. */
  @Nullable List<NamedValue> readLightAttributes() {
    if (!weighed) {
      weighed = true;
      lightAttributes = readIfLight();
    }
    return lightAttributes;
  }

  private @Nullable List<NamedValue> readIfLight() {
    List<Name> names = attributeNames();
    if (names.size() > FEW_ATTRIBUTES) {
      return null;
    }
    List<NamedValue> attributes = new ArrayList<>(names.size());
    for (Name name : names) {
      AttributeData value = node.attributes().get(name).data();
      if (value.namedType() != null
          || Copier.hasReferences(value.values().type())
          || value.shape().count() > DatasetCopy.TINY_BYTES) {
        return null;
      }
      // The values may be a window on much more.
      attributes.add(new NamedValue(name, new AttributeData(value.shape(), value.values().copy())));
    }
    return attributes;
  }
}
