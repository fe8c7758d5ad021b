package io.github.jvol.daos.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Change;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.Key;
import io.github.jvol.model.SpaceUse;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ChangesTest extends PoolFixture {
  private static Address at(long object, String dkey) {
    return new Address(object, Key.of(dkey), Key.of("a"));
  }

  @Test
  void theSimulationListsJustTheChangesAndTheDefaultEverything() {
    Container handle = writer(1);
    List<Address> first = List.of(at(1, "same"), at(1, "changed"), at(2, "gone"));
    handle.apply(1, first.stream().map(address -> update(address, 0, "abcd")).toList());
    handle.commit(1);
    handle.snapshot(1);
    handle.apply(
        2,
        List.of(
            update(at(1, "changed"), 1, "x"),
            update(at(3, "new"), 0, "yz"),
            new Change.Punch(2, null, null)));
    handle.commit(2);

    Set<Address> changed = new HashSet<>();
    handle.listChanges(1, 2, address -> assertTrue(changed.add(address)));
    assertEquals(Set.of(at(1, "changed"), at(2, "gone"), at(3, "new")), changed);
    assertEquals(Optional.of(new SpaceUse(15, 5, 0)), handle.space(2));

    InvocationHandler older =
        (self, method, args) ->
            method.isDefault()
                ? InvocationHandler.invokeDefault(self, method, args)
                : method.invoke(handle, args);
    Set<Address> all = new HashSet<>();
    ((Container)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Container.class}, older))
        .listChanges(1, 2, address -> assertTrue(all.add(address)));
    changed.add(at(1, "same"));
    assertEquals(changed, all);
  }
}
