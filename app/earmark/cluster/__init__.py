"""Running one service as a process of its own, on Kafka, PostgreSQL and S3."""
