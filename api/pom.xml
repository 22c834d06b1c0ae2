<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>api</artifactId>
  <description>What users import: communicators and all that they offer.</description>

  <properties>
    <excludedGroups>cluster,otf2</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>collectives</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>rma-windows</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>tracing</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Only package io.tutti.pekko needs it. -->
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-stream_2.13</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <!-- Only package io.tutti.micrometer needs it. -->
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>trace-report</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.reactivestreams</groupId>
      <artifactId>reactive-streams-tck-flow</artifactId>
      <version>1.0.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- The TCK is written for TestNG. This runs it on the JUnit platform, beside the other tests. -->
      <groupId>org.junit.support</groupId>
      <artifactId>testng-engine</artifactId>
      <version>1.0.6</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <!-- Mpi.libraryVersion() reads these. -->
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Adds the tests that need otf2-print, or minutes. -->
      <id>cluster</id>
      <properties>
        <excludedGroups/>
      </properties>
    </profile>
  </profiles>
</project>
