"""Makes the plain build: the rules' code with its small calls and its generators opened up.

Everything is still worked out in the same order, pays the same steps and keeps its line. So the
plain build does just what the observed one does, at the limits and in a fault too.
"""

import ast
import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import eq, is_, is_not, ne
from typing import Any

from cadsl_engine import inlined, limits
from cadsl_engine.boards import BOARDS
from cadsl_engine.conditions import as_tests
from cadsl_engine.primitives import MATCH_METHODS
from cadsl_engine.program import REBIND, Program
from cadsl_engine.purity import Purity
from cadsl_engine.stages import in_stages
from cadsl_engine.state import AT, MATCH, SIDE

SMALL = 400  # nodes of syntax in a routine that is copied, with the routines copied into it
GROWTH = 1  # nodes that may be copied in all, for each character of the code

Node = Any
Block = list[Node]

_LOAD, _STORE = ast.Load(), ast.Store()
_ATOMS = (ast.Name, ast.Constant)
_KNOWN: dict[type, Any] = {ast.Eq: eq, ast.NotEq: ne, ast.Is: is_, ast.IsNot: is_not}
_SELDOM_RUN = ("refuse", "bar")
_EXHAUSTIVE = ("highest", "in_order", "lowest", "sum")  # a list serves these as a generator does


def optimise(program: Program, called: frozenset[str] | None = None) -> ast.Module:
    """The routines that an observer needs `called` are neither copied nor remembered."""
    module = in_stages(program, called or frozenset())
    wrappers = {
        each.targets[0].id: each.value.func.id for each in _of_kind(ast.Assign, module.body)
    }
    wrappers |= dict.fromkeys(called or (), "")
    functions = _of_kind(ast.FunctionDef, module.body)
    functions += (tests := as_tests(functions, wrappers))
    routines = {each.name: _Routine(each) for each in functions}
    purity = Purity(program, {name: each.nodes for name, each in routines.items()}, wrappers)
    routines = {name: each for name, each in routines.items() if name not in wrappers}
    for each in _of_kind(ast.FunctionDef, ast.parse(inspect.getsource(inlined)).body):
        routines[each.name] = _Routine(each, primitive=True)
    del routines["no_item"]
    if not BOARDS[program.board.kind].directions:
        del routines["distance"]  # too many points to keep their distances
    # Only an observer of calls takes changes back.
    fixed = {} if called is not None else {"trail": ast.Constant(None, lineno=1, col_offset=0)}
    inliner = _Inliner(program, routines, purity, GROWTH * len(program.code), fixed)
    for function in functions:
        inliner.in_phase = function.name in program.phases.values()
        function.body = inliner.block(function.body)
    # A region that pays steps has to pay them again in each match.
    regions = [name for name, kind in wrappers.items() if kind == "Region"]
    again = [f"{name}.reset()" for name in regions if not purity.is_constant(name)]
    again += [f"global {name}; {name} = {value}" for value, name in inliner.globals.items()]
    rebind = ast.parse("\n    ".join([f"def {REBIND}():", *again, f"pass\n{REBIND}()"]))
    return ast.Module([*module.body, *tests, *rebind.body], [])


def _of_kind(kind: type, nodes: Iterable[Node]) -> Block:
    return [node for node in nodes if type(node) is kind]


def _callee(node: Node) -> str | None:
    return getattr(node.func, "id", None) if type(node) is ast.Call else None


def _passes_on(function: Node) -> bool:
    """Whether all that a lambda does is to hand its arguments to a routine."""
    given = [getattr(each, "id", None) for each in getattr(function.body, "args", ())]
    is_routine = (_callee(function.body) or "").startswith("routine")
    return is_routine and given == [each.arg for each in function.args.args]


def _is_sign(node: Node) -> bool:
    """Whether it is sure to be 1, 0 or -1."""
    if type(node) is ast.IfExp:
        return _is_sign(node.body) and _is_sign(node.orelse)
    return type(node) is ast.Constant and node.value in (1, 0, -1)


