"""Each interface, once for all games. They translate and validate, and hold no physics."""
