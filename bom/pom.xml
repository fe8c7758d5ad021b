<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: an importer would inherit the versions of our own dependencies from it. -->
  <groupId>io.github.jvol</groupId>
  <artifactId>jvol-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of jvol's artifacts.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-spi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-connectors</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-codecs</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-connector-native</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-connector-subfiling</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-connector-daos-sim</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-collective</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-concat</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-mpi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-tck</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.jvol</groupId>
        <artifactId>jvol-tools</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
