"""Probabilistic Incremental Program Evolution (section 3 of the 1997 paper)."""
