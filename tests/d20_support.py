"""Short positions for d20 football, in which every ability is 10 unless a test says otherwise."""

from support import shipped, verdict_of

GAME = "d20-football"
WIN, LOSE = "11 11 11 11", "11 11 11 10"  # four dice against abilities of 10


def card(line):
    """Complete a line such as `H2 at 3,3 passing 15`. Shirts 1 and 16 are keepers."""
    kind = "keeper" if line.split()[0][1:] in ("1", "16") else "hero"
    abilities = shipped().load(GAME).program.roster.kinds[kind]
    return " ".join([kind, line, *(f"{a} 10" for a in abilities if a not in line.split())])


def log_of(heroes, play):
    """Both are lines with semicolons between them."""
    lines = [card(line) for line in heroes.split("; ") if line] + play.split("; ")
    return "\n".join(lines) + "\n"


def judged(heroes, play):
    return verdict_of(log_of(heroes, play), game=GAME)
