import pytest

from cadsl.faults import InputError
from cadsl.league.cards import Card, card_files, read_cards
from support import shipped

HEADING = "number,name,pace,dribbling,heading,high-pass,resilience,shooting,tackling"
ROW = "7,Zoë Müller,5,4,3,5,4,6,1"
PLAIN = f"{HEADING}\n{ROW}\n"
RATINGS = dict(zip(HEADING.split(",")[2:], [5, 4, 3, 5, 4, 6, 1], strict=True))
ZOE = Card(7, "Zoë Müller", "player", RATINGS, {})


def program():
    return shipped().load("counter-attack").program


def read(tmp_path, content):
    path = tmp_path / "my_team.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_cards(path, program())


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", " , "),
        PLAIN.replace("\n", "\r"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\xeb", "e\u0308"),
        PLAIN.replace("\n", "\r\n").encode("cp1252"),
        "sep=;\n" + PLAIN.replace(",", ";").replace(";5", ";5,0"),
        PLAIN.replace(",4", ",4.0"),
        f"Our team, by pace,,\n,,,\n\n{HEADING}\n,,,,\n{ROW},,\n\n{HEADING}\n",
        PLAIN.replace("high-pass", "High Pass").replace("pace", "PACE (1-6)"),
        PLAIN.replace("number,name", "No.,Player"),
        "\n".join(",".join(reversed(line.split(","))) for line in (HEADING, ROW)),
        f"{HEADING},Aerial Ability,saving,handling\n{ROW},-,0,n/a",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, content):
    found = read(tmp_path, content)
    assert (found.name, found.cards) == ("My Team", [ZOE])
    assumed = content == PLAIN.replace("\n", "\r\n").encode("cp1252")
    assert ["Windows-1252" in note for note in found.notes] == [True] * assumed


def test_the_ratings_show_the_kind_and_the_rows_give_the_numbers(tmp_path):
    found = read(
        tmp_path,
        "name,pace,dribbling,high-pass,resilience,aerial,saving,handling,leniency,bench\n"
        '"Ivo ""Cat"" Pell",4,2,5,5,4,6,3,,TRUE\nUna Marl,,,,,,,,2,\n',
    )
    assert [(*card[:3], card.state) for card in found.cards] == [
        (1, "Ivo 'Cat' Pell", "keeper", {"bench": True}),
        (2, "Una Marl", "referee", {}),
    ]


def test_whatever_is_passed_over_is_mentioned(tmp_path):
    found = read(tmp_path, f"{HEADING},club\n{ROW},Leith\nSaved on Friday\n")
    assert found.cards == [ZOE]
    assert "'club' is not used" in found.notes[0]
    assert ":3:1: this row rates nothing" in found.notes[1]


@pytest.mark.parametrize(
    ("content", "place", "words"),
    [
        (PLAIN.replace(",6,", ",7,"), (2, 8), "Row 2, column 'shooting': '7' cannot be"),
        (PLAIN.replace(",6,", ",4.5,"), (2, 8), "from 1 to 6"),
        (PLAIN.replace(",6,", ",1.000,"), (2, 8), "'1.000' cannot be"),
        (PLAIN.replace(",6,", ",,"), (2, 8), "this cell is empty"),
        (PLAIN.replace("Zoë Müller", "Müller, Zoë"), (2, 10), "more cells than"),
        (PLAIN.replace("Zoë Müller", "\x1b[2J"), (2, 2), "[2J' is no name"),
        (PLAIN.replace("Zoë Müller", ""), (2, 2), "this cell is empty"),
        (PLAIN.replace(",6,", ",#N/A,"), (2, 8), "'#N/A' cannot be"),
        (PLAIN.replace("dribbling", "dribling"), (1, 1), "Is it 'dribling'?"),
        (PLAIN.replace("heading", "Pace"), (1, 5), "both the pace"),
        (f"{PLAIN}{ROW}", (3, 1), "row 2 has the number 7 too"),
        (f"{HEADING},kind\n{ROW},keeper", (2, 5), "a keeper has no heading"),
        (f"{HEADING},kind\n{ROW},striker", (2, 10), "no kind 'striker'"),
        (f"{HEADING},bench\n{ROW},maybe", (2, 10), "Write yes or no"),
        (HEADING, (1, 1), "no cards"),
        (ROW, (1, 1), "names the columns"),
    ],
)
def test_a_fault_names_its_row_column_and_cause(tmp_path, content, place, words):
    with pytest.raises(InputError) as raised:
        read(tmp_path, content)
    (fault,) = raised.value.faults
    assert fault.place[1:] == place
    assert words in str(fault)


def test_the_shipped_teams_are_level_and_no_name_is_used_twice():
    files = card_files(shipped().library, "counter-attack")
    sets = {name: read_cards(path, program()).cards for name, path in files.items()}
    names = [card.name for cards in sets.values() for card in cards]
    assert len(set(names)) == len(names)
    assert [card.attributes["leniency"] for card in sets.pop("referees")] == [2, 3, 4, 5]
    assert len(sets.pop("pool")) == 64
    totals = {
        tuple(
            sum(c.attributes.get(rated, 0) for c in cards if c.state.get("bench", False) == bench)
            for rated in program().roster.attributes
            for bench in (False, True)
        )
        for cards in sets.values()
    }
    assert (len(sets), len(totals)) == (6, 1)
