package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.COMPACTION;
import static io.github.jvol.spi.Capability.NAMED_TYPES;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.spi.Capability.USER_BLOCKS;
import static io.github.jvol.spi.Capability.VIRTUAL_DATASETS;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.CopyOptions;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.model.VirtualMapping.Side;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.VirtualCases;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Rules 28.1 to 28.7: virtual datasets. */
public abstract class VirtualRules extends Topic {
  private static final String OWN = VirtualMapping.SAME_FILE;

  @Rule(value = "28.1", edits = false)
  void laterCapabilitiesAreRefusedByName() {
    if (!can(VIRTUAL_DATASETS)) {
      roundTrip(
          root ->
              CapabilityRules.refuses(
                  VIRTUAL_DATASETS,
                  () -> root.createDataset("g/v", DatasetSpec.of(INT32, 2).virtual())),
          root -> assertEquals(List.of(), root.names()));
    }
    if (!can(USER_BLOCKS)) {
      Location file = fresh();
      CapabilityRules.refuses(
          USER_BLOCKS, () -> Jvol.create(file, new byte[1], root -> {}).close());
      RuleChecks.refused(NotFoundException.class, "opening it", () -> Jvol.open(file));
    }
    Location file = fileWith(root -> root.createDataset("d", new int[] {1}));
    if (!can(COMPACTION)) {
      CapabilityRules.refuses(COMPACTION, () -> Jvol.compact(file));
    }
    JvolFile plain = open(file);
    RuleChecks.holds(plain.root(), "d", 1);
    assertEquals(0, plain.userBlock().length, "the bytes of a user block that was not asked for");
  }

  @Rule(value = "28.2", needs = VIRTUAL_DATASETS, edits = false)
  void descriptionAndMappingsAreKept() {
    List<DatasetInfo> infos = VirtualCases.descriptions(this);
    Name odd = VirtualCases.text(40_000);
    Name name = storable().linkName(odd) ? odd : Name.of("v");
    DatasetInfo room = VirtualCases.virtual(INT8, VirtualCases.room(), null);
    assumeTrue(storable().shape(room.shape()), "the connector's limits leave out such shapes");
    StoreView view =
        madeDirectly(
            transaction -> {
              Token root = transaction.root();
              for (int i = 0; i < infos.size(); i++) {
                transaction.createVirtual(root, Name.of("d" + i), infos.get(i), List.of());
              }
              Token group = transaction.createGroup(root, Name.of("g"));
              transaction.createVirtual(group, name, room, VirtualCases.mappings());
              transaction.removeLink(group, name);
              Token made = transaction.createVirtual(group, name, room, VirtualCases.mappings());
              assertEquals(
                  VirtualCases.mappings(), transaction.mappings(made), "in the transaction");
            });
    for (int i = 0; i < infos.size(); i++) {
      Token dataset = Direct.child(view, "d" + i);
      assertTrue(infos.get(i).equals(view.dataset(dataset)), "the description of dataset " + i);
      assertEquals(List.of(), view.mappings(dataset));
    }
    Link link = view.link(Direct.child(view, "g"), name).orElse(null);
    Token mapped = assertInstanceOf(Link.Hard.class, link, "the link").target();
    assertTrue(VirtualCases.mappings().equals(view.mappings(mapped)), "the mappings");
    if (can(NAMED_TYPES)) {
      roundTrip(
          root ->
              root.createDataset(
                  "v", DatasetSpec.of(root.createNamedType("t", INT16), 1).virtual()),
          root -> assertEquals(root.get("t"), root.dataset("v").namedType().orElse(null)));
    }
  }

  private static Selection box(long start, long count) {
    return Selection.box(new long[] {start}, new long[] {count});
  }

  private String sourceWith(int... values) {
    String name = freshStem() + ".h5";
    Jvol.create(named(name), root -> root.createDataset("g/d", values)).close();
    return name;
  }

