"""Verdicts, explanations and their wording."""
