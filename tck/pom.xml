<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.jvol</groupId>
    <artifactId>jvol-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jvol-tck</artifactId>
  <description>The specification's rules as JUnit 5 tests, with their runner and report.</description>

  <properties>
    <test.forks>2</test.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-collective</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-connectors</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-connector-native</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-connector-subfiling</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-connector-daos-sim</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Built first, but kept off the class path: the tests load it as a plugin. -->
      <groupId>org.example</groupId>
      <artifactId>folder-connector</artifactId>
      <version>1.0</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <!-- The reports quote the rules from the manual itself. -->
        <directory>../docs</directory>
        <includes>
          <include>spec.md</include>
        </includes>
        <targetPath>io/github/jvol/tck/harness</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <JVOL_PLUGIN_PATH>${project.basedir}/../examples/folder-connector/target/classes</JVOL_PLUGIN_PATH>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
