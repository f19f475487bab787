<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>vmpi</groupId>
    <artifactId>vmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vmpi-vprotocol-sender-based</artifactId>
  <description>The payload log, and the protocol built on it</description>

  <dependencies>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-replay</artifactId>
    </dependency>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-replay</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
