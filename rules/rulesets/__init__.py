"""The registry. A d20 ruleset is a file in `data/`; any other is a module and a line here."""

import tomllib
from functools import lru_cache
from importlib.resources import files

from rules.options import RuleOptions
from rules.ruleset_spec import GENERIC_D20, RulesetSpec, extend_spec
from rules.rulesets import adnd_1e, adnd_2e, adnd_dsg, odnd_bx, oed, them_bones
from rules.rulesets.base import Ruleset
from rules.rulesets.d20 import D20Ruleset


def _load_d20_rulesets() -> list[Ruleset]:
    """Return a ruleset for each data file, keyed by its stem. A file may extend one that sorts before it."""
    specs = {GENERIC_D20: D20Ruleset.default_spec}
    for path in sorted((files(__name__) / "data").iterdir(), key=lambda path: path.name.replace(".", "~")):
        key, values = path.name.removesuffix(".toml"), tomllib.loads(path.read_text(encoding="utf-8"))
        specs[key] = extend_spec(specs[values.pop("extends", GENERIC_D20)], {"key": key, **values})
    return [D20Ruleset(spec) for key, spec in specs.items() if key != GENERIC_D20]


RULESETS: dict[str, Ruleset] = {
    ruleset.key: ruleset
    for ruleset in (
        them_bones.ThemBones(),
        odnd_bx.OriginalEdition(),
        odnd_bx.BasicExpert(),
        adnd_1e.PlayersHandbook(),
        adnd_1e.DungeonMastersGuide(),
        adnd_dsg.SurvivalGuide(),
        adnd_2e.SecondEdition(),
        *_load_d20_rulesets(),
        oed.Oed(),
    )
}
# What a house rule can extend.
BASE_RULESETS: dict[str, Ruleset] = {**RULESETS, GENERIC_D20: D20Ruleset()}
DEFAULT_RULES = them_bones.ThemBones.default_spec.key


def get_ruleset(key: str, options: RuleOptions) -> Ruleset:
    """Return the ruleset `key`, with the house rules of `options` if they extend it."""
    spec = options.house_rules
    return _build_ruleset(spec) if spec and spec.key == key else BASE_RULESETS[key]


@lru_cache(maxsize=256)
def _build_ruleset(spec: RulesetSpec) -> Ruleset:
    return type(BASE_RULESETS[spec.key])(spec)
