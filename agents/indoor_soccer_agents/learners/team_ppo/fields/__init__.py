"""Where TeamPPO plays: this project's games, or outside environments."""
