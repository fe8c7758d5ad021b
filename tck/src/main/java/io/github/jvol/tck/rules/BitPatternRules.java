package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;

import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Exhibit;

/** Section 21: values that must not pass through a number or a text of the back end. */
public abstract class BitPatternRules extends Topic {
  @Rule(value = "21.1", edits = false)
  void everyFloatIsKept() {
    Exhibit.FLOATS.isKept(this);
  }

  @Rule(value = "21.2", edits = false)
  void everyIntegerIsKept() {
    Exhibit.INTEGERS.isKept(this);
  }

  @Rule(value = "21.3", edits = false)
  void everyByteIsKept() {
    Exhibit.BYTES.isKept(this);
  }

  @Rule(value = "21.4", needs = VARIABLE_LENGTH, edits = false)
  void stringsAreKeptAsBytes() {
    Exhibit.TEXTS.isKept(this);
  }

  @Rule(value = "21.5", needs = VARIABLE_LENGTH, edits = false)
  void nullAndEmptyStringsStayApart() {
    Exhibit.NULLS.isKept(this);
  }

  @Rule(value = "21.6", edits = false)
  void regularNumbersKeepTheirExceptions() {
    Exhibit.COLUMNS.isKept(this);
  }
}
