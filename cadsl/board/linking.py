"""The requests that make a link of a match, and a match of a link."""

from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json, Reply, refusal
from cadsl.board.stored_matches import add_match
from cadsl.faults import InputError
from cadsl.judging.opening import open_log
from cadsl.judging.pinning import with_pin, without_pin
from cadsl.logs import links
from cadsl.logs.lines import read_lines
from cadsl.logs.reader import wanted_rules

NAME = f"{links.NAME}.match"
ADDRESS_LENGTH = 100  # allowed for what stands before the fragment


def get_link(matches: LiveMatches, id: str) -> Json:
    """One that `fits` can be sent in a chat. For any other the file is the better thing to send."""
    with matches.open(id) as live:
        source = live.source(())
    log, rulebook, _ = source.open(matches.loader)
    fragment = links.fragment_of(with_pin(source.read(), log, rulebook))
    return {"fragment": fragment, "fits": len(fragment) + ADDRESS_LENGTH < links.CHAT_LENGTH}


def open_link(matches: LiveMatches, link: str, today: bool = False) -> Reply:
    """With `today` its pin is dropped, and its version is taken as it stands here."""
    text = links.log_in(link)
    if today:
        return add_match(matches, NAME, without_pin(text))
    wanted = wanted_rules(read_lines(text, NAME), NAME)
    try:
        return add_match(matches, NAME, text)
    except InputError as problem:
        if not wanted.pin or problem.faults[0].place != wanted.places["rules"]:
            raise
    with matches.lock:
        _, rulebook, _ = open_log(without_pin(text), NAME, matches.loader)
    cause = f"This link was made under other rules than those of {rulebook.version} here."
    return refusal(409, cause, "The rules here can judge it, but their verdict may differ.")
