"""Styles, placement, blending and camera effects."""
