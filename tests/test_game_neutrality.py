"""All game logic is in the rule files, so the Python has no use for a game's words."""

import ast
import re

from support import ROOT

WORDS = re.compile(
    r"\b(tackl\w*|nutmeg\w*|offside|(goal)?keepers?|goals?|jackpot|dribbl\w*|foul\w*|referee|zois?"
    r"|intercept\w*|penalty|ball|pitch|kick\w*|shoot\w*|starshell|platoons?|tanks?|overwatch)\b"
)


def game_words(source):
    """Docstrings and comments may give an example from a game; names and strings may not."""
    tree, found = ast.parse(source), set()
    prose = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        texts = [value for _, value in ast.iter_fields(node) if isinstance(value, str)]
        for text in texts if id(node) not in prose else ():
            spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).lower()
            found |= {word[0] for word in WORDS.finditer(spaced)}
    return found


def test_the_search_finds_words_in_names_and_strings():
    source = 'def is_offside(x):\n    """A tackle."""\n    return GoalKeeper(x) == "ball"'
    assert game_words(source) == {"offside", "goal", "keeper", "ball"}


def test_no_game_is_named_in_the_python():
    files = [*(ROOT / "cadsl").rglob("*.py"), *(ROOT / "engine").rglob("*.py")]
    found = {str(file.relative_to(ROOT)): game_words(file.read_text("utf-8")) for file in files}
    assert len(found) > 50
    assert {file: words for file, words in found.items() if words} == {}


def test_no_game_is_named_in_the_boards_scripts():
    files = sorted((ROOT / "site" / "board").glob("*.js"))
    code = {file.name: re.sub(r"(?m)(^|\s)//.*", "", file.read_text("utf-8")) for file in files}
    assert len(code) > 10
    assert {name: found[0] for name, text in code.items() if (found := WORDS.search(text))} == {}
