package io.github.jvol;

import io.github.jvol.model.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The path by which a walk first met each object. The table holds only numbers, since the garbage
 * collector would spend longer on a large hash map than the walk on its objects.
 */
final class FirstPaths {
  private final List<String> paths = new ArrayList<>();

  /** Pairs of a token and its place in the list, counted from 1; a free pair has 0 there. */
  private long[] table = new long[16];

  private int slotOf(long token) {
    int slot = (2 * (int) ((token * 0x9E3779B97F4A7C15L) >>> 32)) & (table.length - 1);
    while (table[slot + 1] != 0 && table[slot] != token) {
      slot = (slot + 2) & (table.length - 1);
    }
    return slot;
  }

  @Nullable String get(Token object) {
    long place = table[slotOf(object.value()) + 1];
    return place == 0 ? null : paths.get((int) place - 1);
  }

  /** Adds an object that is not there yet. */
  void add(Token object, String path) {
    paths.add(path);
    set(object.value(), paths.size());
    if (paths.size() > table.length / 3) {
      long[] old = table;
      table = new long[2 * old.length];
      for (int slot = 0; slot < old.length; slot += 2) {
        if (old[slot + 1] != 0) {
          set(old[slot], old[slot + 1]);
        }
      }
    }
  }

  private void set(long token, long place) {
    int slot = slotOf(token);
    table[slot] = token;
    table[slot + 1] = place;
  }
}
