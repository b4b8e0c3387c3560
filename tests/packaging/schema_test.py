"""The rubric's JSON Schema accepts what gridmark ships, and knows the same keys and choices as gridmark does."""

import copy
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "rubrics/rubric.schema.json").read_text())
GRIDMARK = sys.argv.pop(1)
RUBRIC = yaml.safe_load((ROOT / "rubrics/matmul.yaml").read_text()) | {
    "late": {"due": "2031-03-04", "percent_per_day": 1}
}
NONSENSE = "zzzzzzzzzz"


def spoiled(path: list[Any], key: str) -> Any:
    rubric = place = copy.deepcopy(RUBRIC)
    for step in path:
        place = place[step]
    place[key] = NONSENSE
    return rubric


def choices_offered(rubric: Any) -> set[str]:
    """What gridmark lists when it refuses the rubric."""
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        yaml.safe_dump(rubric, file)
        command = [GRIDMARK, "check", str(ROOT / "student_template/matmul.cu"), "--rubric", file.name]
        message = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    return set(re.findall(r"\w+", message.rpartition("choices are ")[2]))


class Schema(unittest.TestCase):
    def test_accepts_every_shipped_rubric(self) -> None:
        courses = (".", "labs/starter_course", "examples/course")
        files = [file for course in courses for file in (ROOT / course).glob("rubrics/*.yaml")]
        self.assertGreater(len(files), 8)
        for file in files:
            jsonschema.validate(yaml.safe_load(file.read_text()), SCHEMA)

    def test_has_the_keys_that_gridmark_has(self) -> None:
        top, parts = SCHEMA["properties"], SCHEMA["definitions"]
        places: list[tuple[list[Any], Any]] = [([], SCHEMA), (["cases", 0], parts["group"])]
        places += [([name], top[name]) for name in ("tolerance", "limits", "late")]
        places += [(["criteria", 0], parts["criterion"]), (["criteria", 2, "require"], parts["requirement"])]
        for path, part in places:
            rubric = spoiled(path, NONSENSE)
            self.assertRaises(jsonschema.ValidationError, jsonschema.validate, rubric, SCHEMA)
            self.assertEqual(choices_offered(rubric), set(part["properties"]))

    def test_has_the_choices_that_gridmark_has(self) -> None:
        top, parts = SCHEMA["properties"], SCHEMA["definitions"]
        for key in ("architecture", "hidden_feedback"):
            self.assertEqual(choices_offered(spoiled([], key)), set(top[key]["enum"]))
        kinds = parts["criterion"]["properties"]["kind"]["enum"]
        self.assertEqual(choices_offered(spoiled(["criteria", 0], "kind")), set(kinds))
        technique, speed = (choices_offered(spoiled(["criteria", i, "require"], "measure")) for i in (2, 3))
        self.assertEqual(technique | speed, set(parts["requirement"]["properties"]["measure"]["enum"]))


unittest.main()
