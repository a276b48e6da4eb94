"""Logs: the `.match` notation."""
