<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>trace-report</artifactId>
  <description>Reads OTF2 archives, and makes the page of "tutti report".</description>

  <properties>
    <tutti.moduleName>io.tutti.report</tutti.moduleName>
    <excludedGroups>browser,otf2</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>tracing</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.23.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Adds the tests that need Chromium or otf2-print. -->
      <id>cluster</id>
      <properties>
        <excludedGroups/>
      </properties>
    </profile>
  </profiles>
</project>
