<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.jvol</groupId>
    <artifactId>jvol-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jvol-codecs</artifactId>
  <description>The filters that few files need: ZFP, LZO and VBZ.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>io.airlift</groupId>
      <artifactId>aircompressor</artifactId>
      <version>2.0.3</version>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-connector-native</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
