<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>collectives</artifactId>
  <description>Schedules, compositions, selection and protocol actors.</description>

  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>runtime-actors</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.23.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The simulations are many and short, so the optimizing compiler costs more than it gives back. -->
          <argLine>${tutti.jvmFlags} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
