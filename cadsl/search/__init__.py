"""Finds rules by a player's words."""
