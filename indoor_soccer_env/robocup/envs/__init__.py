"""The interfaces to the RoboCup game and its drills."""
