<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>vmpi</groupId>
    <artifactId>vmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vmpi-vprotocol</artifactId>
  <packaging>pom</packaging>
  <description>The V layer, and all that the logging protocols share</description>

  <modules>
    <module>api</module>
    <module>store</module>
    <module>rollback</module>
    <module>replication</module>
    <module>capture</module>
    <module>image</module>
    <module>replay</module>
  </modules>
</project>
