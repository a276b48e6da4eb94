"""Lays out a comparison's results: for the terminal, as Markdown, as JSON and as CSV."""
