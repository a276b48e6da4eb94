"""The judging tools."""
