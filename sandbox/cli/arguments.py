"""Every command and flag."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from sandbox.cli import authoring, exporting, measuring, playing, replaying


def parse_arguments(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="movement-sandbox",
        description="A 2D sandbox for inventing how a game character moves.",
        epilog="With no command, it plays. Each command has its own --help.",
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    # With abbreviations, every flag added later could break someone's script.
    play = commands.add_parser("play", help="open the window", allow_abbrev=False)
    play.set_defaults(command=playing.play)
    _add_simulation_flags(play)
    play.add_argument("--screenshot", type=Path, metavar="PNG", help="save the last frame on exit")

    run = commands.add_parser("run", help="simulate with no window", allow_abbrev=False)
    run.set_defaults(command=playing.run)
    _add_simulation_flags(run)

    init = commands.add_parser("init", help="make a workspace", allow_abbrev=False)
    init.set_defaults(command=authoring.init)
    init.add_argument("folder", type=Path, metavar="DIR", help="existing files in it are kept")

    new = commands.add_parser("new", help="start a module", allow_abbrev=False)
    new.set_defaults(command=authoring.new)
    new.add_argument("name", metavar="NAME")
    new.add_argument("--modifier", action="store_true", help="one that stacks with any mode")
    _add_workspace_flag(new)

    check = commands.add_parser(
        "check", help="load everything and report problems", allow_abbrev=False
    )
    check.set_defaults(command=authoring.check)
    _add_workspace_flag(check)

    measure = commands.add_parser("measure", help="print characters' feel", allow_abbrev=False)
    measure.set_defaults(command=measuring.measure_characters)
    _add_measure_flags(measure)

    replay = commands.add_parser(
        "replay", help="watch, verify or convert a recording", allow_abbrev=False
    )
    replay.set_defaults(command=replaying.replay)
    _add_replay_flags(replay)

    export = commands.add_parser("export", help="write a character for a game", allow_abbrev=False)
    export.set_defaults(command=exporting.export)
    exporting.add_flags(export)
    _add_workspace_flag(export)
    _add_tuning_flags(export)

    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        argv = ["play", *argv]
    return parser.parse_args(argv)


def _add_workspace_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workspace", default=".", metavar="DIR", help="default: the current folder"
    )


def _add_simulation_flags(parser: ArgumentParser) -> None:
    _add_workspace_flag(parser)
    add = parser.add_argument
    add("--level", default="playground", help="a name or a path; default: playground")
    add("--character", default="default", help="a name or a path; default: default")
    add("--body", help="kinematic or dynamic")
    _add_tuning_flags(parser)
    add("--record", type=Path, metavar="FILE", help="write a recording as it goes")
    add("--inputs", type=Path, metavar="FILE", help="an input script to play")
    add("--ticks", type=_whole, metavar="N", help="stop after this many")
    add("--trace", metavar="FILE", help="write JSON Lines; - is standard output")


def _add_replay_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("recording", type=Path, metavar="FILE")
    _add_workspace_flag(parser)
    add("--verify", action="store_true", help="no window; status 1 if any tick differs")
    add("--script", type=Path, metavar="FILE", help="write its input as a script")
    add("--gif", type=Path, metavar="FILE", help="write it as an animation")
    add("--start", type=_whole, default=0, metavar="TICK", help="where the GIF begins")
    add("--ticks", type=_whole, metavar="N", help="stop after this many")
    add("--trace", metavar="FILE", help="write JSON Lines; - is standard output")
    add("--screenshot", type=Path, metavar="PNG", help="save the last frame on exit")


def _add_measure_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("characters", nargs="*", metavar="CHARACTER", help="names or paths; default: default")
    _add_workspace_flag(parser)
    add("--character", action="append", default=[], help="another character; repeatable")
    add("--body", action="append", default=[], help="kinematic, dynamic or both")
    _add_tuning_flags(parser)
    add("--json", action="store_true", help="print JSON")
    add(
        "--plot",
        type=Path,
        nargs="?",
        const=Path("feel.png"),
        metavar="PNG",
        help="draw the curves",
    )


def _add_tuning_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="as walk.speed=5; repeatable",
    )
    add("--tick-rate", type=_whole, default=60, metavar="HZ", help="30 to 240; default: 60")


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} should look like walk.speed=5")
    return key.strip(), value


def _whole(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise ArgumentTypeError(f"must be a whole number, 0 or more, not {text!r}")
    return int(text)
