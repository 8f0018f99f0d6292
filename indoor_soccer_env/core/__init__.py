"""What every game shares: the simulator protocol, the arena, whole games and replays."""
