"""A match in play, as plain data in and out. `api.BoardApi.ask` is the one way in."""
