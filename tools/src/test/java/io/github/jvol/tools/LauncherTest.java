package io.github.jvol.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real scripts in a toy checkout, whose Maven only counts its runs and copies one jar. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path folder;
  private Path checkout;

  @BeforeEach
  void checkOut() throws IOException {
    checkout = folder.resolve("a checkout");
    write("jvol", Files.readString(Path.of("../jvol")));
    write("tools/launch.sh", Files.readString(Path.of("launch.sh")));
    write("tools/jvm.sh", Files.readString(Path.of("jvm.sh")));
    for (String file : List.of("pom.xml", "tools/pom.xml", "tools/src/main/A.java")) {
      write(file, "");
    }
    write("tools/target/maven-archiver/pom.properties", "version=1\n");
    write(
        "bin/mvn",
        """
        #!/bin/sh
        for argument; do case $argument in -DoutputDirectory=*) mkdir "${argument#*=}" ;; esac; done
        echo run >>runs
        echo noise from the build
        sleep 0.2
        [ ! -s tools/src/main/A.java ]
        """);
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest
        .getMainAttributes()
        .putValue(
            "Class-Path",
            Arrays.stream(System.getProperty("java.class.path").split(":"))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" ")));
    new JarOutputStream(
            Files.newOutputStream(checkout.resolve("tools/target/jvol-tools-1.jar")), manifest)
        .close();
    Files.createSymbolicLink(folder.resolve("link"), Path.of("a checkout/jvol"));
  }

  private void write(String name, String content) throws IOException {
    Path file = checkout.resolve(name);
    Files.createDirectories(file.getParent());
    assertTrue(Files.writeString(file, content).toFile().setExecutable(true));
  }

  private Outcome shell(String script) throws Exception {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", script).directory(folder.toFile());
    builder.environment().merge("PATH", checkout + "/bin", (old, bin) -> bin + ":" + old);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("LC_ALL", "C");
    return Outcome.of(builder);
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("runs")).size();
  }

  @Test
  void theUsersOwnCollectorIsNotContradicted() throws Exception {
    Jvol.create(folder.resolve("a.h5"), root -> root.createGroup("g")).close();
    for (String variable : List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")) {
      Outcome listed = shell(variable + "=-XX:+UseParallelGC ./link ls a.h5 g");
      assertEquals("/g  group\n", listed.out(), listed.err());
    }
  }

  @Test
  void buildsOnceForEachChange() throws Exception {
    assertEquals(
        new Outcome(0, "jvol dev\n".repeat(3), ""),
        shell("./link --version & ./link --version & ./link --version; wait"));
    assertEquals(1, builds());

    Jvol.create(folder.resolve("plain.h5"), root -> root.createGroup("größe")).close();
    assertEquals(
        new Outcome(0, "/größe  group\n", ""),
        shell(
            "n=$(printf 'gr\\303\\266\\303\\237e'); mv plain.h5 $n; ./link ls $n $n; mv $n plain.h5"));
    assertEquals(1, builds());

    write("tools/src/main/A.java", "broken");
    assertEquals(
        new Outcome(2, "", "noise from the build\njvol: the build failed\n"), shell("./link demo"));
    write("tools/src/main/A.java", "");
    Files.setLastModifiedTime(
        checkout.resolve("pom.xml"), FileTime.from(Instant.now().plus(Duration.ofDays(1))));
    assertEquals(0, shell("./link --version && ./link --version").status());
    assertEquals(3, builds());
  }
}
