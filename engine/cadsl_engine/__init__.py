"""The game-neutral runtime that rule files compile into. Internal: use `import cadsl`."""

__all__: list[str] = []
