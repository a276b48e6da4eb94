"""Tests rule files: their examples, their coverage and their mutants."""
