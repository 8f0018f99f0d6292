"""Indoor soccer, after Sałustowicz, Wiering and Schmidhuber (1997)."""
