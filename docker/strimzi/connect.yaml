# Two workers and both connectors, for Strimzi's v1 API. docs/deployment.md says what they need.
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: rdma
  annotations:
    strimzi.io/use-connector-resources: "true"
spec:
  # Built from the Dockerfile beside this file, and pushed where your nodes can pull it.
  image: kafka-connect-rdma-strimzi:latest
  replicas: 2
  bootstrapServers: lab-kafka-bootstrap:9092
  groupId: rdma-connect
  configStorageTopic: rdma-connect-config
  offsetStorageTopic: rdma-connect-offsets
  statusStorageTopic: rdma-connect-status
  config:
    exactly.once.source.support: enabled
    scheduled.rebalance.max.delay.ms: 0
    key.converter: org.apache.kafka.connect.storage.StringConverter
    value.converter: org.apache.kafka.connect.json.JsonConverter
    value.converter.schemas.enable: false
  resources:
    limits:
      memory: 2Gi
      # The name that your RDMA device plugin advertises. It maps /dev/infiniband.
      rdma/hca_shared_devices_a: 1
  metricsConfig:
    type: jmxPrometheusExporter
    valueFrom:
      configMapKeyRef:
        # kubectl create configmap rdma-metrics --from-file=monitoring/jmx-exporter.yml
        name: rdma-metrics
        key: jmx-exporter.yml
  template:
    pod:
      metadata:
        annotations:
          # Your Multus network, which gives each pod an address on the RDMA fabric.
          k8s.v1.cni.cncf.io/networks: rdma-fabric
    connectContainer:
      env:
        - name: JDK_JAVA_OPTIONS
          value: --enable-native-access=ALL-UNNAMED
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: rigs-in
  labels:
    strimzi.io/cluster: rdma
spec:
  class: io.rdmaconnect.connector.RdmaSourceConnector
  tasksMax: 1
  config:
    rdma.protocol: ring
    # Each pod listens on its own address in this block.
    rdma.listen: 192.0.2.0/24:7471
    topic: samples
    exactly.once.support: required
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: setpoints-out
  labels:
    strimzi.io/cluster: rdma
spec:
  class: io.rdmaconnect.connector.RdmaSinkConnector
  tasksMax: 1
  config:
    rdma.connect: 192.0.2.20:7472
    topics: setpoints
