"""Requests that roll for a climber or answer a suspended step, with or without a physical die."""

from dataclasses import dataclass

from bot.services.action_requests import RequestContext
from bot.services.references import StaleComponentError, calculate_prompt_crc
from bot.storage.climbs import ClimbRecord
from rules import actions
from rules.actions import Action
from rules.prompts import Prompt


def get_open_prompt(record: ClimbRecord, prompt_crc: int) -> Prompt:
    """Return the prompt that `prompt_crc` identifies. Raise `StaleComponentError` if `record` does not wait for it."""
    suspension = record.climb.suspension
    if not suspension or calculate_prompt_crc(suspension) != prompt_crc:
        raise StaleComponentError(record)
    return suspension.prompt


@dataclass(frozen=True)
class PromptAnswerRequest:
    prompt_crc: int
    value: int

    def build_action(self, context: RequestContext) -> Action:
        return actions.AnswerPrompt(get_open_prompt(context.record, self.prompt_crc).climber_name, self.value)


@dataclass(frozen=True)
class NamedRollRequest:
    """The turn of `climber_name`. If a suspended step waits for their die, `face` answers it instead."""

    climber_name: str | None
    face: int | None

    def build_action(self, context: RequestContext) -> Action:
        name, suspension = context.resolve_climber(self.climber_name).name, context.climb.suspension
        if self.face and suspension and (suspension.prompt.kind, suspension.prompt.climber_name) == ("die", name):
            return actions.AnswerPrompt(name, self.face)
        return actions.Roll(name, self.face)
