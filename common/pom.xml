<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rdmaconnect</groupId>
    <artifactId>kafka-connect-rdma-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rdma-common</artifactId>
  <description>The rules that the other modules share. It needs only the JDK.</description>
</project>
