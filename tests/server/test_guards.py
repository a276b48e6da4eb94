"""Which requests are turned away. Every one goes to the application in this process."""

from urllib.parse import quote

import pytest

import cadsl
from board_support import DISPUTE, Api
from cadsl.server.guards import MAX_BODY, access_for
from support import run_cadsl

TOKEN = "a-token-of-twenty-six-signs"
JSON = {"content-type": "application/json"}
OVERLAY = 'overlay outside "Outside":\n    text:\n        Not in the library.\n'


def add(api, **headers):
    return api.client.post("/matches", json={"text": DISPUTE}, headers=headers)


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "localhost:8000", "LOCALHOST", "[::1]:8000"])
def test_loopback_needs_no_token(api, host):
    assert add(api, host=host, origin=f"http://{host}").status_code == 201


@pytest.mark.parametrize(
    "host",
    ["other.test", "localhost.other.test", "127.0.0.1.other.test", "192.0.2.1", "", "a@localhost"],
)
def test_a_foreign_host_is_refused(api, host):
    assert add(api, host=host).status_code == 403
    assert api.client.get("http://127.0.0.1:8000/", headers={"host": host}).status_code == 403
    assert api.store.count() == 0


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.test"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:9000"},
        {"origin": "http://127.0.0.1:8000.other.test"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_write(api, headers):
    assert add(api, **headers).status_code == 403
    assert api.client.get("/matches", headers=headers).status_code == 403
    assert api.store.count() == 0


def test_a_link_from_elsewhere_opens_the_page_but_cannot_frame_it(api):
    page = api.client.get("http://127.0.0.1:8000/", headers={"sec-fetch-site": "cross-site"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_a_form_cannot_post(api):
    assert add(api, **{"content-type": "text/plain"}).status_code == 415


def test_an_oversized_request_is_refused_whether_or_not_it_gives_its_length(api):
    body = b'{"text": "' + b"#" * MAX_BODY + b'"}'
    for content in (body, iter([body[:1000], body[1000:]])):
        response = api.client.post("/matches", content=content, headers=JSON)
        assert response.status_code == 413
        assert response.json()["faults"][0]["cause"] == "This request is over 1 MB."


@pytest.mark.parametrize(
    ("host", "names"), [("0.0.0.0", []), ("::", []), ("192.0.2.1", []), ("::1", ["club.test"])]
)
def test_a_server_that_others_can_reach_makes_up_a_token(host, names):
    first, second = access_for(host, names).token, access_for(host, names).token
    assert len(first) >= 32
    assert first != second
    assert access_for("127.0.0.1").token is None


def test_nothing_is_served_without_the_token(tmp_path):
    with Api.opened(tmp_path / "store.db", access_for("0.0.0.0", ["club.test"], TOKEN)) as api:
        client, page = api.client, "http://127.0.0.1:8000/"
        for wrong in ({}, {"authorization": "Bearer no"}, {"cookie": "cadsl-token="}):
            assert add(api, **wrong).status_code == 401
            assert client.get(page, headers=wrong).status_code == 401
        assert client.get(page, params={"token": "é"}).status_code == 401
        assert api.store.count() == 0
        bearer = {"authorization": f"Bearer {TOKEN}"}
        assert add(api, **bearer, host="club.test").status_code == 201
        assert add(api, **bearer, host="192.0.2.1:8000").status_code == 200
        assert add(api, **bearer, host="other.test").status_code == 403
        opened = client.get(page, params={"token": TOKEN})
        assert str(opened.url) == page
        assert "httponly" in opened.history[0].headers["set-cookie"].lower()
        assert add(api).status_code == 200


def test_a_weak_token_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("CADSL_TOKEN", "short")
    result = run_cadsl("serve", "--port", 0, "--db", tmp_path / "store.db", timeout=60)
    assert result.returncode == 2
    assert "CADSL_TOKEN" in result.stderr


def test_no_path_in_a_request_is_read(api, tmp_path, monkeypatch):
    """The replies are refusals, and the same whether or not the files are there."""
    monkeypatch.chdir(tmp_path)
    api.open()
    client, game = api.client, "/games/counter-attack"

    def replies(path):
        logs = [DISPUTE.replace("season-7", path), f"with: {path}\n{DISPUTE}"]
        refused = [
            *(client.post("/matches", json={"text": log}) for log in logs),
            *(client.get(game, params={key: path}) for key in ("rules", "with")),
            *(client.get(f"{game}/fixtures/0", params={key: path}) for key in ("rules", "with")),
            client.post("/matches", json={"name": path}),
            client.get(f"{game}/fixtures/0", params={"team": [path, path]}),
            api.get("/differences", rules=path),
            api.get("/verdict", rules=path, line=7),
            client.get(f"/matches/{quote(path, safe='')}"),
            client.get(f"http://127.0.0.1:8000/board/{quote(path, safe='')}"),
        ]
        assert [response.status_code for response in refused] == [422] * 10 + [404] * 2
        for log in logs:
            assert client.post("/positions", json={"text": log}).json()["picture"] is None
        return [response.text for response in refused]

    paths = "outside.cadsl", str(tmp_path / "outside.cadsl")
    path, absent = paths[0], [*map(replies, paths)]
    (tmp_path / path).write_text(OVERLAY)
    (tmp_path / "outside.match").write_text(DISPUTE)
    assert cadsl.replay("outside.match", overlays=[path]).overlays == ("outside",)
    assert [*map(replies, paths)] == absent
    assert client.get("/matches/outside.match").status_code == 404
    assert client.post("/matches", json={"name": "outside.match"}).status_code == 422
    for outside in ("..%2Fassets%2Fbase.css", quote(str(tmp_path / path), safe="")):
        assert client.get(f"http://127.0.0.1:8000/board/{outside}").status_code == 404


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("lines", '"lines": []'),
        ("lines", '"lines": "H6 pass H9"'),
        ("lines", '"lines": ["H6 pass H9\\nA8 rolls 1"]'),
        ("lines", '"lines": ["# \\ud800"]'),
        ("lines", '"lines": ["H6 dances"]'),
        ("lines", '"lines": ["rules: season-5"]'),
        ("lines", '"lines": ["with: core"]'),
        ("lines", '"lines": ["H6 pass H9"], "\\ud800": 1'),
        ("lines", '"lines": ' + "[" * 5000),
        ("undo", '"line": 1'),
        ("undo", '"line": 99'),
        ("roll", '"who": "A8"'),
        ("roll", '"who": "\\ud800"'),
        ("bot", '"sides": ["nobody"]'),
        ("answer", '"verb": "dance"'),
        ("answer", '"verb": "pass"'),
        ("answer", '"verb": "pass", "who": "H6\\n\\ud800", "values": [["1,0"]]'),
        ("answer", '"verb": "pass", "who": "H6", "slot": -1'),
        ("answer", '"verb": "pass", "who": "H6", "values": [[]]'),
        ("answer", '"verb": "pass", "who": "H6", "values": [[""]]'),
        ("answer", '"verb": "pass", "who": "H6", "values": [["\\ud800"]]'),
        ("answer", '"verb": "pass", "who": "H6", "values": [["99999,0"]], "preview": true'),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_request_is_told_why_and_changes_nothing(api, route, body):
    head = api.open()["head"]
    content = f'{{"head": "{head}", {body}}}'
    response = api.client.post(f"{api.path}/{route}", content=content, headers=JSON)
    assert response.status_code in (400, 422)
    assert response.json()["faults"][0]["cause"]
    assert api.stored == DISPUTE
    assert api.play("H6 pass H9")["verdict"]["verdict"] == "legal"
