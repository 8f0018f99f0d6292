"""The server's dynamics: what commands do, and how players and the ball move."""
