"""Routes, the learned skill and the safety guard."""
