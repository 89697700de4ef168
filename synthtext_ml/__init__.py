"""Synthetic multi-language scene text."""
