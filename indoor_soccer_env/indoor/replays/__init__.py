"""Recorded games: making them, storing them and showing them."""
