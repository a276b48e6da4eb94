"""The sentences of a verdict that belong to no game. Translations are keyed by these patterns."""

LABELS = {
    "legal": "Legal",
    "illegal": "Illegal",
    "stands": "Ruled to stand",
    "true-claim": "True claim",
    "false-claim": "False claim",
    "undecided": "Undecided",
    "unreadable": "No verdict",
}

ALL_LEGAL = "Every line is legal."
NOTHING_PLAYED = "The position is legal, and nothing has been played."
NOT_ALLOWED = "Not allowed."
WANTS_TO = "{who} wants to {verb}."
STANDS = "Not allowed, but a ruling lets it stand."
ROLL_DUE = "Not settled yet: {who} has still to roll {roll}."
DIE_DUE = "Not settled yet: a die has still to be rolled {roll}."
TOO_LITTLE = "The log does not say enough for a verdict."

CLAIM_TRUE = "The claim is true."
CLAIM_FALSE = "The claim is false."
CLAIM_OPEN = "The claim is not settled yet."
CLAIM_UNKNOWN = "The claim cannot be decided."
CHANCE = "The dice still to be rolled make it true {count} times in {all}."
ONE_CHANCE = "The dice still to be rolled make it true 1 time in {all}."
CHANCE_AGAINST = (
    "It holds so far, but the dice still to be rolled overturn it {count} times in {all}."
)
ONE_CHANCE_AGAINST = "It holds so far, but the dice still to be rolled overturn it 1 time in {all}."
SURE_AGAINST = "It holds so far, but the dice still to be rolled overturn it however they fall."
SURE = "The dice still to be rolled make it true however they fall."
SOME_CHANCE = "It turns on dice that have still to be rolled."
FACT = "The {fact} is {value}."
PIECES_FACT = "For {piece}, {fact} is {value}."

NEXT_ROLL = "Next, {who} rolls {roll}."
NEXT_DIE = "Next, a die is rolled {roll}."
NEXT_CHOICE = "Next, {options}."
CAN = "{who} can {verbs}"
ANYONE = "anyone"
EITHER_CLAUSE = "{a}, or {b}"

OTHER_RULES = "{rules}: {headline}"
USUAL_RULES = "By the usual rules"
OTHER_READING = "On another reading of the rules"
UNDER = "Under {rules}"
IS_LEGAL = "This is legal."
LINE_IS_LEGAL = "Line {line} is legal."
LINE_NOT_ALLOWED = "Line {line} is not allowed."
RULES = "{game}, {version}"
RULES_WITH = "{rules}, with {overlays}"
OF_RELEASE = "{rules} as of release {release}"
RULE = "Rule: {title}"
LINE = "Line {line}: {text}"
TRANSLATED_BY = "Translation: {who}."

# Of the terminal's views.
AT_LINE = "{label} at line {line}: {text}"
CITED = "Rule {id}: {title}"
NUMBERS = "The numbers"
RESTS_ON = "What this rests on"
READINGS = "Our readings, where the rule texts leave a point open"
VERSUS = "{a} v {b}"
BY_BOTS = "Played by bots."
PLAYED = "What was played"
EARLIER = "... {count} earlier lines of play"
AFTER_ILLEGAL = "What follows rests on the illegal line {line}."
RULINGS, BREACHES, CLAIMS = "Rulings", "Every breach", "Claims"
ON_LINE = "line {line}: {text}"
LINE_TRUE, LINE_FALSE = "line {line} is true", "line {line} is false"
LINE_UNDECIDED = "line {line} is undecided"
RESTING = "(rests on line {line})"
WHO_ROLLED = "Who had a roll, and why"
ENTITLED = "{who}, {rolls}; {duty} under '{title}'"
FOR_THE = "for the {purpose}"
COMPULSORY, UNLESS_DECLINED, IF_WANTED = "compulsory", "due unless declined", "optional"
DECLINED, STILL_DUE, MISSED = "{who} (declined)", "{who} (still to roll)", "{who} (not rolled)"
BOARD_AT = "The board as line {line} found it"

AND, OR, COMMA, TERM = "{a} and {b}", "{a} or {b}", "{a}, {b}", "{a} {b}"

# Whole sentences that are made elsewhere, and recognised here.
ROLLED = "{who} rolls for the {purpose}: {dice}."
MEANT = "Did you mean {lines}?"
RULED = "The table made a ruling on line {line}."
SETS = 'Ruling: {fact} is set to {value} ("{reason}").'
SETS_LISTED = '{fact} is set to {value} ("{reason}").'
RETOLD = (ROLLED, MEANT, RULED, SETS, SETS_LISTED)
RULED_SO = 'By a ruling ("{reason}"): {state}'

# What a gap may hold. The first that fits is taken.
FRAGMENTS = (
    "{roll}, needing {faces}",
    "{roll}, which no face can make",
    FOR_THE,
    "{sum} = {total}",
    COMMA,
    OR,
    AND,
    "{face} (counts {number})",
    "die {face}",
    "{low} to {high}",
)

ALL = (
    *LABELS.values(),
    *FRAGMENTS,
    *(text for name, text in [*vars().items()] if name.isupper() and isinstance(text, str)),
)
