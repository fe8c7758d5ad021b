package io.github.jvol.convert;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The strings in use that were read as ISO 8859-1 from a type that is too short for their UTF-8,
 * such as "µm" in two bytes. They can only be written back as they were stored.
 *
 * <p>They are known by identity, since equal text from elsewhere must not be stored so: a program
 * such as pandas, whose strings are UTF-8 whatever the type declares, could no longer read the
 * data.
 */
final class LatinTexts {
  private static final Set<Key> KNOWN = ConcurrentHashMap.newKeySet();
  private static final ReferenceQueue<String> GONE = new ReferenceQueue<>();

  private static final class Key extends WeakReference<String> {
    private final int hash;

    Key(String text, @Nullable ReferenceQueue<String> queue) {
      super(text, queue);
      hash = System.identityHashCode(text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      String text = get();
      return this == other || (text != null && other instanceof Key key && key.refersTo(text));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private LatinTexts() {}

  static void add(String text) {
    for (var gone = GONE.poll(); gone != null; gone = GONE.poll()) {
      KNOWN.remove((Key) gone);
    }
    KNOWN.add(new Key(text, GONE));
  }

  static boolean contains(String text) {
    return KNOWN.contains(new Key(text, null));
  }
}
