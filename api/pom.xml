<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>api</artifactId>
  <description>What users import: communicators and all that they offer.</description>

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
</project>
