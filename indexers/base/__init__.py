"""What every indexer is built from."""
