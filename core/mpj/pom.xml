<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>vmpi</groupId>
    <artifactId>vmpi-core</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vmpi-mpj</artifactId>
  <description>The mpiJava 1.2 API, as MPJ Express offers it</description>

  <dependencies>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-runtime</artifactId>
    </dependency>
  </dependencies>
</project>
