"""The rqt panel and run reports."""
