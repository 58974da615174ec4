# Prometheus alerts on the metrics of jmx-exporter.yml.
groups:
  - name: kafka-connect-rdma
    rules:
      - alert: RdmaTaskFailed
        expr: rdma_worker_task_status{status="failed"} and on (connector) rdma_worker_connector
        labels: {severity: critical}
        annotations:
          summary: Task {{ $labels.task }} of {{ $labels.connector }} has failed.
          description: The task's status in the REST API gives the cause and remedy. Mend it and restart the task.
      - alert: RdmaTaskVanished
        expr: |
          group by (connector, task) (last_over_time(rdma_source_task_peers[1h]) or last_over_time(rdma_sink_task_peers[1h]))
          unless group by (connector, task) (rdma_source_task_peers or rdma_sink_task_peers)
          unless on (connector, task) rdma_worker_task_status{status=~"paused|failed"}
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Task {{ $labels.task }} of {{ $labels.connector }} no longer runs on any worker.
          description: Its worker is down or has lost the brokers, or the connector was stopped or deleted. The alert ends after an hour.
      - alert: RdmaLinkFailed
        expr: rdma_source_task_link_state{state="FAILED"} or rdma_sink_task_link_state{state="FAILED"}
        labels: {severity: critical}
        annotations:
          summary: The link of {{ $labels.connector }} task {{ $labels.task }} has failed for good.
          description: The task's status and its LinkDetail attribute give the cause and remedy. Mend it and restart the task.
      - alert: RdmaNoPeer
        expr: rdma_source_task_link_state{state="WAITING"} or rdma_sink_task_link_state{state="WAITING"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The link of {{ $labels.connector }} task {{ $labels.task }} has no peer.
          description: Its LinkDetail attribute and the worker's log say what it waits for.
      - alert: RdmaLinkFlapping
        expr: increase(rdma_source_task_reconnects_total[10m]) > 5 or increase(rdma_sink_task_reconnects_total[10m]) > 5
        labels: {severity: warning}
        annotations:
          summary: Peers of {{ $labels.connector }} task {{ $labels.task }} keep reconnecting.
          description: Look for the reason of each disconnect in the worker's log, and run rdma-connect doctor at both ends.
      - alert: RdmaMessagesDropped
        expr: increase(rdma_source_task_dropped_total[5m]) - increase(rdma_source_task_skipped_total[5m]) > 0.5
        labels: {severity: critical}
        annotations:
          summary: The buffer of {{ $labels.connector }} task {{ $labels.task }} overflowed.
          description: Kafka is slow or down, or the connector is paused. Raise rdma.buffer.bytes, tune the producer or use a ring.
      - alert: RdmaSamplesMissing
        expr: increase(rdma_source_stream_missing_samples_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Samples are missing from stream {{ $labels.stream }} of {{ $labels.connector }}.
          description: The header rdma.gap marks each place.
      - alert: RdmaMessagesRejected
        expr: increase(rdma_source_task_rejected_total[5m]) > 0 or increase(rdma_sink_task_rejected_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: The data of {{ $labels.connector }} task {{ $labels.task }} is being rejected.
          description: The worker's log and the error or dead-letter topic give the reasons. Check format, signals and Kafka's size limits.
      - alert: RdmaPeerMissesRecords
        expr: increase(rdma_sink_task_jumps_total[5m]) > 0 or increase(rdma_sink_task_rejected_by_peer_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: The peer of {{ $labels.connector }} task {{ $labels.task }} does not get every record.
          description: Retention deleted records before the sink read them, or the peer rejects them. The worker's log says which.
      - alert: RdmaSourceBufferFilling
        expr: rdma_source_task_buffer_fill > 0.8
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The buffer of {{ $labels.connector }} task {{ $labels.task }} is nearly full.
          description: Kafka takes records more slowly than the peers send them.
      - alert: RdmaSourceStalled
        expr: rdma_source_task_stalled_seconds > 60
        labels: {severity: critical}
        annotations:
          summary: Kafka confirms no record of {{ $labels.connector }} task {{ $labels.task }}.
          description: The task's LinkDetail attribute and the worker's log name the topic and the remedy.
      - alert: RdmaSinkStalled
        expr: rdma_sink_task_unacknowledged > 0 and increase(rdma_sink_task_acknowledged_total[2m]) == 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: The peer of {{ $labels.connector }} task {{ $labels.task }} acknowledges nothing.
          description: The peer is absent or has stopped reading, or a paced replay has reached a long pause.
