#!/usr/bin/env python3
"""Compares mezzo's SPIR-V with spirv-opt's, shader by shader. bench/README.md explains the method."""

import argparse
import json
import struct
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from comparison import LeftOut, common_parser, compare, run, run_glslang

HEADER_WORDS = 5
OP_LINE, OP_FUNCTION, OP_NO_LINE = 8, 54, 317


@dataclass(frozen=True)
class Pair:
    ours: int
    peer: int


@dataclass(frozen=True)
class Row:
    name: str
    size: Pair
    aco: Pair | None


def function_instructions(module: Path) -> int:
    """All instructions from the first OpFunction on, but line information."""
    words = [word for (word,) in struct.iter_unpack("<I", module.read_bytes())]
    opcodes = []
    position = HEADER_WORDS
    while position < len(words):
        opcodes.append(words[position] & 0xFFFF)
        position += words[position] >> 16
    return sum(opcode not in (OP_LINE, OP_NO_LINE) for opcode in opcodes[opcodes.index(OP_FUNCTION) :])


def aco_instructions(program: str | None, ours: Path, peer: Path) -> Pair | None:
    output = run([program, str(ours), str(peer)]) if program else None
    return Pair(*(json.loads(line)["instructions"] for line in output.splitlines())) if output else None


def measure(name: str, shader: Path, arguments: argparse.Namespace, folder: Path) -> Row:
    plain = str(folder / "plain.spv")
    ours = {level: folder / f"ours{level}.spv" for level in ("-O", "-Os")}
    peer = {level: folder / f"peer{level}.spv" for level in ours}
    mezzo = [arguments.mezzo, "-w", f"--target-env={arguments.target_env}", str(shader)]
    commands = [mezzo + [level, "-o", str(ours[level])] for level in ours]
    commands += [["spirv-opt", level, plain, "-o", str(peer[level])] for level in peer]
    if not run_glslang(shader, plain, arguments.target_env) or any(run(command) is None for command in commands):
        raise LeftOut("one side")
    size = Pair(function_instructions(ours["-Os"]), min(map(function_instructions, peer.values())))
    return Row(name, size, aco_instructions(arguments.aco_stats, ours["-O"], peer["-O"]))


def print_table(rows: list[Row]) -> None:
    def cells(pair: Pair | None) -> str:
        return f"{pair.ours} | {pair.peer} | {pair.ours / pair.peer:.3f}" if pair and pair.peer else " | | "

    def total(pairs: list[Pair]) -> Pair:
        return Pair(sum(pair.ours for pair in pairs), sum(pair.peer for pair in pairs))

    print("| Shader | `-Os` | spirv-opt | Ratio | ACO from `-O` | from spirv-opt | Ratio |")
    print("|---|" + "--:|" * 6)
    for row in sorted(rows, key=lambda row: row.size.peer - row.size.ours):
        print(f"| {row.name} | {cells(row.size)} | {cells(row.aco)} |")
    sizes, acos = total([row.size for row in rows]), total([row.aco for row in rows if row.aco])
    print(f"| **Total of {len(rows)}** | {cells(sizes)} | {cells(acos)} |\n")


def parse_arguments() -> argparse.Namespace:
    parser = common_parser(__doc__)
    parser.add_argument("--aco-stats", metavar="PROGRAM", help="the script that runs ACO; without it, only sizes")
    parser.add_argument("--target-env", default="vulkan1.0", metavar="ENV")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()

    def measure_in_scratch(name: str, shader: Path) -> Row:
        with tempfile.TemporaryDirectory() as folder:
            return measure(name, shader, arguments, Path(folder))

    return compare(arguments, measure_in_scratch, print_table)


if __name__ == "__main__":
    sys.exit(main())
