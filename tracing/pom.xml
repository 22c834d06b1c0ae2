<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>tracing</artifactId>
  <description>Records events in OTF2 archives.</description>

  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>runtime-actors</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
