"""The stored data set: Parquet shards and a manifest."""
