"""The bus of a cluster: each database's outbox is relayed to Kafka, and each service reads from there."""
