"""Steps a motor and its speed controller in real time, towards a setpoint that Kafka holds.

Usage: closed_loop.py SOURCE_ADDRESS TABLE_ADDRESS SECONDS

It dials a source with signals=peer, and a sink with rdma.protocol=table and signals=target:float.
The setpoint is the newest record with the key "speed", such as {"target": 120}.
"""

import sys
import time

import numpy as np

import rdmc

RATE_HZ = 1000
STEPS_A_BLOCK = 10
SAMPLE = np.dtype([("target", "f8"), ("speed", "f8"), ("voltage", "f8"), ("limited", "?")])
UNITS = {"target": "rad/s", "speed": "rad/s", "voltage": "V"}


class Drive:
    """A motor with a lag of 50 ms and 10 rad/s to the volt, under a PI controller."""

    def __init__(self) -> None:
        self.speed = 0.0
        self.integral = 0.0

    def step(self, target: float) -> tuple[float, float, float, bool]:
        error = target - self.speed
        wanted = 0.3 * error + self.integral
        voltage = min(max(wanted, -24.0), 24.0)
        limited = voltage != wanted
        if not limited:  # The integral would otherwise wind up.
            self.integral += 10 * error / RATE_HZ
        self.speed += (10 * voltage - self.speed) / 0.05 / RATE_HZ
        return target, self.speed, voltage, limited


def simulate(source: str, table: str, seconds: float) -> float:
    drive = Drive()
    with (
        rdmc.Table(connect=table) as setpoints,
        rdmc.Sender(SAMPLE, connect=source, stream="motor", rate_hz=RATE_HZ, units=UNITS) as sender,
    ):
        setpoints.get("speed")  # The first read waits for the sink, so the clock starts after it.
        start = time.monotonic()
        for done in range(0, round(seconds * RATE_HZ), STEPS_A_BLOCK):
            time.sleep(max(start + done / RATE_HZ - time.monotonic(), 0))
            setpoint = setpoints.get("speed")
            target = 0.0 if setpoint is None else float(setpoint["target"])
            sender.send(np.array([drive.step(target) for _ in range(STEPS_A_BLOCK)], SAMPLE))
    return drive.speed


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        print(f"The motor ended at {simulate(*sys.argv[1:3], float(sys.argv[3])):.1f} rad/s.")
    except (rdmc.Error, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
