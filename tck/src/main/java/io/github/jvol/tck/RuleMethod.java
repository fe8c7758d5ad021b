package io.github.jvol.tck;

import io.github.jvol.tck.harness.KitSession;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.Topic;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A rule's test, found where JUnit finds it: in a class nested in {@link CompatibilityKit}. */
record RuleMethod(Rule rule, Class<?> topic, Method method) {
  /** The nested classes need an enclosing instance, though only JUnit's extension uses it. */
  private static final CompatibilityKit ENCLOSING =
      new CompatibilityKit() {
        @Override
        protected Subject subject(Path folder) {
          throw new IllegalStateException("the runner brings its own session");
        }
      };

  static List<RuleMethod> all() {
    List<RuleMethod> tests = new ArrayList<>();
    for (Class<?> topic : CompatibilityKit.class.getDeclaredClasses()) {
      for (Method method : topic.getSuperclass().getDeclaredMethods()) {
        Rule rule = method.getAnnotation(Rule.class);
        if (rule != null) {
          tests.add(new RuleMethod(rule, topic, method));
        }
      }
    }
    return tests;
  }

  void runIn(KitSession session) {
    Topic instance;
    try {
      Constructor<?> constructor = topic.getDeclaredConstructor(CompatibilityKit.class);
      instance = (Topic) constructor.newInstance(ENCLOSING);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot create " + topic, e);
    }
    method.setAccessible(true);
    session.run(
        rule,
        instance,
        () -> {
          try {
            method.invoke(instance);
          } catch (InvocationTargetException e) {
            throw Objects.requireNonNull(e.getCause());
          }
        });
  }
}
