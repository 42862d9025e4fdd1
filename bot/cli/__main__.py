from bot.cli import piton

piton(prog_name="piton")
