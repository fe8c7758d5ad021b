package io.github.jvol.tck;

import io.github.jvol.tck.rules.LargeValueRules;
import io.github.jvol.tck.rules.LongListRules;
import io.github.jvol.tck.rules.RepetitionRules;
import io.github.jvol.tck.rules.SeriesRules;
import io.github.jvol.tck.rules.SpecialNameRules;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Skips the longest lists and series and the largest values, which would take minutes over all
 * connectors.
 */
final class WithoutHeavyRules implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    Class<?> topic = context.getRequiredTestClass();
    return LongListRules.class.isAssignableFrom(topic)
            || RepetitionRules.class.isAssignableFrom(topic)
            || SeriesRules.class.isAssignableFrom(topic)
            || SpecialNameRules.class.isAssignableFrom(topic)
            || LargeValueRules.class.isAssignableFrom(topic)
        ? ConditionEvaluationResult.disabled("the build runs this section on fewer connectors")
        : ConditionEvaluationResult.enabled("a light section");
  }
}
