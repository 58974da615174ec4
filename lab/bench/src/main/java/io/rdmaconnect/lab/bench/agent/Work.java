package io.rdmaconnect.lab.bench.agent;

/** What an agent can be asked to do. */
public enum Work {
  SEND,
  SEND_PACED,
  RECEIVE,
  PING,
  ECHO,
  WRITE,
  BE_WRITTEN,
  PERFTEST,
  CONSUME,
  FRAME_COST
}
