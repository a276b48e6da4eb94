"""Matches as any store keeps them, and a store in memory. This needs no database."""
