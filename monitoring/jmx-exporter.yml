# Rules for Prometheus's JMX exporter. To export the worker's own metrics too, merge them into your file.
includeObjectNames: ["io.rdmaconnect:*", "kafka.connect:type=connector-task-metrics,*", "kafka.connect:type=connector-metrics,*"]
rules:
  # The worker's own status of a task outlives the task, and so shows that it has failed.
  - pattern: 'kafka\.connect<type=connector-task-metrics, connector="?(.*?)"?, task=(\d+)><>status: (\w+)'
    name: rdma_worker_task_status
    type: GAUGE
    value: 1
    labels: {connector: $1, task: $2, status: $3}
  - pattern: 'kafka\.connect<type=connector-metrics, connector="?(.*?)"?><>connector-class: io\.rdmaconnect\.'
    name: rdma_worker_connector
    type: GAUGE
    value: 1
    labels: {connector: $1}

  - pattern: 'io\.rdmaconnect<type=(source|sink)-task, connector="(.*)", task=(\d+)><>link_state: (\w+)'
    name: rdma_$1_task_link_state
    attrNameSnakeCase: true
    type: GAUGE
    value: 1
    labels: {connector: $2, task: $3, state: $4}
  - pattern: 'io\.rdmaconnect<type=(source|sink)-task, connector="(.*)", task=(\d+)><>condition: (\w+)'
    name: rdma_$1_task_condition
    attrNameSnakeCase: true
    type: GAUGE
    value: 1
    labels: {connector: $2, task: $3, condition: $4}
  - pattern: 'io\.rdmaconnect<type=source-stream, connector="(.*?)", task=(\d+), stream="(.*)"><>condition: (\w+)'
    name: rdma_source_stream_condition
    attrNameSnakeCase: true
    type: GAUGE
    value: 1
    labels: {connector: $1, task: $2, stream: $3, condition: $4}

  - pattern: 'io\.rdmaconnect<type=(source|sink)-task, connector="(.*)", task=(\d+)><>(listening|peers|buffer_fill|in_flight|unacknowledged|unconfirmed_bytes|stalled_seconds|backlog|latency_seconds_max|samples_per_second|last_sample_age_seconds): '
    name: rdma_$1_task_$4
    attrNameSnakeCase: true
    type: GAUGE
    labels: {connector: $2, task: $3}
  - pattern: 'io\.rdmaconnect<type=(source|sink)-task, connector="(.*)", task=(\d+)><>(?!link_|last_rejection)(\w+): '
    name: rdma_$1_task_$4_total
    attrNameSnakeCase: true
    type: COUNTER
    labels: {connector: $2, task: $3}

  - pattern: 'io\.rdmaconnect<type=source-stream, connector="(.*?)", task=(\d+), stream="(.*)"><>(peers|in_flight|unacknowledged|latency_seconds_max|samples_per_second|last_sample_age_seconds): '
    name: rdma_source_stream_$4
    attrNameSnakeCase: true
    type: GAUGE
    labels: {connector: $1, task: $2, stream: $3}
  - pattern: 'io\.rdmaconnect<type=source-stream, connector="(.*?)", task=(\d+), stream="(.*)"><>(?!last_rejection)(\w+): '
    name: rdma_source_stream_$4_total
    attrNameSnakeCase: true
    type: COUNTER
    labels: {connector: $1, task: $2, stream: $3}
