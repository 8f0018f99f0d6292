"""Stable-Baselines3 on indoor soccer. It needs the ``sb3`` extra."""
