"""What the API offers, previews and rules."""

from base64 import b64encode
from fractions import Fraction
from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from board_support import DISPUTE, taken_apart
from cadsl.judging.fact_odds import odds
from cadsl.judging.replay import judge, open_log
from cadsl_engine.values import show
from store_support import problems
from support import ROOT, shipped

GAMES = ["counter-attack", "d20-football", "counterstrike"]
SHOT = """\
game: counter-attack
rules: season-7
player H8 at 14,0 shooting 4
keeper A1 at 18,0 saving 5 handling 6
ball: H8
"""
MARKUP = "<img src=x onerror=alert(1)>"


def replayed(text):
    return judge(*open_log(text, "test.match", shipped()))


def test_only_what_the_rules_offer_is_listed(api):
    api.open()
    assert api.offers == {
        ("home", "movement"),
        *(("H6", v) for v in ("pass", "high-pass", "long-pass")),
    }
    api.play("H6 pass H9")
    assert api.offers == {("A8", "rolls")}
    (question,) = api.view["questions"]
    assert (question["roll"]["needed"], question["roll"]["chance"]) == (["6", "*"], "1/6")
    assert question["decline"] == ["A8 declines"]


def test_what_an_open_option_could_still_change_is_told_apart(api):
    api.open(taken_apart((ROOT / "replays/d20-football/auction.match").read_text("utf-8"))[0])
    shown = api.play("referee shows C1")["log"]["lines"][-1]
    assert ("for sale" in shown["told"][0], shown["unless"]) == (True, ["Nobody bids for C1."])
    assert api.play("home bids 60")["log"]["lines"][-2] == shown | {"unless": []}


def test_the_cells_that_light_up_are_those_to_which_a_move_is_legal(api):
    text = DISPUTE.replace("pace 4", "pace 2") + "player H7 at 3,0\nhome movement\n"
    api.open(text)
    ways = api.post("answer", verb="move", who="H6", slot=0)["choices"]
    lit = {way[-1] for way in ways}
    near = [f"{x},{y}" for x in range(-1, 6) for y in range(-3, 4) if (x, y) != (2, 0)]
    assert lit == {cell for cell in near if replayed(f"{text}H6 move {cell}\n").verdict == "legal"}
    assert len(lit) == 16  # two rings, less a team-mate's hex and the one straight behind him
    assert all(replayed(f"{text}H6 move {' '.join(way)}\n").verdict == "legal" for way in ways)


def test_a_pass_is_previewed_with_its_path_its_rolls_and_its_odds(api):
    before = api.open()
    reply = api.post("answer", verb="pass", who="H6", values=[["10,0"]], preview=True)
    preview = reply["preview"]
    assert reply["lines"] == ["H6 pass 10,0"]
    assert [(roll["who"], roll["purpose"]) for roll in preview["rolls"]] == [("A8", "interception")]
    assert preview["odds"]["holder"] == {"H9": "5/6", "A8": "1/6"}
    assert "<path" in preview["svg"]
    assert api.get().json() == before


def test_a_shot_has_the_odds_of_the_command_line(api):
    api.open(SHOT)
    preview = api.post("answer", verb="shoot", who="H8", values=[["19,0"]], preview=True)["preview"]
    exact = odds(*open_log(f"{SHOT}H8 shoot 19,0\n", "test.match", shipped())[:2], "score").chances
    assert {value: Fraction(p) for value, p in preview["odds"]["score"].items()} == exact
    assert 0 < exact["1-0"] < 1
    assert {roll["who"] for roll in preview["rolls"]} == {"H8", "A1"}


def test_an_attribute_is_asked_for_when_a_rule_needs_it_and_before_a_die_is_seen(api):
    api.open(DISPUTE.replace(" tackling 4", ""))
    api.play("H6 pass H9")
    reply = api.post("roll", who="A8")
    assert (reply["stored"], reply["lines"]) == (False, [])
    assert reply["needs"] == {
        "piece": "A8", "name": "tackling", "low": 1, "high": 6, "line": "given A8 tackling"
    }  # fmt: skip
    api.play("given A8 tackling 6")
    assert api.play("A8 rolls 4")["facts"]["holder"] == "A8"