def _renamed(block: Block, value: Node, targets: Block, held: int) -> bool:
    """Spare a copy: have the statements that work out a value use its target from the start."""
    old, new = getattr(value, "id", ""), getattr(targets[0], "id", "")
    if not (old.startswith("held") and int(old[4:]) > held and new and len(targets) == 1):
        return False
    names = [_of_kind(ast.Name, ast.walk(statement)) for statement in block]
    first = next(at for at, each in enumerate(names) if any(name.id == old for name in each))
    later = names[first + (type(block[first]) is ast.Assign) :]
    if any(name.id == new for each in later for name in each):
        return False
    for name in (name for each in names for name in each if name.id == old):
        name.id = new
    return True


def _on_line(tree: Node, line: int) -> Node:
    for node in ast.walk(tree):
        node.lineno = node.end_lineno = line  # type: ignore[attr-defined]
    return tree


class _Routine:
    """What there is to know about copying one function."""

    def __init__(self, function: ast.FunctionDef, *, primitive: bool = False) -> None:
        self.nodes = nodes = list(ast.walk(function))
        names = _of_kind(ast.Name, nodes)
        self.primitive = primitive
        self.parameters = [each.arg for each in function.args.args]
        self.defaults = function.args.defaults
        self.body: Block = function.body[bool(ast.get_docstring(function, clean=False)) :]
        self.assigned = dict.fromkeys(name.id for name in names if type(name.ctx) is ast.Store)
        self.named = [name.id for name in names]
        self.breaks = bool(_of_kind(ast.Break, nodes))
        returns = _of_kind(ast.Return, nodes)
        self.straight = returns in ([], self.body[-1:])
        self.uses_at_once = primitive and function.name in ("opponent", "pieces")
        self.size = len(nodes)
        if _of_kind(ast.Lambda, nodes) or len(returns) > _returns_outside_loops(self.body):
            self.size += SMALL


def _returns_outside_loops(body: Block) -> int:
    branches = [each.body + each.orelse for each in _of_kind(ast.If, body)]
    return len(_of_kind(ast.Return, body)) + sum(map(_returns_outside_loops, branches))


@dataclass
class _Frame:
    """A function being copied: what its names stand for, and where a `return` puts its value."""

    names: dict[str, Node] = field(default_factory=dict)
    primitive: bool = False
    result: Node = None


@dataclass
class _Generator:
    """One that a primitive was given. Its loops take the place of the primitive's own."""

    node: Node
    frame: _Frame


