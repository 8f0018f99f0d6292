"""The real server's side of things: its messages and its logs."""
