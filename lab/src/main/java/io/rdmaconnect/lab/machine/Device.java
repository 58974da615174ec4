package io.rdmaconnect.lab.machine;

/** This host, when it has an RDMA device of its own. */
final class Device extends Host implements RdmaMachine {
  static final String ADDRESS_VARIABLE = "RDMA_LAB_ADDRESS";

  private final String address;

  Device(Workspace workspace, String address) {
    super(workspace);
    this.address = address;
  }

  @Override
  public Program start(Command command) {
    return super.start(command.env("RDMA_TEST_ADDRESS", address));
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public void close() {}
}
