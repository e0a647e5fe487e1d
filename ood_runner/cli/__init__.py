"""The two commands: argument handling only."""
