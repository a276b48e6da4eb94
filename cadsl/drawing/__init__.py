"""Pictures of the board, for any game.

`stage` makes a scene from a match and its `draw` lines. `layout` turns a scene into shapes, which
`svg` and `png` both paint; `text` spells it in characters.
"""
