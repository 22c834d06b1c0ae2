<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>datatypes</artifactId>
  <description>Buffers, datatypes, reduction operators and kernels, error classes.</description>

  <dependencies>
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
    </dependency>
  </dependencies>
</project>
