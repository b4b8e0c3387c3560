"""The JSON Schema of lab.yaml accepts what gridmark ships, and agrees with gridmark on keys, choices and mistakes."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "labs/lab.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
GRIDMARK = sys.argv.pop(1)
NONSENSE = "zzzzzzzzzz"
LABS = [
    file
    for course in (".", "labs/starter_course", "examples/course")
    for file in (ROOT / course).glob("labs/*/lab.yaml")
]


def lab_with(**keys: Any) -> Any:
    """A small lab with these keys changed. None removes a key."""
    arguments = [{"name": "n", "type": "int"}, {"name": "out", "type": "float", "role": "output", "shape": ["n"]}]
    lab = {"version": 1, "title": "Mine", "function": "f", "arguments": arguments, "size": ["n"]} | keys
    return {key: value for key, value in lab.items() if value is not None}


def with_scalar(**keys: Any) -> Any:
    lab = lab_with()
    lab["arguments"].append({"name": "x", "type": "int"} | keys)
    return lab


def with_array(**keys: Any) -> Any:
    return with_scalar(**{"role": "input", "shape": ["n"]} | keys)


def complaint(lab: Any) -> str:
    """What gridmark says against the lab, if anything."""
    with tempfile.TemporaryDirectory() as course:
        file = Path(course, "labs/mine/lab.yaml")
        file.parent.mkdir(parents=True)
        file.write_text(yaml.safe_dump(lab))
        ran = subprocess.run([GRIDMARK, "labs", "--course", course], capture_output=True, text=True, check=False)
    return ran.stderr if ran.returncode != 0 else ""


class Schema(unittest.TestCase):
    def test_accepts_every_shipped_lab(self) -> None:
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        self.assertGreater(len(LABS), 18)
        for file in LABS:
            with self.subTest(file):
                VALIDATOR.validate(yaml.safe_load(file.read_text()))

    def test_is_named_by_every_shipped_lab(self) -> None:
        for file in LABS:
            # The starter's line is for the place that new-lab copies it to.
            folder = ROOT / "labs/matmul" if file.parent.name == "starter" else file.parent
            named = file.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
            self.assertEqual((folder / named).resolve(), ROOT / "labs/lab.schema.json", file)

    def test_has_the_keys_and_choices_that_gridmark_has(self) -> None:
        parts = SCHEMA["definitions"]
        function, argument = parts["function"]["properties"], parts["argument"]["properties"]
        random, from_file = parts["random_values"]["properties"], parts["file_values"]["properties"]
        mistakes: list[tuple[Any, Any]] = [
            (lab_with(**{NONSENSE: 1}), SCHEMA["properties"]),
            (lab_with(function=None, functions=[{"function": "f", NONSENSE: 1}]), function),
            (lab_with(returns={"type": "int", NONSENSE: 1}), parts["return_value"]["properties"]),
            (lab_with(work=NONSENSE), function["work"]["enum"]),
            (lab_with(libraries=[NONSENSE]), parts["library"]["enum"]),
            (with_scalar(**{NONSENSE: 1}), argument),
            (with_array(type=NONSENSE), parts["type"]["enum"]),
            (with_array(role=NONSENSE), argument["role"]["enum"]),
            (with_array(memory=NONSENSE), argument["memory"]["enum"]),
            (with_array(role="output", compare=NONSENSE), parts["compare"]["enum"]),
            (with_array(values={"distribution": NONSENSE}), random["distribution"]["enum"]),
            (with_array(values={NONSENSE: 1}), {*random, *from_file} - {"repeat"}),
            (with_array(values={"file": "x.txt", NONSENSE: 1}), {*from_file} - {"raw_file"}),
        ]
        for lab, choices in mistakes:
            with self.subTest(lab):
                self.assertFalse(VALIDATOR.is_valid(lab))
                offered = complaint(lab).rpartition("choices are ")[2].strip().split(", ")
                self.assertEqual(set(offered), set(choices))

    def test_accepts_the_forms_that_gridmark_accepts(self) -> None:
        for lab in (
            lab_with(size="n", points="2 * n", libraries="cub", host_share=0.05, extern_c=True),
            lab_with(function=None, functions=["f", {"function": "g", "returns": {"type": "float", "relative": 0.1}}]),
            lab_with(starts=["chain"]),
            with_array(values="generated") | {"starts": {"chain": None, "photo": {"x": {"file": "photo.txt"}}}},
            with_array(type="half", values={"range": [0, 0.5], "distribution": "skewed", "share": 0.5}),
            with_array(memory="pinned", values={"raw_file": "book.txt", "repeat": True}),
            with_array(role="output", count="return", compare="any-order") | {"returns": "size_t"},
            with_scalar(value="8 * n"),
            with_scalar(default=0, range=[-1, "n - 1"]),
        ):
            with self.subTest(lab):
                VALIDATOR.validate(lab)
                self.assertEqual(complaint(lab), "")

    def test_refuses_the_mistakes_that_gridmark_refuses(self) -> None:
        for lab in (
            lab_with(function=None),
            lab_with(functions=["g"]),
            lab_with(function="two words"),
            lab_with(size=None),
            lab_with(returns="half"),
            lab_with(host_share=5),
            with_scalar(name="return"),
            with_scalar(type="half"),
            with_scalar(shape=["n"]),
            with_scalar(role="input"),
            with_scalar(value="n", default=1),
            with_scalar(value="n", type="float"),
            with_scalar(range=[1]),
            with_array(range=[0, 1]),
            with_array(relative=0.1),
            with_array(role="output", values="generated"),
            with_array(values="random"),
            with_array(values={"share": 0.5}),
            with_array(values={"file": "a.txt", "raw_file": "b.bin"}),
        ):
            with self.subTest(lab):
                self.assertFalse(VALIDATOR.is_valid(lab))
                self.assertIn("lab.yaml:", complaint(lab))


unittest.main()
