package io.github.jvol.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles and runs the Java samples of the README and the manual, with assertions on. A page's
 * samples are one program: their imports, their classes, and the rest as its statements in order. A
 * sample that is quoted from one of the project's source files is built there instead.
 */
class ManualTest {
  private static final Path PROJECT = Path.of("../..").toAbsolutePath().normalize();
  private static final Pattern SAMPLE =
      Pattern.compile("^ *```java\n(.*?)^ *```", Pattern.DOTALL | Pattern.MULTILINE);
  private static final Pattern IMPORT = Pattern.compile("^import .*;$", Pattern.MULTILINE);
  private static final Pattern CLASS =
      Pattern.compile("^(?:public )?((?:final )?class )", Pattern.MULTILINE);

  private static final List<Path> SELF_CONTAINED =
      List.of(Path.of("README.md"), Path.of("docs/tutorial.md"));

  /** What a page may use without showing the import. */
  private static final String IMPORTS =
      """
      import static io.github.jvol.type.Datatypes.*;
      import io.github.jvol.*;
      import io.github.jvol.error.*;
      import io.github.jvol.model.*;
      import io.github.jvol.space.*;
      import io.github.jvol.spi.*;
      import io.github.jvol.type.*;
      import java.nio.*;
      import java.nio.file.*;
      import java.util.*;
      """;

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(PROJECT.resolve("docs"))) {
      return Stream.concat(
          Stream.of(PROJECT.resolve("README.md")),
          docs.filter(page -> page.toString().endsWith(".md")).sorted())
          .map(PROJECT::relativize)
          .toList()
          .stream();
    }
  }

  static Stream<Path> pagesWithSamples() throws IOException {
    return pages().filter(page -> SAMPLE.matcher(read(page)).find());
  }

  private static String read(Path file) {
    try {
      return Files.readString(PROJECT.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String squeezed(String code) {
    return code.replaceAll("\\s+", "");
  }

  private static List<String> sources() throws IOException {
    try (Stream<Path> examples = Files.walk(PROJECT.resolve("examples"));
        Stream<Path> kit = Files.walk(PROJECT.resolve("tck/src/test"))) {
      return Stream.concat(examples, kit)
          .filter(file -> file.toString().endsWith(".java"))
          .map(file -> squeezed(read(file)))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pagesWithSamples")
  void samplesRun(Path page, @TempDir Path folder) throws Exception {
    List<String> sources = sources();
    StringBuilder imports = new StringBuilder(SELF_CONTAINED.contains(page) ? "" : IMPORTS);
    StringBuilder statements = new StringBuilder();
    StringBuilder classes = new StringBuilder();
    for (String sample :
        SAMPLE.matcher(read(page)).results().map(match -> match.group(1)).toList()) {
      String code = IMPORT.matcher(sample).replaceAll("");
      if (code.isBlank() || sources.stream().noneMatch(source -> source.contains(squeezed(code)))) {
        IMPORT.matcher(sample).results().forEach(line -> imports.append(line.group()).append('\n'));
        (CLASS.matcher(code).find() ? classes : statements)
            .append(CLASS.matcher(code).replaceAll("$1"));
      }
    }
    Files.writeString(
        folder.resolve("Page.java"),
        imports
            + "class Page { public static void main(String[] args) throws Exception {\n"
            + statements
            + "}}\n"
            + classes);
    Files.copy(PROJECT.resolve("docs/weather.h5"), folder.resolve("weather.h5"));
    Process java =
        Java.with("Page.java").directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, java.waitFor(), page + ":\n" + output);
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) {
    List<String> broken =
        Pattern.compile("\\]\\((?!https?:)([^)#]*)#?([^)]*)")
            .matcher(read(page))
            .results()
            .filter(
                link ->
                    !leads(
                        link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)),
                        link.group(2)))
            .map(MatchResult::group)
            .toList();
    assertEquals(List.of(), broken);
  }

  private static boolean leads(Path file, String anchor) {
    return Files.exists(PROJECT.resolve(file))
        && (anchor.isEmpty()
            || read(file)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^a-z0-9 _-]", ""))
                .anyMatch(heading -> heading.replace(' ', '-').equals(anchor)));
  }
}
