"""Simulated bodies, letters, batteries and training environments."""
