"""One Kafka broker in KRaft mode, which asks for TLS, a client certificate and SASL."""

import base64
import json
import socket
import ssl
import uuid
from pathlib import Path

from deploy.local.processes import HOST, PROGRAMS, Process, free_port, run

USER = "earmark"
# Small, and quick to start.
JAVA = ["java", "-Xms64m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]
JAVA += ["-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
JAVA += ["-cp", f"{PROGRAMS}/kafka/*"]


class Kafka:
    def __init__(self, folder: Path, log: Path, password: str) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder
        self._password = password
        self._port = free_port()
        self._certificate = folder / "certificate.pem"
        properties = folder / "server.properties"
        self._make_certificate()
        properties.write_text("".join(f"{name}={value}\n" for name, value in self._properties().items()))
        if not (folder / "data" / "meta.properties").exists():
            self._format(properties)
        self.process = Process([*JAVA, "kafka.Kafka", properties], log, self._greets)

    @property
    def settings(self) -> dict[str, str]:
        return {
            "kafka_servers": f"{HOST}:{self._port}",
            "kafka_tls": "true",
            "kafka_ca_file": str(self._certificate),
            "kafka_certificate_file": str(self._certificate),
            "kafka_key_file": str(self._folder / "key.pem"),
            "kafka_sasl_mechanism": "SCRAM-SHA-256",
            "kafka_username": USER,
            "kafka_password": self._password,
        }

    def _greets(self) -> bool:
        """The broker completes a handshake only once it takes requests."""
        try:
            with socket.create_connection((HOST, self._port), timeout=5) as plain:
                ssl.create_default_context(cafile=self._certificate).wrap_socket(plain, server_hostname=HOST).close()
        except OSError:
            return False
        return True

    def _make_certificate(self) -> None:
        key = self._folder / "key.pem"
        request = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        subject = ["-subj", "/CN=kafka", "-addext", f"subjectAltName=IP:{HOST}", "-days", 365]
        run([*request, *subject, "-keyout", key, "-out", self._certificate])
        (self._folder / "keystore.pem").write_text(key.read_text() + self._certificate.read_text())

    def _format(self, properties: Path) -> None:
        cluster_id = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        words = ["kafka.tools.StorageTool", "format", f"--cluster-id={cluster_id}", "--config", str(properties)]
        words += ["--add-scram", f"SCRAM-SHA-256=[name={USER},password={self._password}]"]
        # Through a file, since anyone on the machine can read a command line.
        arguments = self._folder / "format.arguments"
        arguments.write_text("\n".join(json.dumps(word, ensure_ascii=False) for word in words))
        run([*JAVA, f"@{arguments}"])

    def _properties(self) -> dict[str, object]:
        controller, password = f"{HOST}:{free_port()}", self._password
        login = "org.apache.kafka.common.security"
        account = f'username="{USER}" password="{password}" user_{USER}="{password}"'
        plain = f"{login}.plain.PlainLoginModule required {account};"
        return {
            "node.id": 1,
            "process.roles": "broker,controller",
            "log.dirs": self._folder / "data",
            "listeners": f"BROKER://{HOST}:{self._port},CONTROLLER://{controller}",
            "listener.security.protocol.map": "BROKER:SASL_SSL,CONTROLLER:SASL_PLAINTEXT",
            "inter.broker.listener.name": "BROKER",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": self._folder / "keystore.pem",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self._certificate,
            "listener.name.broker.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": "PLAIN",
            "sasl.mechanism.inter.broker.protocol": "PLAIN",
            "sasl.mechanism.controller.protocol": "PLAIN",
            "listener.name.controller.plain.sasl.jaas.config": plain,
            "listener.name.broker.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256",
            "listener.name.broker.plain.sasl.jaas.config": plain,
            "listener.name.broker.scram-sha-256.sasl.jaas.config": f"{login}.scram.ScramLoginModule required;",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "log.cleaner.dedupe.buffer.size": 2**23,
            "num.network.threads": 1,
            "num.io.threads": 2,
        }
