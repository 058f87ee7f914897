"""The agents of Faihe's thesis, as it describes them, and its experiments."""
