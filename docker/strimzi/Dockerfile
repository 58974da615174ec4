# Strimzi's Kafka image with Java 25, rdma-core and the plugin. From the repository's root:
#   ./run package
#   docker build -f docker/strimzi/Dockerfile --build-arg BASE_IMAGE=IMAGE -t YOUR_IMAGE .

# The Kafka image of your Strimzi release, as its operator's STRIMZI_KAFKA_CONNECT_IMAGES names it.
ARG BASE_IMAGE
ARG JAVA_IMAGE=eclipse-temurin:25-jre

FROM ${JAVA_IMAGE} AS java

FROM ${BASE_IMAGE} AS unpacked
USER root
COPY target/dist/kafka-connect-rdma-*.zip target/dist/rdma-connect-cli-*.zip /zips/
RUN unzip -q '/zips/*.zip' -d /zips \
    && mv -T /zips/kafka-connect-rdma-*/ /plugin \
    && mv -T /zips/rdma-connect-cli-*/ /cli

FROM ${BASE_IMAGE}
USER root
# If the base's repositories lack librdmacm, add one for Enterprise Linux 9 first.
RUN microdnf install -y libibverbs librdmacm && microdnf clean all
COPY --from=java /opt/java/openjdk /opt/java/openjdk
COPY --from=unpacked /plugin /opt/kafka/plugins/kafka-connect-rdma
COPY --from=unpacked /cli /opt/rdma-connect
ENV JAVA_HOME=/opt/java/openjdk PATH=/opt/java/openjdk/bin:/opt/rdma-connect/bin:$PATH
USER 1001
