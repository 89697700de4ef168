"""Other tools' data formats."""
