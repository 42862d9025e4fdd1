"""Reads and changes the settings of a scope, and those of the Discord application."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.parsing.fields import parse_options
from bot.parsing.house_rules import apply_overrides
from bot.services.base import Service, transaction
from bot.services.permissions import Caller
from bot.storage.settings import ScopeSettings
from rules.base import replace
from rules.errors import UserError
from rules.ruleset_spec import GENERIC_D20, RulesetSpec
from rules.rulesets import BASE_RULESETS, DEFAULT_RULES


class SettingsRequest(NamedTuple):
    """Changes to a scope's settings. None keeps the current value."""

    ruleset_key: str | None
    rule_options: Mapping[str, object]
    gm_role_id: int | None
    clears_gm_role: bool
    typed_dice: bool | None
    house_rules: RulesetSpec | None  # from a file, which replaces the current ones
    spec_overrides: Mapping[str, object]  # applied over the house rules
    clears_house_rules: bool


class SettingsService(Service):
    def get_settings(self, scope_id: int) -> ScopeSettings:
        return self._repositories.settings.get_settings(scope_id)

    @transaction
    def update_settings(self, caller: Caller, request: SettingsRequest) -> tuple[ScopeSettings, bool]:
        """Apply `request`, and return the new settings and whether they differ from the old."""
        require_settings_permission(caller)
        if request.gm_role_id and request.clears_gm_role:
            raise UserError("Give gm_role or no_gm_role, not both.")
        old = self.get_settings(caller.scope_id)
        ruleset_key, house_rules = _resolve_rules(old, request)
        new = replace(
            old,
            rules=ruleset_key,
            options=replace(parse_options(request.rule_options, old.options), house_rules=house_rules),
            gm_role=None if request.clears_gm_role else request.gm_role_id or old.gm_role,
            typed_dice=old.typed_dice if request.typed_dice is None else request.typed_dice,
        )
        self._repositories.settings.save(caller.scope_id, new)
        return new, new != old

    @transaction
    def claim_database(self, application_id: int) -> None:
        """Bind the database to `application_id`. Raise `ApplicationMismatchError` if it is bound to another."""
        self._repositories.settings.claim_database(application_id)

    def find_synced_digest(self, application_id: int) -> str | None:
        """Return the digest of the command tree that was last synced to `application_id`."""
        return self._repositories.settings.find_synced_digest(application_id)

    @transaction
    def save_synced_digest(self, application_id: int, digest: str) -> None:
        self._repositories.settings.save_synced_digest(application_id, digest)


def require_settings_permission(caller: Caller) -> None:
    # A guild can override the command's default permissions, so Discord's check is not enough.
    if not caller.can_manage_server:
        raise UserError("Changing the settings takes the Manage Server permission. /rules shows those in play.")


def _resolve_rules(old: ScopeSettings, request: SettingsRequest) -> tuple[str, RulesetSpec | None]:
    """Return the ruleset key and the house rules that result from applying `request` to `old`."""
    ruleset_key, spec = request.ruleset_key or old.rules, old.options.house_rules
    if request.house_rules:
        if request.clears_house_rules:
            raise UserError("Give house_rules or no_house_rules, not both.")
        ruleset_key, spec = request.house_rules.key, request.house_rules
        if request.ruleset_key not in (None, ruleset_key):
            raise UserError(f"This file sets the rules to {spec.title}. Leave out rules, or change what it extends.")
    elif request.clears_house_rules:
        ruleset_key, spec = DEFAULT_RULES if ruleset_key == GENERIC_D20 else ruleset_key, None
    if request.spec_overrides:
        if spec and spec.key != ruleset_key:
            raise UserError(
                f"This server keeps house rules for other rules, {spec.title}. Add no_house_rules to replace them."
            )
        spec = apply_overrides(spec or BASE_RULESETS[ruleset_key].spec, request.spec_overrides)
    return ruleset_key, None if spec == BASE_RULESETS[ruleset_key].spec else spec
