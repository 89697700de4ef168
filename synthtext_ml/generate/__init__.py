"""Sample sources, and the run that writes them to shards."""
