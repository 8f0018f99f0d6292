"""Pictures, animations and pages of either game."""
