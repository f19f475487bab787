<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>vmpi</groupId>
    <artifactId>vmpi-vprotocol</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vmpi-rollback</artifactId>
  <description>A restart of the whole job: choosing checkpoints that agree, and undoing changes to files</description>

  <dependencies>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-store</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.jimfs</groupId>
      <artifactId>jimfs</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
