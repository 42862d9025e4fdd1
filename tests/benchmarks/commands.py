"""Command latency.

Every command and component, through the real process, with pictures. *Small* is one climber on 60 ft, or two for a
move that takes two. *Large* is 12 climbers on 50 pitches and 5,000 ft, a user with 50 climbers, a server with 200
routes, a 5 MB import, a 190 KB house-rule file and 10,000 dice. The latency of the initial response is a median, with
that of the last message in brackets if it is much later. CPU time is a median, and includes the workers. The longest
block of the event loop is the worst of all runs, the first included, with the loop thread's CPU time in brackets.
Repeated runs reuse the workers' caches; the `odds` part measures without them.
"""

import asyncio
from itertools import chain

from bot.views.component_ids import ComponentName
from tests.benchmarks import climb_command_cases, command_cases, party_cases, prompt_cases
from tests.benchmarks.environment import GM_ID, create_environment
from tests.benchmarks.measurement import InteractionTimer, run_instrumented_bot
from tests.benchmarks.report import print_table, to_ms
from tests.benchmarks.scenes import build_veteran

RUNS = 3
SERVERS = 600  # enough for each case to have its own
SUBCOMMAND = 1


def run_benchmark():
    sizes = command_cases.build_input_sizes()
    timer, commands, failures = asyncio.run(_time_all_cases(sizes))
    headings = [f"{size}: {column}" for size in sizes for column in ("latency", "CPU", "block")]
    print_table(("command or component", *headings), (_build_row(timer, name, sizes) for name in timer.names))
    untimed = (name for name in (*commands, *ComponentName) if not _is_timed(name, timer))
    print(f"\nNot timed: {', '.join(untimed)}. The fake does not serve the link import, which refresh-climber needs.")
    if failures:
        raise ExceptionGroup("Some cases failed", failures)


async def _time_all_cases(sizes):
    failures = []
    async with create_environment(SERVERS) as environment:
        with environment.seed_database() as services:
            services.repositories.climbers.create(GM_ID, 0, build_veteran("Spare"))
            plans = {
                size: list(_generate_plan(environment, *sizes[size], include_extremes=size == "large"))
                for size in sizes
            }
        async with run_instrumented_bot(environment) as monitor:
            timer = InteractionTimer(monitor)
            for timer.size, plan in plans.items():
                for work, *arguments in plan:
                    try:
                        await work(timer, *arguments)
                    except Exception as error:  # raised after the report of the other cases
                        error.add_note(f"The input size was {timer.size}.")
                        failures.append(error)
        return timer, list(_list_command_names(environment.discord.commands)), failures


def _generate_plan(environment, scene, inputs, *, include_extremes):
    cases = [
        *chain(*(module.generate_cases(scene) for module in (climb_command_cases, party_cases, prompt_cases))),
        *(climb_command_cases.generate_extreme_cases(scene) if include_extremes else ()),
    ]
    for _ in range(RUNS):
        for steps, work in cases:
            gm, _, card = environment.publish_climb(steps)
            environment.services.repositories.climbers.set_active(GM_ID, gm.channel.guild, 1)
            yield work, gm, card
        user = environment.create_user()
        command_cases.seed_records(environment.services, user, inputs)
        yield command_cases.time_commands, user, inputs


def _build_row(timer, name, sizes):
    cells = [name]
    for timing in (timer.summarize(name, size) for size in sizes):
        if not timing:
            cells += ("", "", "")
            continue
        suffix = f" ({to_ms(timing.result)})" if timing.result > 1.2 * timing.latency + 0.005 else ""
        cells += f"{to_ms(timing.latency)}{suffix}", to_ms(timing.cpu), timing.block
    return cells


def _list_command_names(declared):
    for command in declared:
        subcommands = [option["name"] for option in command.get("options", ()) if option["type"] == SUBCOMMAND]
        yield from [f"/{command['name']} {name}" for name in subcommands] or [f"/{command['name']}"]


def _is_timed(name, timer):
    """Return whether `timer` has a row for `name`, with or without options."""
    return any(f"{timed_name} ".startswith(f"{name} ") for timed_name in timer.names)