  @Rule(value = "28.3", needs = VIRTUAL_DATASETS, edits = false)
  void elementsComeFromTheSources() {
    String other = sourceWith(1, 2, 3, 4);
    List<VirtualMapping> many =
        IntStream.range(0, 1100)
            .mapToObj(i -> VirtualMapping.of(OWN, "ramp", box(1099 - i, 1), box(i, 1)))
            .toList();
    List<VirtualMapping> twice =
        List.of(many.get(0), VirtualMapping.of(OWN, "ramp", box(5, 1), box(0, 1)), many.get(0));
    roundTrip(
        root -> {
          root.createDataset(
              "v",
              DatasetSpec.of(INT32, 9)
                  .fill(-1)
                  .virtual(
                      VirtualMapping.of(other, "/g/d", Selection.all(), Selection.slice("0:8:2")),
                      VirtualMapping.of(
                          OWN, "/ramp", box(50, 1).union(box(60, 2)), box(1, 2).union(box(5, 1)))));
          root.createDataset("twice", DatasetSpec.of(INT32, 1).virtual(twice));
          root.createDataset("many", DatasetSpec.of(INT32, 1100).virtual(many));
          root.createDataset("ramp", RuleChecks.ramp(0, 1100));
        },
        root -> {
          RuleChecks.holds(root, "v", 1, 50, 60, -1, 3, 61, 4, -1, -1);
          RuleChecks.holds(root, "many", IntStream.range(0, 1100).map(i -> 1099 - i).toArray());
          RuleChecks.holds(root, "twice", 1099);
          assertEquals(twice, root.dataset("twice").mappings());
          assertEquals(many, root.dataset("many").mappings());
        });
  }

  @Rule(
      value = "28.4",
      needs = {VIRTUAL_DATASETS, RESIZE})
  void unlimitedMappingsFollowTheirSources() {
    String stem = freshStem();
    Consumer<Integer> add =
        number ->
            Jvol.create(
                    named(stem + "-" + number + ".h5"),
                    root -> root.createDataset("d", RuleChecks.ramp(10 * number, 2)))
                .close();
    add.accept(0);
    add.accept(2);
    DatasetSpec rows = DatasetSpec.of(INT32, 0).unlimited(0);
    Location file =
        roundTrip(
            root -> {
              root.createDataset("log", rows).append(new int[] {7});
              root.createDataset("grown", rows.virtual(VirtualMapping.growing(OWN, "log")));
              root.createDataset(
                  "all", rows.virtual(VirtualMapping.numbered(stem + "-%b.h5", "d", 2)));
            },
            root -> {
              RuleChecks.holds(root, "grown", 7);
              RuleChecks.holds(root, "all", 0, 1);
            });
    add.accept(1);
    change(
        file,
        root -> root.dataset("log").append(new int[] {8, 9}),
        root -> {
          RuleChecks.holds(root, "grown", 7, 8, 9);
          RuleChecks.holds(root, "all", 0, 1, 10, 11, 20, 21);
        });
  }

  @Rule(value = "28.5", needs = VIRTUAL_DATASETS)
  void oldEpochReadsOtherFilesAsTheyAreNow() {
    String other = sourceWith(1);
    JvolFile file =
        edit(
            fileWith(
                root -> {
                  root.createDataset("d", new int[] {2});
                  root.createDataset(
                      "v",
                      DatasetSpec.of(INT32, 2)
                          .virtual(
                              VirtualMapping.of(other, "g/d", Selection.all(), box(0, 1)),
                              VirtualMapping.of(OWN, "d", Selection.all(), box(1, 1))));
                }));
    file.update(root -> root.dataset("d").write(new int[] {20}));
    edit(named(other)).update(root -> root.dataset("g/d").write(new int[] {10}));
    RuleChecks.holds(file.at(1).root(), "v", 10, 2);
    RuleChecks.holds(file.root(), "v", 10, 20);
  }

