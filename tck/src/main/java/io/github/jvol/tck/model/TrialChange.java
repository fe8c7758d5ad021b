package io.github.jvol.tck.model;

import io.github.jvol.Group;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One change, to the model and to a file.
 *
 * @param text how a script shows it
 * @param model makes it in the model; or tells that it cannot be made there, as happens when
 *     shrinking has taken out what it builds on
 * @param file makes it in a transaction
 */
record TrialChange(String text, Predicate<Item> model, Consumer<Group> file)
    implements HistoryTrial.Step {
  @Override
  public String toString() {
    return text;
  }
}
