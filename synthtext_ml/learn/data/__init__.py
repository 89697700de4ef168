"""From labelled samples to what a network is fed."""
