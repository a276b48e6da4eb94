"""What the parts of the translator need of each other, since statements and expressions nest."""

import ast
from typing import Protocol

from cadsl.language.nodes import Node
from cadsl.language.scope import Scope, Typed
from cadsl.language.symbols import Symbols
from cadsl.language.types import Type


class ExpressionTranslator(Protocol):
    scope: Scope
    symbols: Symbols

    def value(self, node: Node) -> Typed: ...
    def wanting(self, node: Node, wanted: Type) -> ast.expr: ...
    def listing(self, node: Node, walked: bool = True) -> Typed: ...
    def cited(self, message: Node, usual: ast.expr) -> ast.expr: ...
    def generator(self, node: Node) -> Typed: ...


class StatementTranslator(Protocol):
    scope: Scope
    symbols: Symbols

    @property
    def expressions(self) -> ExpressionTranslator: ...
    def suite(self, node: Node | None) -> list[ast.stmt]: ...
