"""Comparing real crops with a recipe's."""
