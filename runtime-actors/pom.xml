<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>runtime-actors</artifactId>
  <description>The rank: actor system, progress, matching, membership, bootstrap and settings.</description>

  <properties>
    <tutti.moduleName>io.tutti.runtime</tutti.moduleName>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>control-plane</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-actor-typed_2.13</artifactId>
    </dependency>
  </dependencies>
</project>
