"""Teams, results and tables."""
