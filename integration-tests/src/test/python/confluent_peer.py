"""Reads and writes Avro topics with Confluent's client, which shares no code with the product.

Usage: confluent_peer.py BROKER REGISTRY TOPIC read|write COUNT

`read` prints each value as a line of JSON, with floats as Python's text for them.
"""

import json
import sys

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

SETPOINT = {
    "type": "record",
    "name": "Setpoint",
    "namespace": "lab",
    "fields": [
        {"name": "sequence", "type": "int"},
        {"name": "origin_ns", "type": {"type": "long", "logicalType": "timestamp-micros"}},
        {"name": "power", "type": "double", "unit": "W"},
        {"name": "gain", "type": ["float", "null"], "default": 1.0},
        {"name": "tap", "type": ["null", "long"], "default": None},
        {"name": "closed", "type": "boolean"},
    ],
}


def exact(value):
    if isinstance(value, dict):
        return {name: exact(item) for name, item in value.items()}
    if isinstance(value, list):
        return [exact(item) for item in value]
    return repr(value) if isinstance(value, float) else value


def read(broker, registry, topic, count):
    deserialize = AvroDeserializer(registry)
    consumer = Consumer({"bootstrap.servers": broker, "group.id": topic + "-python"})
    consumer.assign([TopicPartition(topic, 0, 0)])
    for _ in range(count):
        record = consumer.poll(60)
        if record is None or record.error():
            sys.exit(f"No record: {record and record.error()}")
        value = deserialize(record.value(), SerializationContext(topic, MessageField.VALUE))
        print(json.dumps(exact(value)))
    consumer.close()


def write(broker, registry, topic, count):
    serialize = AvroSerializer(registry, json.dumps(SETPOINT))
    producer = Producer({"bootstrap.servers": broker, "enable.idempotence": True})
    for n in range(count):
        setpoint = {
            "sequence": n,
            "origin_ns": n,
            "power": n / 7,
            "gain": 0.25,
            "tap": -(2**63) + n,
            "closed": n % 2 == 0,
        }
        producer.produce(topic, serialize(setpoint, SerializationContext(topic, MessageField.VALUE)))
    if producer.flush(60) > 0:
        sys.exit("The broker did not take every record.")


if __name__ == "__main__":
    broker, url, topic, action, count = sys.argv[1:]
    {"read": read, "write": write}[action](broker, SchemaRegistryClient({"url": url}), topic, int(count))
