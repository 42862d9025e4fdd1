"""Wall time of the `piton` command from launch to exit, and of the bot from launch to ready."""

import asyncio
import compileall
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from bot.parsing.scene_toml import format_scene
from tests.benchmarks.command_cases import build_input_sizes
from tests.benchmarks.environment import create_environment
from tests.benchmarks.report import print_metrics, to_ms
from tests.support.fake_discord.bot_process import ROOT, BotProcess

RUNS = 3


def run_benchmark():
    print_metrics(_generate_rows(build_input_sizes()))


def _generate_rows(sizes):
    for package in ("bot", "rules"):
        compileall.compile_dir(ROOT / package, quiet=1)  # as installing does
    yield "`piton --help`", to_ms(_time_until_exit("--help"))
    with TemporaryDirectory() as directory:
        file = Path(directory) / "input"
        for size, (scene, inputs) in sizes.items():
            toml = format_scene(scene).encode()
            for command, content in (("play", toml), ("odds", toml), ("sheet", inputs.sheet)):
                file.write_bytes(content)
                yield f"`piton {command}`, {size}", to_ms(_time_until_exit(command, file))
    first, *later = asyncio.run(_time_until_ready())
    yield "first launch to ready", to_ms(first)
    yield "later launches to ready", to_ms(median(later))


def _time_until_exit(*arguments):
    seconds = []
    while len(seconds) < RUNS and sum(seconds) < 2:
        started = perf_counter()
        subprocess.run((sys.executable, "-m", "bot.cli", *arguments), cwd=ROOT, check=True, capture_output=True)
        seconds.append(perf_counter() - started)
    return median(seconds)


async def _time_until_ready():
    seconds = []
    async with create_environment(guilds=10) as environment:
        for _ in range(1 + RUNS):
            started = perf_counter()
            async with BotProcess(environment.discord, environment.directory) as bot:
                await bot.wait_until_ready()
                seconds.append(perf_counter() - started)
                await bot.stop()
    return seconds
