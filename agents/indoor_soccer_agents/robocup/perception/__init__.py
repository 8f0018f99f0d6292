"""The world model, and how a player keeps it up to date from what it sees."""
