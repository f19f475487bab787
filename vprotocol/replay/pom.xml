<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>vmpi</groupId>
    <artifactId>vmpi-vprotocol</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vmpi-replay</artifactId>
  <description>The engine that both protocols share: recording, replaying, divergence, checkpoints</description>

  <dependencies>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-vprotocol-api</artifactId>
    </dependency>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-replication</artifactId>
    </dependency>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-image</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The protocols' tests run on this module's SmallJob. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- With maven.test.skip, as in bin/common.sh, the protocols still need the jar, though it is empty. -->
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
