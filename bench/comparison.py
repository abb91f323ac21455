"""What the code quality comparisons share: finding shaders, running tools, and a table for each kind of stage."""

import argparse
import fnmatch
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

STAGES = (".frag", ".comp", ".vert")
# The title of each table, and whether it holds the vertex shaders.
TABLES = (("Fragment and compute shaders", False), ("Vertex shaders", True))

Row = TypeVar("Row")


class LeftOut(Exception):
    """One side does not compile the shader. The argument names that side."""


def run(command: list[str], environment: dict[str, str] | None = None) -> str | None:
    """The standard output of a command, or None if it fails."""
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    return done.stdout if done.returncode == 0 else None


def run_glslang(shader: Path, module: str, target_env: str) -> bool:
    """Compiles under Vulkan's rules, or else under the relaxed ones."""
    glslang = ["glslangValidator", "-V", "--target-env", target_env, str(shader), "-o", module]
    return run(glslang) is not None or run(glslang + ["-R", "--amb", "--aml"]) is not None


def find_shaders(folders: list[Path], pattern: str) -> list[tuple[str, Path]]:
    return [
        (str(path.relative_to(folder)), path)
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix in STAGES and fnmatch.fnmatch(path.name, pattern)
    ]


def common_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--match", default="*", metavar="GLOB", help="only shaders with such a name")
    parser.add_argument("--mezzo", default="build/mezzo", metavar="PROGRAM")
    return parser


def compare(
    arguments: argparse.Namespace, measure: Callable[[str, Path], Row], print_table: Callable[[list[Row]], None]
) -> int:
    """Measures each shader, prints the tables, and returns the exit status."""

    def attempt(shader: tuple[str, Path]) -> Row | None:
        try:
            return measure(*shader)
        except LeftOut as side:
            print(f"{shader[0]}: left out, since {side} does not compile it", file=sys.stderr)
            return None

    shaders = find_shaders(arguments.folders, arguments.match)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        rows = [(name, row) for (name, _), row in zip(shaders, pool.map(attempt, shaders)) if row is not None]
    for title, is_vertex in TABLES:
        if chosen := [row for name, row in rows if name.endswith(".vert") == is_vertex]:
            print(f"## {title}\n")
            print_table(chosen)
    return 0 if rows else 1
