"""Policies: how any of them is called, checked against a game, mixed and seated."""
