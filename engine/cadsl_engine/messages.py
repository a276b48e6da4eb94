"""What the engine itself says to players. A gap called `verb` holds the word of a verb."""

NOT_NOW = "{who} cannot {verb} at this point."
NOBODY_NOW = "Nobody can {verb} at this point."
NO_ROLL = "{who} has no roll to make at this point."
NOTHING_TO_DECLINE = "{who} has nothing to decline."
ROLL_FIRST = "{who} must first roll {roll}."
HOW_TO_DECLINE = "To give that roll up, write '{who} declines'."
NO_DECLINING = "{who} may not decline the roll {roll}."
GAME_OVER = "The game is over: nothing more can be played."
OFF_THE_BOARD = "{piece} is not on the board."
NO_SUCH_FACE = "This die cannot show {face}: it shows {faces}."

OUT_OF_PLACE = (NOT_NOW, NOBODY_NOW, NO_ROLL, NOTHING_TO_DECLINE)  # these give no cause
ALL = (
    *OUT_OF_PLACE,
    ROLL_FIRST,
    HOW_TO_DECLINE,
    NO_DECLINING,
    GAME_OVER,
    OFF_THE_BOARD,
    NO_SUCH_FACE,
)
