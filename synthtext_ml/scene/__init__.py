"""Photos, and the flat surfaces in them."""
