"""The postman-robot command."""
