package io.github.jvol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.InvalidException;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginsTest extends MemoryFiles {
  private static final String CONNECTOR =
      """
      package outside;
      import io.github.jvol.spi.*;
      public class Plugin implements Connector {
        public Plugin() { %s }
        public Descriptor descriptor() { return Descriptor.of(%d, "%s", "1", com.google.common.base.Strings.own()); }
        public Store open(Request request, boolean writable) { return null; }
        public Store create(Request request, boolean replace) { return null; }
        public void delete(Request request) {}
      }
      """;

  /** A class that the host's Guava has too, without this method. */
  private static final String LIBRARY =
      "package com.google.common.base; public class Strings { public static String own() { return \"own Guava\"; } }";

  @TempDir Path folder;

  private Path jar(String file, String name, int spiVersion, String constructor)
      throws IOException {
    Path work = Files.createDirectory(folder.resolve(file + ".work"));
    Path plugin =
        Files.writeString(
            work.resolve("Plugin.java"), CONNECTOR.formatted(constructor, spiVersion, name));
    Path library = Files.writeString(work.resolve("Strings.java"), LIBRARY);
    assertEquals(
        0,
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "-proc:none",
                "-d",
                work.toString(),
                plugin.toString(),
                library.toString()));
    Path jar = folder.resolve(file);
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (String entry : List.of("outside/Plugin.class", "com/google/common/base/Strings.class")) {
        out.putNextEntry(new JarEntry(entry));
        Files.copy(work.resolve(entry), out);
      }
      out.putNextEntry(new JarEntry("META-INF/services/" + Connector.class.getName()));
      out.write("outside.Plugin\n".getBytes(StandardCharsets.UTF_8));
    }
    return jar;
  }

  @Test
  void removingOneOfTwoJarsFreesTheirConnectorsName() throws IOException {
    Path twins = Files.createDirectory(folder.resolve("twins"));
    Files.move(jar("one.jar", "twin", 1, ""), twins.resolve("one.jar"));
    Path other = jar("other.jar", "twin", 1, "");
    Plugins both = Plugins.load(List.of(twins, other));
    String message =
        assertThrows(RuntimeException.class, () -> both.connector("twin")).getMessage();
    assertTrue(message.contains("remove one"), message);
    assertEquals("twin", Plugins.load(List.of(twins)).connector("twin").descriptor().name());
  }

  @Test
  void brokenPluginsAreNamedAndTheRestWork() throws IOException {
    Path goodFolder = Files.createDirectory(folder.resolve("good"));
    Files.move(jar("good.jar", "good", Connector.SPI_VERSION, ""), goodFolder.resolve("good.jar"));
    Files.writeString(goodFolder.resolve("beside.jar"), "not a jar");
    Plugins plugins =
        Plugins.load(
            List.of(
                Files.writeString(folder.resolve("junk.jar"), "not a jar"),
                folder.resolve("absent.jar"),
                jar("throws.jar", "throws", 1, "throw new IllegalStateException(\"no licence\");"),
                jar("newer.jar", "newer", Connector.SPI_VERSION + 1, ""),
                jar("badname.jar", "B", 1, ""),
                jar("twin1.jar", "twin", 1, ""),
                jar("twin2.jar", "twin", 1, ""),
                goodFolder,
                goodFolder.resolve("good.jar"),
                Files.createDirectory(folder.resolve("empty"))));

    assertEquals(
        List.of("good", "memory", "trace"),
        plugins.connectors().stream().map(Descriptor::name).toList());
    assertEquals("own Guava", plugins.connector("good").descriptor().summary());
    List<String> expected =
        List.of(
            "junk.jar",
            "absent.jar",
            "beside.jar",
            "empty: names no connector",
            "throws.jar.*no licence",
            "newer.jar.*SPI version 2",
            "badname.jar",
            "twin1.jar.*twin2.jar");
    assertEquals(expected.size(), plugins.problems().size(), plugins.problems().toString());
    for (int i = 0; i < expected.size(); i++) {
      assertTrue(
          Pattern.compile(expected.get(i)).matcher(plugins.problems().get(i)).find(),
          plugins.problems().get(i));
    }
    fails(InvalidException.class, "twin2.jar", () -> plugins.connector("twin"));
  }
}
