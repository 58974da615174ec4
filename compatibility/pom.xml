<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rdmaconnect</groupId>
    <artifactId>kafka-connect-rdma-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rdma-compatibility</artifactId>
  <description>Checks the product against what was released. Not shipped.</description>
</project>
