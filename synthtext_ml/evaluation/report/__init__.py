"""The page and the table of an evaluation's errors."""
