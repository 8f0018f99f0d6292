"""The interfaces to indoor soccer. They translate and validate, and hold no physics."""
