<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tutti</groupId>
    <artifactId>tutti</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>mpi-compat</artifactId>
  <description>Package mpi, in which programs for Open MPI's Java bindings and for MPJ Express run unchanged.</description>

  <dependencies>
    <dependency>
      <groupId>io.tutti</groupId>
      <artifactId>api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <!--
    Cartcomm and Graphcomm differ from CartComm and GraphComm only in case, so on some disks they can share neither a
    source directory nor a class directory. They are compiled apart, and meet the rest only in the jar. That is made
    right after compiling, so that later modules get the whole package even in a build that stops before "package".
  -->
  <properties>
    <mpj.sources>${project.basedir}/src/main/mpj</mpj.sources>
    <mpj.classes>${project.build.directory}/mpj-classes</mpj.classes>
    <tutti.moduleName>io.tutti.mpi</tutti.moduleName>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <implicit>none</implicit>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.build.sourceDirectory}</root>
                <root>${mpj.sources}</root>
              </compileSourceRoots>
              <excludes>
                <exclude>mpi/Cartcomm.java</exclude>
                <exclude>mpi/Graphcomm.java</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>process-classes</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <mkdir dir="${mpj.classes}"/>
                <javac srcdir="${mpj.sources}" destdir="${mpj.classes}" classpathref="maven.compile.classpath"
                       release="${maven.compiler.release}" encoding="UTF-8" debug="true" includeantruntime="false">
                  <compilerarg line="-Xlint:all,-path -Werror"/>
                </javac>
                <zip destfile="${project.build.directory}/${project.build.finalName}.jar"
                     basedir="${mpj.classes}" update="true"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- After all compiling, for the jars of sources and Javadoc. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${mpj.sources}</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
