"""Puts a rule's prose together from its blocks, in whichever language they are."""

import re
from collections.abc import Callable, Iterable, Mapping

from cadsl.language.rulebook import Block, Rule

WRITTEN = ("text", "also", "notation", "reading", "correction", "switch")
SIDE = re.compile(r"^(no|yes):", re.MULTILINE)


def worded(
    rule: Rule, blocks: Iterable[Block], fill: Callable[[Block], str], on: Mapping[str, bool]
) -> Rule:
    """`fill` gives a block with its parameters filled in, and `on` how each switch is set."""
    told: dict[str, list[tuple[str, str]]] = {kind: [] for kind in WRITTEN}
    for block in blocks:
        told[block.kind].append((block.name, fill(block)))
    switches = {name: rule.switches[name]._replace(**_sides(text)) for name, text in told["switch"]}
    text, last = "\n\n".join(text for _, text in told["text"] + told["also"]), []
    for name, switch in switches.items():
        mark, sentence = f"{{{name}}}", switch.yes if on[name] else switch.no
        if mark not in text:
            last.append(sentence)
        elif sentence:
            text = text.replace(mark, sentence)
        else:
            text = re.sub(rf"[ \n]?{re.escape(mark)}", "", text)
    overruled = [switch.against for name, switch in switches.items() if on[name]]
    return rule._replace(
        text=f"{text}\n\n{' '.join(filter(None, last))}".strip(),
        readings={name: said for name, said in told["reading"] if name not in overruled},
        switches=switches,
        corrections=dict(told["correction"]),
        notation="".join(said for _, said in told["notation"]),
    )


def _sides(text: str) -> dict[str, str]:
    _, *parts = SIDE.split(text)
    return {
        side: " ".join(said.split()) for side, said in zip(parts[::2], parts[1::2], strict=True)
    }
