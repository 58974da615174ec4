# A broker, a schema registry and a worker on one host. See docs/deployment.md.
#
# RDMA peers find each other by the IP address of the adapter's interface, so the worker is on the
# host's network. The others join it there. Their ports have no authentication, and stay on loopback.
services:
  broker:
    image: ${KAFKA_IMAGE:-apache/kafka:4.4.0}
    network_mode: host
    restart: unless-stopped
    environment:
      CLUSTER_ID: cmRtYS1jb25uZWN0LWxhYg
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://127.0.0.1:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://127.0.0.1:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
    volumes:
      - broker-data:/var/lib/kafka/data

  registry:
    image: ${REGISTRY_IMAGE:-confluentinc/cp-schema-registry:8.0.0}
    network_mode: host
    restart: unless-stopped
    depends_on: [broker]
    environment:
      SCHEMA_REGISTRY_HOST_NAME: 127.0.0.1
      SCHEMA_REGISTRY_LISTENERS: http://127.0.0.1:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://127.0.0.1:9092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: "1"

  worker:
    image: kafka-connect-rdma
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        BASE_IMAGE: ${BASE_IMAGE:-eclipse-temurin:25-jre}
        KAFKA_IMAGE: ${KAFKA_IMAGE:-apache/kafka:4.4.0}
    network_mode: host
    restart: unless-stopped
    depends_on: [broker]
    devices:
      # On a host with no adapter, set RDMA_DEVICES=/dev/null and use shm.
      - ${RDMA_DEVICES:-/dev/infiniband}
    ulimits:
      # The adapter reads and writes buffers that are locked in memory.
      memlock: {soft: -1, hard: -1}
    volumes:
      # The sockets of shm links.
      - ${RDMA_SOCKETS:-/run/rdma}:/run/rdma
    environment:
      CONNECT_BOOTSTRAP_SERVERS: 127.0.0.1:9092
      CONNECT_LISTENERS: http://127.0.0.1:8083
      CONNECT_EXACTLY_ONCE_SOURCE_SUPPORT: enabled
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8083/health"]
      interval: 10s
      start_period: 60s

volumes:
  broker-data:
