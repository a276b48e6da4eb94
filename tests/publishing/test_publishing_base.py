import json

import pytest

from cadsl.faults import InputError
from cadsl.publishing.markup import markdown, script_json
from cadsl.publishing.output import write_site
from cadsl.publishing.templating import wording
from cadsl.publishing.urls import slug


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](JaVaScRiPt&#58;alert(1))",
        "[a](data:text/html,x)",
        "[a](//example.org)",
        "![a](picture.png)",
        "\0a\0 [b](c)",
    ],
)
def test_markdown_gives_no_tag_but_the_paragraph(text):
    assert markdown(text).count("<") == 2


def test_links_lead_to_the_web_or_where_they_are_resolved():
    text = "[*a*](one), [b](two), [c <https://example.org>](https://example.org/?a&b)"
    assert markdown(text, {"one": 'x".html'}.get) == (
        '<p><a href="x&#34;.html"><em>a</em></a>, b, '
        '<a href="https://example.org/?a&amp;b">c https://example.org</a></p>\n'
    )


def test_embedded_json_cannot_close_its_script():
    value = {"name": "</script><!-- é"}
    assert "<" not in script_json(value)
    assert json.loads(script_json(value)) == value


def test_wording_is_no_format_string():
    say = wording({"In {name}": "Dans {name} {name.__class__} {other}"})
    assert say("In {name}", name="{x}") == "Dans {x} {name.__class__} {other}"


def test_slugs_are_safe_and_distinct():
    taken = set()
    assert [slug(title, taken) for title in ("../Été", "ete")] == ["ete", "ete-2"]


def test_a_rebuild_replaces_its_own_files_and_leaves_the_rest(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    write_site(tmp_path, {"a/one.html": b"1", "two.html": b"2"})
    write_site(tmp_path, {"a/one.html": b"3"})
    texts = [(tmp_path / name).read_text() for name in ("CNAME", "a/one.html", "two.html")]
    assert texts == ["mine", "3", "2"]


@pytest.mark.parametrize("built_before", [False, True])
def test_a_file_in_the_way_stops_the_build_before_it_writes(tmp_path, built_before):
    if built_before:
        write_site(tmp_path, {"index.html": b"ours"})
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match=r"index\.html.*did not write"):
        write_site(tmp_path, {"first.html": b"1", "index.html": b"ours"})
    assert (tmp_path / "index.html").read_text() == "mine"
    assert not (tmp_path / "first.html").exists()


def test_a_file_where_the_folder_should_be_is_a_fault(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="Cannot write in this folder"):
        write_site(tmp_path / "out", {"index.html": b""})
