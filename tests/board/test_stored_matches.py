"""Opening files, the list of matches, own cards, and what is kept in memory."""

from base64 import b64encode

import pytest

from board_support import DISPUTE, InMemory
from cadsl.board import live_matches
from cadsl.board.live import LiveMatch
from cadsl.store.matches import Store
from support import ROOT

GAME = "/games/counter-attack"
ILLEGAL = DISPUTE + "home movement\nH6 move 2,1 2,2 2,3 2,4 2,5\n"
GOAL = """\
title: Zoë's winner
date: 2026-03-01
game: counter-attack
home: Owls
player H8 at 14,0 shooting 4
keeper A1 at 18,0 saving 1 handling 1
ball: H8
H8 shoot 19,0
H8 rolls 6
A1 rolls 1
"""


@pytest.fixture(params=["memory", "database"])
def anywhere(request, tmp_path):
    if request.param == "memory":
        yield InMemory()
    else:
        with Store(str(tmp_path / "store.db"), create=True) as store:
            yield InMemory(store)


def added(api, text):
    return api.client.post("/matches", json={"text": text}).json()


def listed(api, **query):
    return api.client.get("/matches", params=query).json()["matches"]


def test_a_file_is_shown_as_it_is_though_its_match_has_grown(anywhere):
    first = anywhere.open(ILLEGAL)["id"]
    assert added(anywhere, ILLEGAL)["longer"] is None
    anywhere.play('ruling stands "played on"')
    anywhere.play("H9 move 10,1", "given H9 pace 4")
    longer, cut = {"id": first, "lines": 12}, ILLEGAL + 'ruling stands "played on"\n'
    for text, verdict in ((ILLEGAL, "illegal"), (cut, "legal"), (DISPUTE + "\n", "legal")):
        found = added(anywhere, text)
        assert (found["verdict"], found["longer"]) == (verdict, longer)
        assert found["id"] == added(anywhere, text)["id"] != first
    anywhere.open(ILLEGAL)
    anywhere.post("undo")
    assert anywhere.open(ILLEGAL)["verdict"]["verdict"] == "illegal"


def test_matches_are_listed_latest_played_first_and_can_be_searched_and_named(anywhere, wait):
    anywhere.open(GOAL)
    wait(1)
    anywhere.open(ILLEGAL, name="far.match")
    wait(1)
    anywhere.open(GOAL)
    shown = [[each[key] for key in ("title", "score", "state")] for each in listed(anywhere)]
    assert shown == [["far", "0-0", "illegal"], ["Zoë's winner", "1-0", "in-play"]]
    anywhere.post("undo")
    (latest,) = listed(anywhere, most=1)
    assert (latest["score"], latest["date"]) == ("0-0", "2026-03-01")
    assert anywhere.note("name", title=" The\n100% final ")["match"]["title"] == "The 100% final"
    for words, found in (("ZOE owls", 1), ("100%", 1), ("%", 1), ("_", 0), ("player", 2)):
        assert len(listed(anywhere, search=words)) == found


def test_own_cards_are_read_as_a_spreadsheet_saves_them_and_play(api):
    text = (ROOT / "rules/counter-attack/cards/leith.csv").read_text("utf-8")
    saved = text.replace(",", ";").replace("\n", "\r\n").encode("utf-16")
    own = {"name": "my_club.csv", "base64": b64encode(saved).decode()}
    found = api.client.post(f"{GAME}/cards", json=own).json()
    assert found["cards"] == api.client.get(GAME).json()["cards"]["leith"]
    start = api.client.post(f"{GAME}/fixtures/0", json={"teams": [own, "porto"]}).json()
    assert api.open(start["text"])["sides"] == {"home": "My Club", "away": "Porto"}
    faulty = {"name": "/etc/cards.csv", "text": text.replace("keeper,4", "keeper,9", 1)}
    (fault,) = api.client.post(f"{GAME}/cards", json=faulty).json()["faults"]
    assert (fault["line"], "'pace'" in fault["cause"]) == (2, True)
    for team in ({"text": text}, {"name": "a", "path": "b"}, {"name": 1}, 7):
        assert api.client.post(f"{GAME}/fixtures/0", json={"deck": team}).status_code == 400


def test_the_draft_shows_four_cards_from_the_pool(api):
    declared = api.client.get(GAME).json()
    draft = declared["fixtures"].index("draft")
    api.open(api.client.post(f"{GAME}/fixtures/{draft}", json={"deck": "pool"}).json()["text"])
    while not (pickers := [who for who, verb in api.offers if verb == "picks"]):
        assert api.post("bot", sides=["home", "away", "referee"])["stored"]
    choices = api.post("answer", verb="picks", who=pickers[0], slot=0)["choices"]
    cards = [api.view["pieces"][card] for (card,) in choices]
    pool = {card["name"]: card["attributes"] for card in declared["cards"]["pool"]}
    assert [card["attributes"] for card in cards] == [pool[card["name"]] for card in cards]
    assert len(cards) == 4


def test_matches_in_play_are_not_replayed_until_memory_is_short(api, monkeypatch):
    paths = [f"/matches/{added(api, f'{DISPUTE}# {n}')['id']}" for n in range(20)]
    loaded = []
    monkeypatch.setattr(live_matches, "LiveMatch", lambda *a: loaded.append(a) or LiveMatch(*a))
    for path in paths * 2:
        api.client.get(path)
    assert len(loaded) == 20
    monkeypatch.setattr(live_matches, "MAX_WEIGHT", 1)
    for path in paths[:2] * 2:
        api.client.get(path)
    assert len(loaded) == 23
