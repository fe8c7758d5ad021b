<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.jvol</groupId>
    <artifactId>jvol-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jvol-mpi</artifactId>
  <description>Ranks as MPI processes, on MPICH or Open MPI.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna-jpms</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-collective</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-tck</artifactId>
      <version>${project.version}</version>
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
  </dependencies>
</project>
