<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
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

  <profiles>
    <profile>
      <!-- One Javadoc for all public packages, in target/javadoc and the archive. -Dquick leaves it out. -->
      <id>javadoc</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <!-- What the public sources import, beyond the archive's jars. -->
      <dependencies>
        <dependency>
          <groupId>io.tutti</groupId>
          <artifactId>testkit</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.pekko</groupId>
          <artifactId>pekko-stream_2.13</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.micrometer</groupId>
          <artifactId>micrometer-core</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.2.0</version>
            <executions>
              <execution>
                <phase>prepare-package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <javadoc destdir="${maven.multiModuleProjectDirectory}/target/javadoc"
                             doctitle="Tutti ${project.version}" windowtitle="Tutti ${project.version}"
                             classpathref="maven.test.classpath" encoding="UTF-8" useexternalfile="true"
                             failonerror="true">
                      <fileset dir="${maven.multiModuleProjectDirectory}" includes="*/src/main/**/*.java"
                               excludes="**/internal/**,samples/**"/>
                      <arg line="-quiet -Xdoclint:all,-missing -J-XX:TieredStopAtLevel=1"/>
                    </javadoc>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
