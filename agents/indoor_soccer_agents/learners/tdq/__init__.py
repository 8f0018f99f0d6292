"""TD(λ) Q-learning with linear networks (section 4 of the 1997 paper)."""
