package io.github.jvol.tck.harness;

import io.github.jvol.spi.Capability;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;

/** Marks the test of one rule of the specification. */
@Test
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Rule {
  /** The rule's number, such as {@code 9.4}. */
  String value();

  /** The capabilities without which the rule does not apply, beside writing. */
  Capability[] needs() default {};

  /** Whether the rule applies only to a connector that writes. */
  boolean writes() default true;

  /**
   * Whether a rule that writes also changes a file after its first commit, which a create-only
   * connector cannot.
   */
  boolean edits() default true;
}