def test_the_server_rolls_the_die_of_the_rules(api, monkeypatch):
    drawn_from = []
    monkeypatch.setattr("secrets.choice", lambda faces: drawn_from.extend(faces) or faces[-1])
    api.open(DISPUTE + "H6 pass H9\n")
    assert api.post("roll", who="A8")["lines"] == ["A8 rolls *  # by the server"]
    assert "".join(drawn_from) == "11223344556*"


def test_an_illegal_line_is_refused_with_its_rule_and_may_be_let_stand(api):
    api.open(DISPUTE + "home movement\n")
    far = "H6 move 2,1 2,2 2,3 2,4 2,5"
    refusal = api.post("lines", lines=[far])["refusal"]
    verdict = replayed(f"{api.stored}{far}\n")
    assert (refusal["line"], refusal["rule"], refusal["reason"]) == (
        9,
        "movement.pace",
        verdict.reason,
    )
    assert api.get(f"/rules/{refusal['rule']}").json()["title"] == refusal["title"]
    disputed = api.play(far, keep_illegal=True)
    assert (disputed["verdict"], disputed["may_stand"], disputed["questions"]) == (
        refusal,
        True,
        [],
    )
    assert api.play('ruling stands "played on"')["facts"]["ball"] == "2,5"
    assert api.post("undo", line=api.view["undo"])["match"]["facts"]["ball"] == "2,0"
    assert problems(api.store) == []


def test_undo_is_a_rewind_that_stays_in_the_log(api):
    api.open(DISPUTE + "H6 pass H9\nA8 rolls 6\n")
    assert api.post("undo", line=api.view["undo"])["lines"] == ['ruling rewind line 8 "undo"']
    assert api.offers == {("A8", "rolls")}
    api.post("undo", line=api.view["undo"])
    assert (api.view["undo"], api.view["facts"]["holder"]) == (None, "H6")
    assert "A8 rolls 6\n" in api.stored


def test_a_moment_is_judged_again_under_another_season(api):
    api.open((ROOT / "replays/disputes/jackpot-winner.match").read_text("utf-8"))
    assert api.get("/differences", rules="season-7").json()["incidents"] == []
    (incident,) = api.get("/differences", rules="season-5").json()["incidents"]
    assert incident["kind"] == "needs-roll"
    assert api.get(f"/moments/{incident['line']}").json()["verdict"] == "legal"


def test_an_illegal_line_is_judged_again_too(api):
    text = SHOT.replace("season-7", "season-5").replace(" saving 5", "")
    view = api.open(f"{text}H8 shoot 19,0\nH8 rolls *\ngiven A1 saving 5\n")
    assert (view["verdict"]["verdict"], view["verdict"]["line"]) == ("illegal", 7)
    assert api.get("/verdict", rules="season-7", line=7).json()["verdict"] == "legal"
    assert api.get("/verdict", rules="season-5", line=7).json()["line"] == 7
    assert api.get("/verdict", rules="season-5", line=6).json()["verdict"] == "legal"


@pytest.mark.parametrize("game", GAMES)
def test_bots_play_any_game_from_its_fixture_and_only_for_their_own_sides(api, game):
    declared = api.client.get(f"/games/{game}").json()
    api.open(api.client.get(f"/games/{game}/fixtures/0").json()["text"])
    assert not api.post("bot", sides=list(declared["sides"]))["stored"]  # an official begins
    for _ in range(12):
        assert api.post("bot", sides=[*declared["sides"], *declared["officials"]])["stored"]
    assert replayed(api.stored).verdict == "legal"
    assert problems(api.store) == []


