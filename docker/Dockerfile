# A distributed Connect worker with the plugin and rdma-connect. From the repository's root:
#   ./run package && docker build -f docker/Dockerfile -t kafka-connect-rdma .

# Debian or Ubuntu, with Java 25 on the PATH. Not Alpine: the RDMA libraries here need glibc.
ARG BASE_IMAGE=eclipse-temurin:25-jre
# Any image with Kafka's jars in /opt/kafka/libs. Nothing else is taken from it.
ARG KAFKA_IMAGE=apache/kafka:4.4.0

FROM ${KAFKA_IMAGE} AS kafka

FROM ${BASE_IMAGE} AS system
# The first three are rdma-core's user space. Without the providers, it finds no adapter.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        libibverbs1 librdmacm1 ibverbs-providers curl unzip \
    && rm -rf /var/lib/apt/lists/*

FROM system AS unpacked
COPY --from=kafka /opt/kafka/libs /out/kafka/libs
COPY target/dist/kafka-connect-rdma-*.zip target/dist/rdma-connect-cli-*.zip /zips/
# Kafka's own scripts leave the file connectors out too: they let a REST caller read any file.
RUN rm -f /out/kafka/libs/connect-file-*.jar \
    && mkdir /out/plugins \
    && unzip -q '/zips/*.zip' -d /zips \
    && mv -T /zips/kafka-connect-rdma-*/ /out/plugins/kafka-connect-rdma \
    && mv -T /zips/rdma-connect-cli-*/ /out/rdma-connect
COPY docker/start-worker docker/worker.properties docker/log4j2.properties /out/worker/
RUN chmod -R a+rX /out && chmod a+x /out/worker/start-worker

FROM system
COPY --from=unpacked /out /opt
ENV PATH=/opt/rdma-connect/bin:$PATH LANG=C.UTF-8
USER 1000:1000
EXPOSE 8083
CMD ["/opt/worker/start-worker"]
