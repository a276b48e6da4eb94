"""Measures how well rules are tested: makes small wrong changes, and sees which are noticed."""
