"""Evaluation of Foundry's active effects and their formulas. Formulas are parsed to an AST and never executed."""

import ast
import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from bot.importers.foundry_schema import Actor, Effect, Item
from bot.importers.profile_builder import MAX_MAGNITUDE

_MODE_NAMES = {1: "multiply", 2: "add", 3: "downgrade", 4: "upgrade", 5: "override"}
_DEFAULT_PRIORITIES = {mode: number * 10 for number, mode in _MODE_NAMES.items()} | {"subtract": 20}
_OPERATIONS_BY_MODE: dict[str, Callable[[float, float], float]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "subtract": operator.sub,
    "downgrade": min,
    "upgrade": max,
    "override": lambda _, value: value,
}

_MAX_FORMULA_LENGTH = 200
_REFERENCE_PATTERN = re.compile(r"@([\w.-]*\w)")
_ARITHMETIC_PATTERN = re.compile(r"(?:[\d.+*/(), -]|\b(?:floor|ceil|min|max)\()+")
_BINARY_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


class ActiveChange(NamedTuple):
    """One active effect's change to one numeric field."""

    priority: float
    effect_name: str
    mode: str
    value: object

    def apply(self, current_value: float, references: Mapping[str, int]) -> float | None:
        """Return `current_value` after this change, or None if the mode or the formula is unsupported."""
        value = evaluate_value(self.value, references)
        return (
            _OPERATIONS_BY_MODE[self.mode](current_value, value)
            if value is not None and self.mode in _OPERATIONS_BY_MODE
            else None
        )


def evaluate_value(value: object, references: Mapping[str, int]) -> float | None:
    """Return the number, boolean or formula `value` as a number, or None if it cannot be evaluated."""
    text = str(value or 0).strip()
    return {"": 0, "false": 0, "true": 1}.get(text.lower(), evaluate_formula(text, references))


def group_changes_by_key(actor: Actor) -> dict[str, list[ActiveChange]]:
    """Return the active changes of `actor` in priority order, under keys such as `abilities.dex.value`."""
    changes_by_key = defaultdict(list)
    for effect in _iter_active_effects(actor):
        for change in effect.changes or effect.system.changes:
            mode = change.type or _MODE_NAMES.get(change.mode, "custom")
            priority = _DEFAULT_PRIORITIES.get(mode, 0) if change.priority is None else change.priority
            changes_by_key[re.sub(r"^(system|data)\.|(?<=movement\.)speeds\.", "", change.key)].append(
                ActiveChange(priority, effect.display_name, mode, change.value)
            )
    return {key: sorted(group, key=lambda change: change.priority) for key, group in changes_by_key.items()}


def _iter_active_effects(actor: Actor) -> Iterator[Effect]:
    # An enchantment modifies its item, not the actor.
    transferred_effects = [
        (item, effect)
        for item in actor.items
        for effect in item.effects
        if effect.transfer and effect.type != "enchantment"
    ]
    # Before 3.0 an item's effect was copied to the actor, and `disabled` is set on the copy.
    items_by_source = {(item.id, effect.display_name): item for item, effect in transferred_effects}
    copied_sources = set()
    for effect in actor.effects:
        source = ((effect.origin or "").rpartition("Item.")[2], effect.display_name)
        copied_sources.add(source)
        if not effect.disabled and (source not in items_by_source or is_item_active(items_by_source[source])):
            yield effect
    for item, effect in transferred_effects:
        if not effect.disabled and (item.id, effect.display_name) not in copied_sources and is_item_active(item):
            yield effect


def is_item_active(item: Item) -> bool:
    system_data = item.system_data
    unattuned = system_data.attunement in (1, "required") and not system_data.attuned
    return system_data.equipped is not False and not unattuned and system_data.category.value != "potion"


def evaluate_formula(formula: str, references: Mapping[str, int]) -> float | None:
    """Return the value of `formula`, or None unless it is only arithmetic on numbers and keys of `references`."""
    if len(formula) > _MAX_FORMULA_LENGTH:
        return None
    expression = _REFERENCE_PATTERN.sub(lambda match: f"({references.get(match[1], '?')})", formula).strip()
    if not _ARITHMETIC_PATTERN.fullmatch(expression):
        return None
    try:
        value = _evaluate_node(ast.parse(expression, mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        return None
    return value if abs(value) <= MAX_MAGNITUDE else None


def _evaluate_node(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.UnaryOp(operator_node, operand):
            return -_evaluate_node(operand) if isinstance(operator_node, ast.USub) else _evaluate_node(operand)
        case ast.BinOp(left, operator_node, right) if type(operator_node) in _BINARY_OPERATORS:
            return _BINARY_OPERATORS[type(operator_node)](_evaluate_node(left), _evaluate_node(right))
        case ast.Call(ast.Name("floor" | "ceil" as name), [argument], []):
            return (math.floor if name == "floor" else math.ceil)(_evaluate_node(argument))
        case ast.Call(ast.Name("min" | "max" as name), arguments, []):
            return (min if name == "min" else max)(map(_evaluate_node, arguments))
    raise ValueError(node)
