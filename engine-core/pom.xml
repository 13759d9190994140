<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.dovetail</groupId>
    <artifactId>dovetail-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>engine-core</artifactId>
  <description>Types, expressions, logical plans and the optimizer</description>

  <properties>
    <module.name>dev.dovetail.core</module.name>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
