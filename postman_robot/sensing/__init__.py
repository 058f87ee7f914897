"""Range fusion, features and localisation."""
