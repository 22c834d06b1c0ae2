<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>tutti-shaded</artifactId>
  <description>Tutti and package mpi in one jar, with private copies of their libraries.</description>

  <properties>
    <tutti.moduleName>io.tutti.shaded</tutti.moduleName>
    <relocated>io.tutti.internal.shaded</relocated>
  </properties>

  <!-- All are optional, so that they reach no project which depends on this one, not even within this build. -->
  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>mpi-compat</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>patterns</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Else the last build's shaded jar would be the input of the next. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>org.jspecify:jspecify</exclude>
                </excludes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>scala.</pattern>
                  <shadedPattern>${relocated}.scala.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.pekko.</pattern>
                  <shadedPattern>${relocated}.org.apache.pekko.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.typesafe.</pattern>
                  <shadedPattern>${relocated}.com.typesafe.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.aeron.</pattern>
                  <shadedPattern>${relocated}.io.aeron.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.agrona.</pattern>
                  <shadedPattern>${relocated}.org.agrona.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson.</pattern>
                  <shadedPattern>${relocated}.com.fasterxml.jackson.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.slf4j.</pattern>
                  <shadedPattern>${relocated}.org.slf4j.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.esotericsoftware.</pattern>
                  <shadedPattern>${relocated}.com.esotericsoftware.</shadedPattern>
                </relocation>
                <!-- Names of system properties. The host's are for its own libraries, and may name their classes. -->
                <relocation>
                  <pattern>aeron.</pattern>
                  <shadedPattern>${relocated}.aeron.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>agrona.</pattern>
                  <shadedPattern>${relocated}.agrona.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>slf4j.</pattern>
                  <shadedPattern>${relocated}.slf4j.</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <!-- The host's libraries would take these for their own. -->
                    <exclude>*.conf</exclude>
                    <exclude>*.properties</exclude>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>rootdoc.txt</exclude>
                    <!-- The stages run in the host's own Pekko, and so are only in the ordinary artifacts. -->
                    <exclude>io/tutti/pekko/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Automatic-Module-Name>${tutti.moduleName}</Automatic-Module-Name>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <!-- Several libraries have files of these names, and the terms of each must be passed on. -->
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
