"""A full match: the cycle, the referee and the restarts."""
