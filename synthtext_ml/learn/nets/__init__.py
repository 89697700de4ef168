"""The bare text networks."""
