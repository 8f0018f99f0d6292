"""Behaviours, which call one another, and the conditions that they go by.

A behaviour takes the world model and a command, and fills in the command. One that may not apply
returns whether it did. ``United(replace=...)`` swaps any function here for one in plain Python.

Numbers are metres, cycles and degrees. Those that are not the server's were tuned in matches.
"""
