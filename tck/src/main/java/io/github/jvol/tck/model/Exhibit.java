package io.github.jvol.tck.model;

import static io.github.jvol.spi.Capability.FILTERS;
import static io.github.jvol.spi.Capability.PERSISTENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.Location;
import io.github.jvol.Plugins;
import io.github.jvol.model.Name;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.Background;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Peer;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Storable;
import io.github.jvol.tck.harness.Topic;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Content that a connector must keep, as sections 18 to 22 of the specification mean that word. */
public enum Exhibit {
  LINKS(Multitudes::links),
  ATTRIBUTES(Multitudes::attributes),
  CHUNKS(Multitudes::chunks),
  WRITES(Multitudes::writes),
  HEAP_VALUES(Multitudes::heapValues),
  DEPTH(Multitudes::depth),
  COORDINATES(WideNumbers::coordinates),
  SHAPES(WideNumbers::shapes),
  TYPE_FIELDS(WideNumbers::typeFields),
  FILTER_FLAGS(WideNumbers::filterFlags),
  FOREIGN_FILTERS(WideNumbers::foreignFilters),
  REFERENCE_FIELDS(WideNumbers::references),
  LARGE_ATTRIBUTES(LargeValues::attributes),
  LARGE_DATASETS(LargeValues::datasets),
  LARGE_ENCODED_CHUNKS(LargeValues::encodedChunks),
  LARGE_ELEMENTS(LargeValues::elements),
  LARGE_STRINGS(LargeValues::strings),
  LARGE_SEQUENCES(LargeValues::sequences),
  LARGE_TYPES(LargeValues::types),
  LONG_NAMES(LargeValues::names),
  FLOATS(BitPatterns::floats),
  INTEGERS(BitPatterns::integers),
  BYTES(BitPatterns::bytes),
  TEXTS(BitPatterns::texts),
  NULLS(BitPatterns::nulls),
  COLUMNS(Columns::all),
  ENTRY_NAMES(SpecialNames::entries),
  INNER_NAMES(SpecialNames::inner);

  @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
  private final Consumer<Specimen> content;

  Exhibit(Consumer<Specimen> content) {
    this.content = content;
  }

  /** Returns the name of the group that holds it, which tells another process what to expect. */
  private String label() {
    return name().toLowerCase(Locale.ROOT).replace("_", "");
  }

  private Specimen specimen(Location file) {
    Set<Capability> capabilities = new HashSet<>(file.capabilities());
    if (Plugins.installed().filters().find(Holding.DEFLATE.id()).isEmpty()) {
      capabilities.remove(FILTERS);
    }
    Specimen specimen = new Specimen(capabilities, new Storable(file.limits()));
    content.accept(specimen);
    return specimen;
  }

  /** Makes a file of this content, and expects it back by every way that there is to read it. */
  public void isKept(Topic topic) {
    Location file = topic.freshUnsynced();
    Specimen specimen = specimen(file);
    try (Store store = Direct.create(file, false)) {
      StoreView committed =
          Direct.commit(
              store,
              draft -> {
                specimen.write(draft, draft.root(), Name.of(label()));
                check("in the transaction", specimen, draft, true);
              });
      store.publish();
      check("after the commit", specimen, topic.isCreateOnly() ? store.latest() : committed, false);
    }
    Background<Boolean> elsewhere =
        Background.run("a second process", () -> isKeptElsewhere(topic, file));
    try (Store store = Direct.open(file, false)) {
      check("after reopening", specimen, store.latest(), true);
    }
    topic.await(elsewhere);
    if (!topic.isCreateOnly()) {
      outlastsAChange(file, specimen);
    }
  }

  private void isKeptElsewhere(Topic topic, Location file) {
    if (topic.can(PERSISTENCE)) {
      Peer peer = topic.peer();
      assertEquals(name(), peer.inspect(Inspector.class, file), "what a second process finds");
      peer.tell(Peer.Command.RELEASE, file);
    }
  }

  private void outlastsAChange(Location file, Specimen specimen) {
    Specimen revised;
    try (Store store = Direct.open(file, true);
        StoreTransaction draft = store.begin()) {
      revised = specimen.revise(draft, Direct.child(draft, label()));
      check("in a transaction that changes it", revised, draft, false);
      draft.commit();
    }
    try (Store store = Direct.open(file, false)) {
      check("after a change", revised, store.latest(), false);
      check("in the epoch before a change", specimen, store.view(1), false);
    }
  }

  private void check(String when, Specimen specimen, StoreView view, boolean whole) {
    RuleChecks.during(
        when, () -> specimen.check(view, Direct.child(view, label()), label(), whole));
  }

  /** Checks a file that {@link #isKept} made in another process, and gives its exhibit's name. */
  public static final class Inspector implements Function<Location, String> {
    public Inspector() {}

    @Override
    public String apply(Location file) {
      try (Store store = Direct.open(file, false)) {
        StoreView view = store.latest();
        String label = view.links(view.root()).get(0).name().toString();
        Exhibit exhibit =
            Arrays.stream(values())
                .filter(one -> one.label().equals(label))
                .findFirst()
                .orElseThrow();
        exhibit.check("after reopening", exhibit.specimen(file), view, true);
        return exhibit.name();
      }
    }
  }
}
