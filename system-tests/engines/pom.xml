<?xml version="1.0" encoding="UTF-8"?>
<!-- Not a child of Tutti's pom, whose libraries and versions must not get among an engine's. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.tutti</groupId>
  <artifactId>engines</artifactId>
  <version>1.1.0</version>
  <packaging>pom</packaging>
  <description>Each child puts the jars of an engine in its target/jars, where the tests start it from.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/jars</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
