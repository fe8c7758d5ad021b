package io.github.jvol.tck.generated;

import com.google.common.primitives.Longs;
import io.github.jvol.Plugins;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Wraps a connector, and every handle that it gives out, in all faults of the SPI. */
final class FaultyConnector {
  static final List<Class<?>> HANDLES =
      List.of(
          Connector.class, Store.class, StoreView.class, StoreTransaction.class, Versions.class);

  /** How many calls a handle takes before it drops the rest. */
  private static final int[] BATCHES = {0, 1000};

  private record Callback(
      String place,
      List<Anatomy.Passage> arguments,
      Anatomy.Passage result,
      List<String> drops,
      String stale) {}

  private static final Anatomy ANATOMY = new Anatomy();
  private static final Map<Method, Callback> CALLBACKS = new HashMap<>();

  static {
    for (Class<?> handle : HANDLES) {
      Stream.of(handle.getDeclaredMethods())
          .filter(method -> Modifier.isPublic(method.getModifiers()))
          .forEach(method -> CALLBACKS.put(method, callback(method)));
    }
  }

  private FaultyConnector() {}

  /** Returns the name of every fault, as {@code PLACE/DEFECT}. */
  static List<String> faults() {
    return ANATOMY.faults.stream().sorted().toList();
  }

  private static Callback callback(Method method) {
    String place = method.getDeclaringClass().getSimpleName() + "." + method.getName() + ":";
    List<Anatomy.Passage> arguments = new ArrayList<>();
    for (Type type : method.getGenericParameterTypes()) {
      arguments.add(ANATOMY.of(place + "argument" + arguments.size(), type));
    }
    boolean answers = method.getReturnType() != void.class;
    List<String> drops =
        answers
            ? List.of()
            : IntStream.of(BATCHES)
                .mapToObj(batch -> place + "call/dropped-after-" + batch)
                .toList();
    String stale =
        answers && method.getDeclaringClass() != Connector.class ? place + "call/stale" : null;
    ANATOMY.faults.addAll(drops);
    Optional.ofNullable(stale).ifPresent(ANATOMY.faults::add);
    return new Callback(
        place,
        arguments,
        ANATOMY.of(place + "result", method.getGenericReturnType()),
        drops,
        stale);
  }

  static Connector with(String connector, Anatomy.Trigger trigger) {
    return (Connector) wrap(Connector.class, Plugins.installed().connector(connector), trigger);
  }

  private static Object wrap(Class<?> type, Object inner, Anatomy.Trigger trigger) {
    Map<Method, AtomicInteger> calls = new ConcurrentHashMap<>();
    Map<List<Object>, Object> answers = new ConcurrentHashMap<>();
    InvocationHandler handler =
        (proxy, method, given) -> {
          Callback callback = CALLBACKS.get(method);
          Object[] arguments = given == null ? new Object[0] : given.clone();
          Object result;
          if (callback == null || !trigger.watches(callback.place)) {
            result = invoke(method, inner, arguments);
          } else {
            int call = calls.computeIfAbsent(method, key -> new AtomicInteger()).incrementAndGet();
            for (int i = 0; i < callback.drops.size(); i++) {
              if (call > BATCHES[i]
                  && trigger.pull(callback.drops.get(i), true, made -> false).equals(false)) {
                return null;
              }
            }
            Arrays.setAll(arguments, i -> callback.arguments.get(i).apply(arguments[i], trigger));
            result = invoke(method, inner, arguments);
            if (callback.stale != null) {
              List<Object> question =
                  List.of(
                      method,
                      Stream.of(arguments)
                          .map(
                              one ->
                                  one instanceof long[] position
                                      ? Longs.asList(position.clone())
                                      : one)
                          .toList());
              result =
                  trigger.pull(
                      callback.stale,
                      result,
                      fresh -> answers.computeIfAbsent(question, key -> fresh));
            }
            result = callback.result.apply(result, trigger);
          }
          Class<?> returned = method.getReturnType();
          if (result instanceof Optional<?> facet
              && facet.orElse(null) instanceof Versions versions) {
            return Optional.of(wrap(Versions.class, versions, trigger));
          }
          return HANDLES.contains(returned) ? wrap(returned, result, trigger) : result;
        };
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  private static Object invoke(Method method, Object inner, Object[] arguments) throws Throwable {
    try {
      return method.invoke(inner, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
