package io.github.jvol.tools;

import static java.util.stream.Collectors.groupingBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The packages of every module. It reads their sources, since some are built after this one. */
class PackagesTest {
  private static final Pattern COMMENT = Pattern.compile("(?ms)^ */\\*.*?\\*/");
  private static final Pattern OUR_CLASS =
      Pattern.compile("(io\\.github\\.jvol[a-z0-9.]*)\\.[A-Z]");

  private record Source(String packageName, String name, String text) {}

  private static final List<Source> SOURCES = new ArrayList<>();

  @BeforeAll
  static void readSources() throws Exception {
    for (String module : ModuleBoundariesTest.select("", "/project/modules/module")) {
      Path root = Path.of("..", module, "src/main/java");
      if (Files.isDirectory(root.resolve("io"))) {
        read(root);
      }
    }
    assertTrue(SOURCES.stream().anyMatch(source -> source.packageName.endsWith(".bench.micro")));
  }

  private static void read(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve("io"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".java")).toList()) {
        String folder = root.relativize(file.getParent()).toString();
        String name = file.getFileName().toString().replace(".java", "");
        SOURCES.add(new Source(folder.replaceAll("[/\\\\]", "."), name, Files.readString(file)));
      }
    }
  }

  @Test
  void noPackageUsesOneThatUsesIt() {
    MutableGraph<String> uses = GraphBuilder.directed().allowsSelfLoops(true).build();
    for (Source source : SOURCES) {
      OUR_CLASS
          .matcher(COMMENT.matcher(source.text).replaceAll(""))
          .results()
          .forEach(used -> uses.putEdge(source.packageName, used.group(1)));
    }
    assertTrue(uses.hasEdgeConnecting("io.github.jvol", "io.github.jvol.convert"));
    assertEquals(
        List.of(),
        uses.edges().stream()
            .filter(edge -> !edge.source().equals(edge.target()))
            .filter(edge -> Graphs.reachableNodes(uses, edge.target()).contains(edge.source()))
            .toList());
  }

  @Test
  void everyPackageSaysWhatItHolds() {
    Set<String> silent = new TreeSet<>();
    SOURCES.forEach(source -> silent.add(source.packageName));
    SOURCES.stream()
        .filter(source -> source.name.equals("package-info") && source.text.startsWith("/**"))
        .forEach(source -> silent.remove(source.packageName));
    assertEquals(Set.of(), silent);
  }

  @Test
  void noTwoClassesShareAName() {
    List<String> shared = new ArrayList<>();
    SOURCES.stream()
        .filter(source -> !source.name.equals("package-info"))
        .collect(groupingBy(Source::name))
        .values()
        .stream()
        .filter(namesakes -> namesakes.size() > 1)
        .flatMap(List::stream)
        .forEach(source -> shared.add(source.packageName + "." + source.name));
    assertEquals(List.of(), shared);
  }
}