  @Rule(value = "28.6", needs = VIRTUAL_DATASETS)
  void missingSourcesAreNamed() {
    String gone = freshStem() + "-Gone.h5";
    DatasetSpec pair = DatasetSpec.of(INT32, 2).fill(-1);
    DatasetSpec rows = DatasetSpec.of(INT32, 0).unlimited(0);
    Side odd = Side.repeating(Selection.hyperslab(one(1), one(2), one(1), one(1)), 0);
    Side even = Side.repeating(Selection.hyperslab(one(0), one(2), one(1), one(1)), 0);
    Side all = Side.of(Selection.all());
    List<VirtualMapping> many =
        IntStream.range(0, 1100)
            .mapToObj(i -> VirtualMapping.of(OWN, "lost" + i, Selection.all(), box(i, 1)))
            .toList();
    Location file =
        roundTrip(
            root -> {
              root.createDataset("a0", new int[] {1});
              root.createDataset("many", DatasetSpec.of(INT32, 1100).virtual(many));
              root.createDataset("a1", new int[] {3});
              root.createDataset(
                  "v",
                  pair.virtual(
                      VirtualMapping.of(gone, "d", Selection.all(), box(0, 1)),
                      VirtualMapping.of(OWN, "a0", Selection.all(), box(1, 1))));
              root.createDataset(
                  "over", pair.virtual(VirtualMapping.of(OWN, "v", Selection.all(), box(0, 2))));
              root.createDataset(
                  "beside", pair.virtual(VirtualMapping.of(OWN, "v", box(1, 1), box(0, 1))));
              root.createDataset("ends", rows.virtual(VirtualMapping.numbered(OWN, "a%b", 1)));
              root.createDataset(
                  "woven",
                  rows.virtual(
                      new VirtualMapping(Name.of(OWN), Name.of("a%b"), all, even),
                      new VirtualMapping(Name.of(OWN), Name.of("late%b"), all, odd)));
            },
            root -> {
              RuleChecks.holds(root, "v", -1, 1);
              misses(root, "v", gone);
              misses(root, "over", gone);
              assertEquals(
                  1100, root.dataset("many").missingSources().size(), "the missing sources");
              misses(root, "woven", "late0");
              assertEquals(List.of(), root.dataset("beside").missingSources());
              assertEquals(List.of(), root.dataset("ends").missingSources());
            });
    edit(file)
        .update(
            root -> {
              misses(root, "woven", "late0");
              root.createDataset("late0", new int[] {2});
              assertEquals(List.of(), root.dataset("woven").missingSources());
              RuleChecks.holds(root, "woven", 1, 2, 3);
            });
  }

  private static long[] one(long value) {
    return new long[] {value};
  }

  private static void misses(Group root, String path, String source) {
    List<String> missing = root.dataset(path).missingSources();
    assertTrue(missing.size() == 1 && missing.get(0).contains(source), path + " misses " + missing);
  }

  @Rule(value = "28.7", needs = VIRTUAL_DATASETS, edits = false)
  void copyKeepsMappingsOrNeedsEverySource() {
    VirtualMapping gone = VirtualMapping.of(OWN, "/g/gone", Selection.all(), box(0, 1));
    VirtualMapping there = VirtualMapping.of(OWN, "/g/d", Selection.all(), box(1, 1));
    Group source =
        open(fileWith(
                root -> {
                  root.createDataset("g/d", new int[] {5});
                  root.createDataset("g/v", DatasetSpec.of(INT32, 2).fill(-1).virtual(gone, there));
                }))
            .root()
            .group("g");
    roundTrip(
        root -> {
          assertThrows(NotFoundException.class, () -> root.copy(source, "lossy"));
          root.copy(source, "kept", CopyOptions.defaults().keepVirtual());
          root.dataset("kept/d").write(new int[] {6});
        },
        root -> {
          assertEquals(List.of("kept"), root.names());
          RuleChecks.holds(root, "kept/v", -1, 6);
        });
  }
}
