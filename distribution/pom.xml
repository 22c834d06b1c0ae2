<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>distribution</artifactId>
  <packaging>pom</packaging>
  <description>The archive that runs with only a JDK: target/tutti-VERSION.tar.gz.</description>

  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>samples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>patterns</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>tutti-shaded</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <configuration>
          <descriptors>
            <descriptor>archive.xml</descriptor>
          </descriptors>
          <finalName>tutti-${project.version}</finalName>
          <appendAssemblyId>false</appendAssemblyId>
          <outputDirectory>${maven.multiModuleProjectDirectory}/target</outputDirectory>
          <tarLongFileMode>posix</tarLongFileMode>
          <attach>false</attach>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
