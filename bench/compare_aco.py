#!/usr/bin/env python3
"""Compares mezzo's gfx1030 code with ACO's, shader by shader. bench/README.md explains the method."""

import argparse
import hashlib
import json
import os
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from comparison import LeftOut, common_parser, compare, run, run_glslang


@dataclass(frozen=True)
class Figures:
    instructions: int
    vgprs: int
    waves: int
    has_loops: bool = False


@dataclass(frozen=True)
class Row:
    name: str
    ours: Figures
    ours_at_32: Figures
    peer: Figures


def measure_mezzo(mezzo: str, shader: Path, bits: int) -> Figures:
    output = run([mezzo, "-w", "--target-env=vulkan1.2", f"--mediump={bits}", "--stats=json", str(shader)])
    if output is None:
        raise LeftOut("mezzo")
    figures = json.loads(output)["shaders"][0]
    return Figures(figures["instructions"], figures["vgprs"], figures["occupancy"], figures["has_loops"])


class Peer:
    """The best that any of the given Mesa versions achieves, for each figure apart."""

    def __init__(self, program: str, mesa_folders: list[str], half: bool, cache: Path) -> None:
        self.command = [program] + (["--half-targets"] if half else [])
        self.mesa_folders = [""] + mesa_folders
        self.half = half
        self.cache = cache

    def measure(self, shader: Path) -> Figures:
        key = hashlib.sha256(repr((self.half, self.mesa_folders, shader.suffix)).encode() + shader.read_bytes())
        saved = self.cache / f"{key.hexdigest()}.json"
        if not saved.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            draft = saved.with_suffix(f".{threading.get_ident()}")
            draft.write_text(json.dumps(self.compile(shader)))
            draft.replace(saved)
        results = json.loads(saved.read_text())
        if not results:
            raise LeftOut("the peer")
        return Figures(
            min(result["instructions"] for result in results),
            min(result["vgprs_used"] for result in results),
            # The driver counts a wave64 as two.
            max(result["waves"] * 32 // result["wave_size"] for result in results),
        )

    def compile(self, shader: Path) -> list[object]:
        results: list[object] = []
        with tempfile.TemporaryDirectory() as folder:
            for module in self.modules(shader, Path(folder)):
                for mesa in self.mesa_folders:
                    output = run(self.command + [module], {**os.environ, "ACO_MESA_DIR": mesa})
                    if output is not None:
                        results.append(json.loads(output))
        return results

    def modules(self, shader: Path, folder: Path) -> list[str]:
        plain, half = str(folder / "plain.spv"), str(folder / "half.spv")
        if not run_glslang(shader, plain, "vulkan1.2"):
            return []
        converts = self.half and run(["spirv-opt", "--convert-relaxed-to-half", "-O", plain, "-o", half]) is not None
        return [plain, half] if converts else [plain]


def print_table(rows: list[Row]) -> None:
    def line(name: str, ours: Figures, at_32: Figures, peer: Figures) -> str:
        return (
            f"| {name} | {ours.instructions} | {at_32.instructions} | {peer.instructions} "
            f"| {ours.instructions / peer.instructions:.2f} | {ours.vgprs} | {peer.vgprs} "
            f"| {ours.vgprs / max(peer.vgprs, 1):.2f} | {ours.waves} | {peer.waves} |"
        )

    def total(figures: list[Figures]) -> Figures:
        return Figures(
            sum(each.instructions for each in figures),
            sum(each.vgprs for each in figures),
            sum(each.waves for each in figures),
        )

    def print_total(name: str, some: list[Row]) -> None:
        columns = ([row.ours for row in some], [row.ours_at_32 for row in some], [row.peer for row in some])
        if some:
            print(line(f"**{name}**", *map(total, columns)))

    print("| Shader | Instructions | at 32 bits | ACO | Ratio | VGPRs | ACO | Ratio | Waves | ACO |")
    print("|---|" + "--:|" * 9)
    for row in sorted(rows, key=lambda row: row.peer.instructions - row.ours.instructions):
        print(line(row.name, row.ours, row.ours_at_32, row.peer))
    print_total(f"Total of {len(rows)}", rows)
    # A loop that only the peer unrolls makes our code shorter without making it faster.
    straight = [row for row in rows if not row.ours.has_loops]
    print_total(f"Total of the {len(straight)} without loops", straight)
    fewer_waves = [row.name for row in rows if row.ours.waves < row.peer.waves]
    longer = [row.name for row in rows if row.ours.instructions > row.ours_at_32.instructions]
    print(f"\nLower occupancy than ACO: {', '.join(fewer_waves) or 'none'}.")
    print(f"Longer than at 32 bits: {', '.join(longer) or 'none'}.\n")


def parse_arguments() -> argparse.Namespace:
    parser = common_parser(__doc__)
    parser.add_argument("--aco-stats", required=True, metavar="PROGRAM", help="the script that runs ACO")
    parser.add_argument("--mesa", action="append", default=[], metavar="FOLDER", help="another, unpacked Mesa")
    parser.add_argument("--mediump", type=int, choices=(16, 32), default=32)
    parser.add_argument("--cache", type=Path, default=Path("build/aco-cache"), metavar="FOLDER")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    peer = Peer(arguments.aco_stats, arguments.mesa, arguments.mediump == 16, arguments.cache)

    def measure(name: str, shader: Path) -> Row:
        theirs = peer.measure(shader)
        at_32 = measure_mezzo(arguments.mezzo, shader, 32)
        ours = at_32 if arguments.mediump == 32 else measure_mezzo(arguments.mezzo, shader, 16)
        return Row(name, ours, at_32, theirs)

    return compare(arguments, measure, print_table)


if __name__ == "__main__":
    sys.exit(main())
