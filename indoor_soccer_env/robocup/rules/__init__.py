"""A full match: the cycle, the players' orders, and the referee."""
