"""Types and plumbing that every layer shares."""
