"""The JSON Schema of course.yaml accepts the example, and knows the same keys and choices as gridmark does."""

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
SCHEMA = json.loads((ROOT / "labs/course.schema.json").read_text())
GRIDMARK = sys.argv.pop(1)
NONSENSE = "zzzzzzzzzz"


def choices_offered(course: Any) -> set[str]:
    """What gridmark lists when it refuses the course."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "course.yaml").write_text(yaml.safe_dump(course))
        command = [GRIDMARK, "labs", "--course", folder]
        message = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    return set(re.findall(r"\w+", message.rpartition("choices are ")[2]))


class Schema(unittest.TestCase):
    def test_accepts_the_example(self) -> None:
        jsonschema.validate(yaml.safe_load((ROOT / "examples/course/course.yaml").read_text()), SCHEMA)

    def test_has_the_keys_and_choices_that_gridmark_has(self) -> None:
        parts = SCHEMA["definitions"]
        mistakes: list[tuple[Any, Any]] = [
            ({NONSENSE: 1}, SCHEMA["properties"]),
            ({"labs": [{"lab": "matmul", NONSENSE: 1}]}, parts["entry"]["properties"]),
            ({"late": {NONSENSE: 1}}, parts["late"]["properties"]),
            ({"attempt": NONSENSE}, parts["attempt"]["enum"]),
        ]
        for mistake, choices in mistakes:
            course = {"labs": ["matmul"]} | mistake
            self.assertRaises(jsonschema.ValidationError, jsonschema.validate, course, SCHEMA)
            self.assertEqual(choices_offered(course), set(choices))


unittest.main()
