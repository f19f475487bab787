<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>vmpi</groupId>
    <artifactId>vmpi-recovery</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>vmpi-mpirun</artifactId>
  <description>The launchers, the daemon, and control of processes and hosts</description>

  <dependencies>
    <dependency>
      <groupId>vmpi</groupId>
      <artifactId>vmpi-coordinator</artifactId>
    </dependency>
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
      <artifactId>vmpi-vprotocol-pessimist</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
