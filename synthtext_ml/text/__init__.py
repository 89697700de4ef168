"""Corpora, fonts, shaping and rasterising."""
