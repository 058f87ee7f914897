"""The names of the coordination methods, apart from their code, which is slow to import."""

LEARNED_METHODS = ("rbi", "hq", "weighed")
METHODS = (*LEARNED_METHODS, "heuristic")
