<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>control-plane</artifactId>
  <description>How a job starts, is watched and ends: joins, verdicts, diagnosis and processes.</description>

  <properties>
    <tutti.moduleName>io.tutti.control</tutti.moduleName>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>datatypes</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>transport-aeron</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