@pytest.mark.parametrize(
    "sample",
    [
        "disputes/far-post-header",
        "disputes/nutmeg-and-chase",
        "disputes/last-man-red",
        "disputes/spilled-for-a-corner",
        "d20-football/corner",
        "d20-football/foul",
        "counterstrike/airstrike",
        "counterstrike/smoke-and-assault",
    ],
)
def test_every_line_of_a_sample_can_be_put_together_from_what_is_offered(api, sample):
    text = (ROOT / f"replays/{sample}.match").read_text("utf-8")
    (position, inputs, verbs), verdict = taken_apart(text), replayed(text)
    api.open(position)
    end = verdict.line if verdict.verdict == "illegal" else len(text)
    for who, word, shapes in ((e.who, e.word, e.shapes) for e in inputs if e.line < end):
        if word == "declines":
            declines = [each["decline"] or [""] for each in api.view["questions"]]
            api.play(*next(lines for lines in declines if lines[-1] == f"{who} declines"))
        elif word == "rolls":
            assert (who, word) in api.offers
            api.play(f"{who} rolls {shapes[word][0]}")
        else:
            verb = next(
                verbs[v]
                for a, v in api.offers
                if a == who and v in verbs and verbs[v].shape in shapes
            )
            api.play(*put_together(api, verb, who, shapes[verb.shape]))
    assert api.view["facts"].items() <= verdict.facts.items()


def put_together(api, verb, who, wanted):
    cells = {each["id"]: show(tuple(each["cell"])) for each in api.view["picture"]["things"]}
    values = []
    for index, (slot, value) in enumerate(zip(verb.slots, wanted, strict=True)):
        items = []
        for item in map(show, value if slot.many else [value]):
            item = cells.get(item, item) if slot.kind == "cell" else item
            so_far = [*values, items] if items else values
            step = api.post("answer", verb=verb.name, who=who, values=so_far, slot=index)
            ways = {way[-1]: way for way in step["choices"]}
            items += ways.get(item, [item]) if step["free"] else ways[item]
        values.append(items)
    return api.post("answer", verb=verb.name, who=who, values=values)["lines"]


def test_a_file_is_opened_in_any_encoding_and_its_faults_have_their_lines(api):
    text = DISPUTE.replace("H6 at", 'H6 "Zoë" at')
    content = b64encode(text.replace("\n", "\r\n").encode("utf-16")).decode()
    assert api.open(None, base64=content)["pieces"]["H6"]["name"] == "Zoë"
    assert api.get("/log").text == text
    response = api.client.post("/matches", json={"text": DISPUTE + "H6 pas H9 H9\n"})
    assert (response.status_code, response.json()["faults"][0]["line"]) == (422, 8)


def test_the_verdicts_picture_is_a_png(api):
    api.open(DISPUTE + "H6 pass H9\nhome movement\n")
    picture = Image.open(BytesIO(api.get("/picture").content))
    assert picture.format == "PNG"
    assert len(picture.convert("RGB").getcolors(2**24)) > 20


def test_names_stay_text_in_pictures_and_file_names(api):
    text = f'home: "{MARKUP}"\n' + DISPUTE.replace("H6 at", f'H6 "{MARKUP}" at') + "H6 pass H9\n"
    view = api.open(text, name='../a"\r\nb: c.match')
    assert view["sides"]["home"] == view["pieces"]["H6"]["name"] == MARKUP
    drawn = [thing["svg"] for thing in view["picture"]["things"]]
    for svg in (*drawn, api.get("/moments/9").json()["svg"]):
        tags = {element.tag for element in ElementTree.fromstring(f"<g>{svg}</g>").iter()}
        assert len(tags) > 1
        assert not any(tag.endswith("img") for tag in tags)
    report = api.get("/report").text
    assert (MARKUP in report, "&lt;img src=x" in report) == (False, True)
    assert api.get("/log").headers["content-disposition"] == 'attachment; filename="a-b-c.match"'
