"""The rule language: from `.cadsl` files to a compiled rulebook."""
