"""Makes a class of distinct matmul submissions, as varied as a real one: tile sizes, methods, styles and mistakes."""

import random
import re
from pathlib import Path

SUBMISSIONS = Path(__file__).resolve().parents[2] / "tests/submissions"

# Labelled submissions and their shares of the class. Seven in ten are right.
SHARES = {
    "matmul-tiled": 45,
    "matmul-keeps-own-main": 13,
    "matmul-untiled": 8,
    "matmul-tile-never-read": 4,
    "matmul-returns-before-loading": 7,
    "matmul-assumes-whole-tiles": 5,
    "matmul-grid-rounds-down": 5,
    "matmul-grid-axes-swapped": 5,
    "matmul-sum-starts-unset": 3,
    "matmul-barrier-in-both-branches": 2,
    "does-not-compile": 3,
}


def submission(number: int) -> str:
    chooser = random.Random(number)
    (kind,) = chooser.choices(list(SHARES), list(SHARES.values()))
    text = (SUBMISSIONS / kind.replace("does-not-compile", "matmul-tiled") / "matmul.cu").read_text()
    text = text.replace("constexpr int T = 32", f"constexpr int T = {chooser.choice([16, 32])}")
    if kind == "does-not-compile":
        text = text.replace("__syncthreads", "__syncthread")
    # Each kernel gets a name of its own, so that no stage can reuse another student's work.
    for kernel in re.findall(r"__global__ void (\w+)", text):
        text = re.sub(rf"\b{kernel}\b", f"{kernel}_{number}", text)
    return text


def make_class(folder: Path, size: int, distinct: int) -> None:
    for number in range(size):
        file = folder / f"student-{number:04}" / "matmul.cu"
        file.parent.mkdir(parents=True)
        file.write_text(submission(number % distinct))
