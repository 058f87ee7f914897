"""Which errand to run next, and running it."""
