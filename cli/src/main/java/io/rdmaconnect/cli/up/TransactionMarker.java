package io.rdmaconnect.cli.up;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.TransactionResult;
import org.apache.kafka.common.requests.WriteTxnMarkersRequest;
import org.apache.kafka.common.utils.Utils;

/**
 * Writes a transaction's outcome to one partition, as its coordinator should have. Kafka's Admin
 * can write only an abort, so this uses the client's own classes for the request. The standalone
 * zip has the broker of the same version.
 */
final class TransactionMarker {
  private static final int TIMEOUT_MILLIS = 5000;
  private static final int MAX_RESPONSE_BYTES = 1 << 16;

  /** With this version, the broker refuses a marker that would end a later transaction. */
  private static final short TRANSACTION_VERSION = 2;

  private TransactionMarker() {}

  static void write(
      InetSocketAddress broker, TopicPartition partition, ProducerState producer, boolean commits)
      throws IOException {
    var marker =
        new WriteTxnMarkersRequest.TxnMarkerEntry(
            producer.producerId(),
            (short) (producer.producerEpoch() + 1),
            producer.coordinatorEpoch().orElse(0),
            TransactionResult.forId(commits),
            List.of(partition),
            TRANSACTION_VERSION);
    WriteTxnMarkersRequest request = new WriteTxnMarkersRequest.Builder(List.of(marker)).build();
    var header = new RequestHeader(request.apiKey(), request.version(), "rdma-connect-up", 0);
    byte[] bytes = Utils.toArray(request.serializeWithHeader(header));
    try (var socket = new Socket()) {
      socket.connect(broker, TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      var out = new DataOutputStream(socket.getOutputStream());
      out.writeInt(bytes.length);
      out.write(bytes);
      var in = new DataInputStream(socket.getInputStream());
      byte[] response = new byte[Math.clamp(in.readInt(), 0, MAX_RESPONSE_BYTES)];
      in.readFully(response);
      Set<Errors> errors =
          AbstractResponse.parseResponse(ByteBuffer.wrap(response), header).errorCounts().keySet();
      if (!errors.equals(Set.of(Errors.NONE))) {
        throw new IOException("The broker answers " + errors + " for " + partition + ".");
      }
    }
  }
}
