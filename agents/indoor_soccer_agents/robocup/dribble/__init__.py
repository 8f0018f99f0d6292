"""Dribbling: fitted value iteration, its policies, and a hand-coded baseline."""
