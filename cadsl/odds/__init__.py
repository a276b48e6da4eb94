"""Exact chances, for verdicts, the board, rulebooks and proposals alike."""
