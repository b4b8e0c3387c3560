"""The right kernels that the estimate is fitted to and scored on, and how they are split between the two."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Kernel:
    lab: str
    name: str
    text: str
    is_extra: bool = False

    @property
    def key(self) -> str:
        return f"{self.lab}/{self.name}"

    @property
    def is_held_out(self) -> bool:
        """A digest of the name decides, so nobody chooses. About two in five are held out."""
        return self.is_extra or hashlib.sha256(self.key.encode()).digest()[0] % 5 < 2


def settings_after(label: str, text: str) -> list[str]:
    return [part.strip() for line in re.findall(rf"^// {label}: (.*)", text, re.M) for part in line.split(";")]


def variants(file: Path) -> Iterator[Kernel]:
    """A file LAB[.FAMILY].cu lists the macros' defaults, and for each variant those that differ."""
    text = file.read_text()
    lab, _, family = file.stem.partition(".")
    for variant in settings_after("variants", text):
        macros = dict(word.split("=") for word in f"{settings_after('defaults', text)[0]} {variant}".split())
        # The macros follow the includes, whose own names they could clash with.
        includes = "".join(re.findall(r"^#include .*\n", text, re.M))
        defines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        yield Kernel(lab, f"{family or 'plain'} {variant}", includes + defines + text)


def passing(folder: Path, *, is_extra: bool) -> Iterator[Kernel]:
    """The files FOLDER/NAME/LAB.cu whose label says that they pass, but for those that use managed memory."""
    for file in sorted(folder.glob("*/*.cu")):
        text = file.read_text(errors="replace")
        if text.startswith("// expect: pass") and (ROOT / "labs" / file.stem).is_dir() and "anaged" not in text:
            yield Kernel(file.stem, ("extra " if is_extra else "") + file.parent.name, text, is_extra)


def corpus(extra: list[Path]) -> list[Kernel]:
    kernels = [Kernel(file.parent.name, file.stem, file.read_text()) for file in sorted(ROOT.glob("reference/*/*.cu"))]
    kernels += passing(ROOT / "tests/submissions", is_extra=False)
    for file in sorted(HERE.glob("kernels/*.cu")):
        kernels += variants(file)
    for folder in extra:
        kernels += passing(folder, is_extra=True)
    return kernels
