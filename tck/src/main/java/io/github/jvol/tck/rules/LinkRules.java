package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.EXTERNAL_LINKS;
import static io.github.jvol.spi.Capability.HARD_LINKS;
import static io.github.jvol.spi.Capability.SOFT_LINKS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.Dataset;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Token;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Section 3: links of every kind, and the life of the objects behind them. */
public abstract class LinkRules extends Topic {
  @Rule(value = "3.1", edits = false)
  void removedLinkFreesItsName() {
    Location file =
        fileWith(
            root ->
                Stream.of("a", "ab", "b").forEach(name -> root.createDataset(name, new int[] {1})));
    change(
        file,
        root -> root.delete("a"),
        root -> {
          assertEquals(List.of("ab", "b"), root.names());
          assertFalse(root.contains("a"), "the removed link is found");
        });
    change(
        file,
        root -> {
          root.delete("b");
          root.createGroup("b");
          root.createDataset("a", new int[] {2, 3});
        },
        root -> {
          assertEquals(ObjectKind.GROUP, root.get("b").kind());
          RuleChecks.holds(root, "a", 2, 3);
          RuleChecks.holds(root, "ab", 1);
        });
  }

  @Rule("3.2")
  void movingKeepsTheObject() {
    Map<String, Token> tokens = new HashMap<>();
    Location file =
        fileWith(
            root -> {
              tokens.put(
                  "to/new/data", root.createDataset("from/old/data", new int[] {1, 2}).token());
              tokens.put("to/new", root.group("from/old").token());
              tokens.put("renamed", root.createDataset("name", new int[] {3}).token());
            });
    change(
        file,
        root -> {
          root.move("from/old", "to/new");
          root.move("name", "renamed");
        },
        root -> {
          assertEquals(List.of("from", "renamed", "to"), root.names());
          assertEquals(List.of(), root.group("from").names());
          tokens.forEach((path, token) -> assertEquals(token, root.get(path).token(), path));
          RuleChecks.holds(root, "to/new/data", 1, 2);
          RuleChecks.holds(root, "renamed", 3);
        });
  }

  @Rule("3.3")
  void objectEndsWithItsLastLink() {
    List<Token> ended = new ArrayList<>();
    Location file =
        fileWith(
            root -> {
              ended.add(root.createDataset("g/inner/d", new int[] {1}).token());
              ended.add(root.group("g/inner").token());
              ended.add(root.group("g").token());
            });
    change(
        file,
        root -> root.delete("g"),
        root ->
            ended.forEach(
                token ->
                    assertThrows(
                        NotFoundException.class,
                        () -> root.get(Reference.to(token)),
                        "a deleted object")));
  }

  @Rule(value = "3.4", needs = HARD_LINKS, edits = false)
  void hardLinksShareOneObject() {
    Location file =
        roundTrip(
            root -> root.createHardLink("g/second", root.createDataset("first", new int[] {1, 2})),
            root -> assertEquals(root.get("first").token(), root.get("g/second").token()));
    change(
        file,
        root -> {
          root.dataset("g/second").write(new int[] {3, 4});
          root.get("first").attributes().put("a", 5);
        },
        root -> {
          RuleChecks.holds(root, "first", 3, 4);
          assertEquals(5, root.get("g/second").attributes().get("a").readInt());
        });
  }

  @Rule(value = "3.5", needs = HARD_LINKS)
  void objectLivesWhileALinkLeadsToIt() {
    Location file =
        fileWith(
            root -> {
              Dataset data = root.createDataset("first", RuleChecks.ramp(0, 500));
              root.createHardLink("g/second", data);
              root.createHardLink("third", data);
            });
    for (String path : List.of("first", "g")) {
      change(
          file,
          root -> root.delete(path),
          root -> RuleChecks.holds(root, "third", RuleChecks.ramp(0, 500)));
    }
    try (JvolFile writer = Jvol.edit(file)) {
      writer.prune(1);
    }
    change(
        file,
        root -> root.createDataset("other", RuleChecks.ramp(900, 500)),
        root -> RuleChecks.holds(root, "third", RuleChecks.ramp(0, 500)));
  }

  @Rule(value = "3.6", needs = HARD_LINKS, edits = false)
  void hardLinksMayFormCycles() {
    Location file =
        roundTrip(
            root -> {
              root.createDataset("g/d", new int[] {7});
              root.createHardLink("g/self", root.group("g"));
              root.createHardLink("g/top", root);
            },
            root -> RuleChecks.holds(root, "g/self/top/g/self/d", 7));
    change(file, root -> root.delete("g/top"), root -> RuleChecks.holds(root, "g/self/d", 7));
    change(file, root -> root.delete("g"), root -> assertEquals(List.of(), root.names()));
  }

  @Rule(value = "3.7", needs = SOFT_LINKS, edits = false)
  void softLinkKeepsItsPathAsGiven() {
    Map<String, String> targets =
        Map.of(
            "g/absolute",
            "/g/d",
            "g/relative",
            "d",
            "g/untidy",
            "./../g//d/",
            "g/long",
            "p/".repeat(2000));
    roundTrip(
        root -> {
          root.createDataset("g/d", new int[] {1});
          targets.forEach(root::createSoftLink);
        },
        root -> {
          targets.forEach(
              (path, target) -> assertEquals(new Link.Soft(Name.of(target)), root.link(path)));
          RuleChecks.holds(root, "g/absolute", 1);
          RuleChecks.holds(root, "g/relative", 1);
        });
  }

  @Rule(value = "3.8", needs = SOFT_LINKS, edits = false)
  void softLinkHoldsNothing() {
    Location file =
        fileWith(
            root -> {
              root.createDataset("d", new int[] {1});
              root.createSoftLink("link", "/d");
              root.createSoftLink("spare", "/d");
              root.createSoftLink("loop", "/loop");
            });
    change(file, root -> root.delete("spare"), root -> RuleChecks.holds(root, "link", 1));
    change(
        file,
        root -> root.delete("d"),
        root -> {
          assertEquals(List.of("link", "loop"), root.names());
          assertThrows(NotFoundException.class, () -> root.get("link"), "a dangling link");
          assertThrows(JvolException.class, () -> root.get("loop"), "a loop");
        });
    change(
        file,
        root -> root.createDataset("d", new int[] {2}),
        root -> RuleChecks.holds(root, "link", 2));
  }

  @Rule(value = "3.9", needs = EXTERNAL_LINKS, edits = false)
  void externalLinkLeadsIntoANeighbour() {
    String name = freshStem() + ".h5";
    Jvol.create(named(name), root -> root.createDataset("g/d", new int[] {8, 9})).close();
    roundTrip(
        root -> {
          root.createExternalLink("there", name, "/g");
          root.createExternalLink("nowhere", name + ".missing", "/g");
        },
        root -> {
          assertEquals(new Link.External(Name.of(name), Name.of("/g")), root.link("there"));
          RuleChecks.holds(root, "there/d", 8, 9);
          assertThrows(
              NotFoundException.class, () -> root.get("nowhere"), "a link to a missing file");
        });
  }

  @Rule(value = "3.10", edits = false)
  void userDefinedLinkIsKept() {
    Link link = new Link.UserDefined(200, new byte[] {0, 1, -1, 0});
    Link empty = new Link.UserDefined(65, new byte[0]);
    assumeTrue(storable().link(link), "the connector's limits leave out user-defined links");
    roundTrip(
        root -> {
          root.createLink("own", link);
          root.createLink("empty", empty);
          root.move("own", "g/own");
        },
        root ->
            assertEquals(List.of(link, empty), List.of(root.link("g/own"), root.link("empty"))));
  }
}
