package io.github.jvol.tck;

import io.github.jvol.spi.Secrets;
import io.github.jvol.tck.harness.Clause;
import io.github.jvol.tck.harness.KitSession;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Specification;
import io.github.jvol.tck.harness.Topic;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.DisplayNameGenerator;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/** Hands each rule's test to the session. Tests that an adopter adds run as usual. */
final class RuleExtension implements InvocationInterceptor {
  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    Rule rule = call.getExecutable().getAnnotation(Rule.class);
    if (rule == null) {
      invocation.proceed();
      return;
    }
    KitSession session =
        context
            .getRequiredTestInstances()
            .findInstance(CompatibilityKit.class)
            .orElseThrow()
            .session();
    try {
      session.run(rule, (Topic) context.getRequiredTestInstance(), invocation::proceed);
    } catch (TestAbortedException e) {
      throw e;
    } catch (AssertionError | RuntimeException e) {
      // Build tools name the nested class, which does not say which connector it was.
      String text = Specification.select(List.of(rule.value())).get(0).text();
      Secrets secrets = session.location().secrets();
      RuntimeException carrier = new IllegalStateException("", e);
      throw new AssertionError(
          session.location()
              + " breaks rule "
              + rule.value()
              + ": "
              + text
              + "\n"
              + secrets.mask(RuleChecks.describe(e)),
          secrets.mask(carrier).getCause());
    }
  }

  /** Puts the rule's number before its test's name. */
  static final class Names extends DisplayNameGenerator.Simple {
    @Override
    public String generateDisplayNameForMethod(
        List<Class<?>> enclosing, Class<?> type, Method method) {
      Rule rule = method.getAnnotation(Rule.class);
      return (rule == null ? "" : rule.value() + " ") + method.getName();
    }
  }

  /** Runs a topic's rules in the specification's order. */
  static final class ByNumber implements MethodOrderer {
    @Override
    public void orderMethods(MethodOrdererContext context) {
      List<String> numbers = Specification.clauses().stream().map(Clause::number).toList();
      context
          .getMethodDescriptors()
          .sort(
              Comparator.comparingInt(
                  method ->
                      method
                          .findAnnotation(Rule.class)
                          .map(rule -> numbers.indexOf(rule.value()))
                          .orElse(-1)));
    }
  }
}
