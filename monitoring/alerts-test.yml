# Tests of alerts.yml: promtool test rules alerts-test.yml
rule_files: [alerts.yml]
tests:
  - name: a task fails, beside a failed task of another plugin
    interval: 1m
    input_series:
      - {series: 'rdma_worker_connector{connector="in"}', values: '1+0x20'}
      - {series: 'rdma_source_task_peers{connector="in",task="0"}', values: '1 1 1 stale'}
      - {series: 'rdma_worker_task_status{connector="in",task="0",status="running"}', values: '1 1 1 stale'}
      - {series: 'rdma_worker_task_status{connector="in",task="0",status="failed"}', values: '_ _ _ 1+0x17'}
      - {series: 'rdma_worker_task_status{connector="other",task="0",status="failed"}', values: '1+0x20'}
    promql_expr_test:
      - expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="RdmaTaskFailed"}', value: 1}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="RdmaTaskFailed"}', value: 1}
  - name: a worker goes down
    interval: 1m
    input_series:
      - {series: 'rdma_sink_task_peers{connector="in",task="0"}', values: '1 1 1 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="RdmaTaskVanished"}', value: 1}
      - expr: *firing
        eval_time: 70m
        exp_samples: []
  - name: a task moves to another worker
    interval: 1m
    input_series:
      - {series: 'rdma_source_task_peers{connector="in",task="0",instance="a"}', values: '1 1 1 stale'}
      - {series: 'rdma_source_task_peers{connector="in",task="0",instance="b"}', values: '_ _ _ _ 1+0x9'}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples: []
  - name: a link waits, flaps and fails
    interval: 1m
    input_series:
      - {series: 'rdma_source_task_link_state{connector="in",task="0",state="WAITING"}', values: '1+0x6 stale'}
      - {series: 'rdma_source_task_link_state{connector="in",task="0",state="FAILED"}', values: '_x7 1+0x9'}
      - {series: 'rdma_sink_task_reconnects_total{connector="in",task="0"}', values: '0+0x8 2+2x9'}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="RdmaNoPeer"}', value: 1}
      - expr: *firing
        eval_time: 14m
        exp_samples:
          - {labels: '{alertname="RdmaLinkFailed"}', value: 1}
          - {labels: '{alertname="RdmaLinkFlapping"}', value: 1}
  - name: a filter drops, and then the buffer overflows
    interval: 1m
    input_series:
      - {series: 'rdma_source_task_skipped_total{connector="in",task="0"}', values: '0+5x20'}
      - {series: 'rdma_source_task_dropped_total{connector="in",task="0"}', values: '0+5x8 100+5x11'}
      - {series: 'rdma_source_task_buffer_fill{connector="in",task="0"}', values: '0+0x6 1+0x9'}
      - {series: 'rdma_source_stream_missing_samples_total{connector="in",task="0"}', values: '0+0x8 55+0x9'}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples: []
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="RdmaMessagesDropped"}', value: 1}
          - {labels: '{alertname="RdmaSourceBufferFilling"}', value: 1}
          - {labels: '{alertname="RdmaSamplesMissing"}', value: 1}
  - name: records are rejected or deleted unread
    interval: 1m
    input_series:
      - {series: 'rdma_source_task_rejected_total{connector="in",task="0"}', values: '0 0 0 9 9'}
      - {series: 'rdma_sink_task_jumps_total{connector="in",task="0"}', values: '0 0 0 1 1'}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="RdmaMessagesRejected"}', value: 1}
          - {labels: '{alertname="RdmaPeerMissesRecords"}', value: 1}
  - name: Kafka and a peer stall
    interval: 1m
    input_series:
      - {series: 'rdma_source_task_stalled_seconds{connector="in",task="0"}', values: '0 0 30+60x9'}
      - {series: 'rdma_sink_task_unacknowledged{connector="in",task="0"}', values: '5+0x9'}
      - {series: 'rdma_sink_task_acknowledged_total{connector="in",task="0"}', values: '7+0x9'}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="RdmaSourceStalled"}', value: 1}
          - {labels: '{alertname="RdmaSinkStalled"}', value: 1}