@dataclass
class _Inliner:
    """An expression becomes statements, added to `out`, and a simpler expression to follow them."""

    program: Program
    routines: dict[str, _Routine]
    purity: Purity
    allowance: int
    fixed: Mapping[str, Node]  # globals whose values are known already
    globals: dict[str, str] = field(default_factory=dict)  # the name of each value
    frame: _Frame = field(default_factory=_Frame)
    sizes: dict[str, int] = field(default_factory=dict)
    in_phase: bool = False
    line: int = 1
    held: int = 0  # temporary variables in use
    aside: int = 0  # those that are used only once

    def block(self, statements: Block) -> Block:
        out: Block = []
        rest, bars = iter(statements), None
        for statement in rest:
            held, line = self.held, self.line
            self.line = line if self.frame.primitive else statement.lineno
            if type(statement) is ast.Assign and _callee(statement.value) == "upcoming":
                bars = self._bar(statement, next(rest), bars or self._look_ahead(out))
            else:
                bars = None
                self._statement(statement, out)
            self.held, self.line = held, line
        return out

    def _look_ahead(self, out: Block) -> Block:
        """Once for a run of bars. Gives the block in which the next input is known."""
        out += self._parsed("ahead = match.source.upcoming")
        out += self._parsed("if ahead is not None: word = ahead.word")
        bars: Block = out[-1].body
        return bars

    def _bar(self, asking: Node, barring: Node, out: Block) -> Block:
        author, words = self._copy(asking.targets[0]).id, ast.literal_eval(asking.value.args[0])
        out += self._parsed(f"if word in {words!r}: {author} = ahead.who")
        out[-1].body.append(self._copy(barring))
        return out

    def _parsed(self, code: str) -> Block:
        return [_on_line(each, self.line) for each in ast.parse(code).body]

    def _statement(self, node: Node, out: Block) -> None:
        kind = type(node)
        if kind is ast.If and not node.orelse:
            body = self._when(node.test, True, out)
            body += self.block(node.body) or [self._new(ast.Pass)]
        elif kind is ast.If:
            test = self._value(node.test, out)
            if type(test) is ast.Constant:
                out += self.block(node.body if test.value else node.orelse)
            else:
                out.append(self._if(test, self.block(node.body), self.block(node.orelse)))
        elif kind is ast.For:
            self._for(node, out)
        elif kind is ast.While:
            self._when(node.test, False, body := []).append(self._new(ast.Break))
            out.append(self._forever(body + self.block(node.body)))
        elif kind is ast.Assign:
            held, start = self.held, len(out)
            value, targets = self._value(node.value, out), self._copy(node.targets)
            if not (self.held > held and _renamed(out[start:], value, targets, held)):
                out.append(self._new(ast.Assign, targets, value))
        elif kind is ast.Expr:
            value = self._value(node.value, out)
            out += [] if type(value) in _ATOMS else [self._new(ast.Expr, value)]
        elif kind is ast.Return:
            value = self._value(node.value or ast.Constant(None), out)
            if self.frame.result is None:
                out.append(self._new(ast.Return, value))
            else:
                out += [self._assign(self.frame.result, value), self._new(ast.Break)]
        elif kind is ast.Raise and self.in_phase and type(node.exc) is ast.Name:
            out.append(self._new(ast.Return, None))  # a phase needs no `NextPhase` to end
        else:
            out.append(self._copy(node))

    def _for(self, node: Node, out: Block) -> None:
        items, target, frame = self._value(node.iter, out), self._copy(node.target), self.frame
        if type(items) is not _Generator:
            if flag := self._only_if(node):
                items = self._hold(items, out)
                out += self._parsed(f"if any_of({flag}.values()): pass")
                out = out[-1].body
            body = self.block(node.body) or [self._new(ast.Pass)]
            out.append(self._new(ast.For, target, items, body, []))
            return
        self.frame = items.frame
        value, body = self._loops(items.node, out)
        self.frame = frame
        body += [self._assign(target, value), *self.block(node.body)]

    def _only_if(self, loop: Node) -> str | None:
        """The yes-or-no field without which a loop over all the pieces does nothing."""
        match loop.body:
            case [ast.If(ast.Subscript(ast.Name(flag), ast.Name(loop.target.id)), _, [])]:
                over = {*map(_callee, ast.walk(loop.iter))} - {None, "spend"}
                if over == {"all_pieces"} and flag in self.program.columns.values():
                    return flag
        return None

    def _loops(self, node: Node, out: Block) -> tuple[Node, Block]:
        """A comprehension as loops: its item, and the innermost block."""
        for clause in node.generators:
            items = self._value(clause.iter, out)
            out.append(self._new(ast.For, self._copy(clause.target), items, out := [], []))
            for test in clause.ifs:
                out = self._when(test, True, out)
        return self._value(node.elt, out), out

    def _when(self, node: Node, wanted: bool, out: Block) -> Block:
        """The block that runs if a test comes out as `wanted`. Nesting spares holding its parts."""
        kind = type(node)
        if kind is ast.UnaryOp and type(node.op) is ast.Not:
            return self._when(node.operand, not wanted, out)
        if kind is ast.BoolOp and (type(node.op) is ast.And) == wanted:
            for operand in node.values:
                out = self._when(operand, wanted, out)
            return out
        test = self._call(node, out, wanted) if _callee(node) else self._value(node, out)
        if type(test) is list:
            return test
        test = test if wanted else self._new(ast.UnaryOp, ast.Not(), test)
        out.append(self._new(ast.If, test, inner := list[Node](), []))
        return inner

    def _value(self, node: Node, out: Block) -> Node:
        kind = type(node)
        if _callee(node):
            return self._call(node, out)
        if kind is ast.BoolOp:
            return self._logic(node.op, node.values, out)
        if kind is ast.IfExp:
            return self._choice(node, out)
        if kind is ast.ListComp:
            made = self._hold(self._new(ast.List, [], _LOAD), out)
            value, body = self._loops(node, out)
            append = self._new(ast.Attribute, made, "append", _LOAD)
            body.append(self._new(ast.Expr, self._new(ast.Call, append, [value], [])))
            return made
        if kind is ast.Compare and len(node.ops) == 1:
            return self._compare(node.ops[0], *self._values([node.left, *node.comparators], out))
        if kind is ast.BinOp:
            left, right = self._values([node.left, node.right], out)
            if (
                self.frame.primitive
                and type(node.op) is ast.Mult
                and getattr(right, "value", 0) == 1
            ):
                return left
            return self._new(kind, left, node.op, right)
        if kind is ast.Subscript:
            table, key = self._values([node.value, node.slice], out)
            return self._item(table, key, _LOAD)
        if kind is ast.UnaryOp:
            operand = self._value(node.operand, out)
            if type(node.op) is ast.USub and type(getattr(operand, "value", None)) is int:
                return self._new(ast.Constant, -operand.value)
            return self._new(kind, node.op, operand)
        if kind is ast.Attribute and getattr(node.value, "id", "") == "limits":
            return self._new(ast.Constant, getattr(limits, node.attr))
        if kind is ast.Lambda and _passes_on(node):
            return self._copy(node.body.func)
        if kind is ast.Starred:
            return self._new(kind, self._value(node.value, out), _LOAD)
        if kind is ast.Tuple:
            return self._tuple(self._values(node.elts, out))
        return self._copy(node)

    def _values(self, nodes: Sequence[Node], out: Block) -> Block:
        """One that needs statements must neither overtake nor overwrite those before it."""
        values: Block = []
        for node in nodes:
            needed: Block = []
            value = self._value(node, needed)
            if needed:
                values = [self._set_aside(earlier, out) for earlier in values]
                out += needed
            values.append(value)
        return values

    def _compare(self, operator: Node, left: Node, right: Node) -> Node:
        if type(left) is type(right) is ast.Constant and type(operator) in _KNOWN:
            return self._new(ast.Constant, _KNOWN[type(operator)](left.value, right.value))
        is_yes = type(left) is ast.Constant and left.value is True
        if is_yes and type(operator) is ast.Eq and type(right) is ast.Compare:
            return right
        if type(right) is ast.Constant and right.value is None:
            faster = {ast.Eq: ast.Is(), ast.NotEq: ast.IsNot()}
            operator = faster.get(type(operator), operator)
            if _callee(left) == "occupant":
                operator = ast.NotIn() if type(operator) is ast.Is else ast.In()
                left, right = left.args[0], self._new(ast.Name, "occupants", _LOAD)
        return self._new(ast.Compare, left, [operator], [right])

    def _logic(self, operator: Node, operands: Block, out: Block) -> Node:
        left = self._value(operands[0], out)
        if len(operands) == 1:
            return left
        needed: Block = []
        right = self._logic(operator, operands[1:], needed)
        if not needed:
            return self._new(ast.BoolOp, operator, [left, right])
        result = self._temporary()
        long, short = [*needed, self._assign(result, right)], type(operator) is ast.Or
        settled = [self._assign(result, self._new(ast.Constant, short))]
        out.append(self._if(left, *((settled, long) if short else (long, settled))))
        return result

    def _choice(self, node: Node, out: Block) -> Node:
        test = self._value(node.test, out)
        blocks: list[Block] = [[], []]
        values = [*map(self._value, (node.body, node.orelse), blocks)]
        if not any(blocks):
            return self._new(ast.IfExp, test, *values)
        result = self._temporary()
        for block, value in zip(blocks, values, strict=True):
            block.append(self._assign(result, value))
        out.append(self._if(test, *blocks))
        return result

    def _call(self, node: Node, out: Block, wanted: bool | None = None) -> Node:
        """Given what is `wanted` of a test, it may give the block that `_when` would."""
        name, given = node.func.id, node.args
        routine = self.routines.get(name)
        if name in _SELDOM_RUN:
            return self._copy(node)
        if routine and routine.primitive and given and type(given[0]) is ast.GeneratorExp:
            if routine.breaks and len(given[0].generators) > 1:
                return self._copy(node)
            return self._inline(routine, [_Generator(given[0], self.frame)], out)
        if name == "bounded_int" and _callee(given[0]) == "distance" in self.routines:
            routine, given = self.routines["bounded_distance"], given[0].args
        if name in _EXHAUSTIVE and type(given[0]) is ast.GeneratorExp:
            given = [ast.ListComp(given[0].elt, given[0].generators)]
        values = self._values(given, out)
        if name == "go" and type(values[1]) is ast.Constant and values[1].value is None:
            routine = None  # the game's end is always recorded, since later lines cite its rule
        if name == "ask":
            values.append(self._places(given[2].elts))
        if name == "put" and values[1].value != SIDE:
            return self._put(values, out)
        if name in self.purity.remembered:
            return self._recall(name, values, out)
        if name in MATCH_METHODS and name != "ask" and not routine:
            method = self._new(ast.Attribute, self._new(ast.Name, "match", _LOAD), name, _LOAD)
            return self._new(ast.Call, method, values, [])
        if name in ("count", "len") and type(getattr(values[0], "value", None)) is tuple:
            return self._new(ast.Constant, len(values[0].value))
        if name == "bounded_int" and type(values[0]) is ast.BinOp:
            if type(values[0].op) is ast.Mult and _is_sign(values[0].right):
                return values[0]
            routine = self.routines["bounded_number"]
        if routine and routine.primitive:
            return self._inline(routine, values, out)
        if routine and self._size(name) <= min(SMALL, self.allowance):
            self.allowance -= routine.size
            return self._inline(routine, values, out, wanted)
        return self._new(ast.Call, self._copy(node.func), values, [])

    def _places(self, options: Block) -> Node:
        verbs, places = self.program.verbs, dict[str, int]()
        for index, option in enumerate(options):
            places.setdefault(verbs[option.elts[0].slice.value].word, index)
        for verb in verbs.values():
            if verb.anytime:
                places.pop(verb.word, None)
        return self._global(repr(places))

    def _put(self, values: Block, out: Block) -> Node:
        column, key = values[1].value, values[2]
        tables = [self._global(f"columns[{column!r}]")]
        if column == MATCH:
            tables = [self._new(ast.Name, self.program.columns[MATCH], _LOAD)]
        name = key.value if column == MATCH else column
        is_read = name in self.purity.read_by_remembered
        tables += [self._global(f"memory.readers[{name!r}]") if is_read else self._tuple([])]
        put = {MATCH: "put_again", AT: "put_at"}.get(column, "put_in")
        return self._inline(self.routines[put], [*tables, *values], out)

    def _recall(self, run: str, values: Block, out: Block) -> Node:
        state = tuple(sorted(self.purity.remembered[run]))
        results = self._global(f"Results({run}, {state}, memory, budget)")
        key = values[0] if len(values) == 1 else self._tuple(values)
        return self._inline(self.routines["recall"], [results, key], out)

    def _tuple(self, items: Block) -> Node:
        if all(type(item) is ast.Constant for item in items):
            return self._new(ast.Constant, tuple(item.value for item in items))
        return self._new(ast.Tuple, items, _LOAD)

    def _global(self, value: str) -> Node:
        """A name for something that is worked out once for each match."""
        name = self.globals.setdefault(value, f"kept{len(self.globals)}")
        return self._new(ast.Name, name, _LOAD)

    def _item(self, table: Node, key: Node, context: Node) -> Node:
        if type(table) is ast.Name and type(key) is ast.Constant:
            # No name in a rule file has an underscore, so none is an attribute of Python's own.
            if table.id == self.program.columns[MATCH] and "_" not in str(key.value):
                facts = self._new(ast.Name, "facts", _LOAD)
                return self._new(ast.Attribute, facts, key.value, context)
            if table.id in ("verbs", "columns", "dice"):
                return self._global(f"{table.id}[{key.value!r}]")
        return self._new(ast.Subscript, table, key, context)

    def _size(self, name: str) -> int:
        """With all that it would have copied into it. One on a cycle of calls is never small."""
        if name not in self.sizes:
            routine, self.sizes[name] = self.routines[name], SMALL + 1
            callees = [self._size(each) for each in routine.named if each in self.routines]
            self.sizes[name] = 0 if routine.primitive else routine.size + sum(callees)
        return self.sizes[name]

    def _inline(
        self, routine: _Routine, values: Block, out: Block, wanted: bool | None = None
    ) -> Node:
        values += self._copy(routine.defaults[: len(routine.parameters) - len(values)])
        names = {**self.fixed, **{name: self._temporary() for name in routine.assigned}}
        for name, value in zip(routine.parameters, values, strict=True):
            if name in names:
                out.append(self._assign(names[name], value))
            else:
                direct = type(value) in (*_ATOMS, _Generator) or routine.uses_at_once
                names[name] = value if direct else self._hold(value, out)
        outer, line, body = self.frame, self.line, routine.body
        self.frame = _Frame(names, routine.primitive)
        if not routine.straight:
            result = self.frame.result = self._temporary()
            out.append(self._forever([*self.block(body), self._new(ast.Break)]))
        else:
            gives = type(body[-1]) is ast.Return
            out += self.block(body[: len(body) - gives])
            self.line = line if routine.primitive else body[-1].lineno
            given = (gives and body[-1].value) or ast.Constant(None)
            result = self._value(given, out) if wanted is None else self._when(given, wanted, out)
        self.frame, self.line = outer, line
        return result

    def _copy(self, node: Node) -> Node:
        """With its names as they stand here, and nothing opened up."""
        kind = type(node)
        if kind is ast.Name:
            meant: Node = self.frame.names.get(node.id, node)
            return self._new(kind, meant.id, node.ctx) if type(meant) is kind else meant
        if kind is list:
            return [self._copy(each) for each in node]
        if not getattr(node, "_fields", None) and not isinstance(node, ast.stmt):
            return node
        parts = [self._copy(getattr(node, each)) for each in node._fields]
        if kind is ast.Subscript:
            return self._item(*parts)
        return self._new(kind, *parts) if node._attributes else kind(*parts)

    def _set_aside(self, value: Node, out: Block) -> Node:
        if type(value) is ast.Starred:
            return self._new(ast.Starred, self._set_aside(value.value, out), _LOAD)
        if type(value) in _ATOMS:
            return value
        self.aside += 1
        out.append(self._assign(name := self._new(ast.Name, f"aside{self.aside}", _LOAD), value))
        return name

    def _hold(self, value: Node, out: Block) -> Node:
        out.append(self._assign(name := self._temporary(), value))
        return name

    def _temporary(self) -> Node:
        self.held += 1
        return self._new(ast.Name, f"held{self.held}", _LOAD)

    def _assign(self, name: Node, value: Node) -> Node:
        return self._new(ast.Assign, [self._new(ast.Name, name.id, _STORE)], value)

    def _if(self, test: Node, then: Block, otherwise: Sequence[Node] = ()) -> Node:
        return self._new(ast.If, test, then or [self._new(ast.Pass)], list(otherwise))

    def _forever(self, body: Block) -> Node:
        return self._new(ast.While, self._new(ast.Constant, True), body, [])

    def _new(self, kind: type, *parts: Node) -> Node:
        return kind(*parts, lineno=self.line, col_offset=0)
