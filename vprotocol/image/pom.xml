<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>vmpi</groupId>
    <artifactId>vmpi-vprotocol</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vmpi-image</artifactId>
  <description>Automatic checkpoints, of the stack and the heap</description>

  <dependencies>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-capture</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
    </dependency>
  </dependencies>
</project>
