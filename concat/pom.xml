<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.jvol</groupId>
    <artifactId>jvol-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jvol-concat</artifactId>
  <description>Joins files of one schema, and adds, checks and follows partition keys.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-connectors</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-collective</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-connector-native</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.jvol</groupId>
      <artifactId>jvol-connector-daos-sim</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <!-- The sample inputs, for the tests of the commands. -->
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
              <includes>
                <include>**/Events*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
