"""Runs scripts/check-layers on small trees of its own."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check-layers"
TREE = {
    "layers.txt": "support:\nevidence:\ncuda/sim: evidence/finding.h\njudge: evidence cuda\n",
    "support/text.h": "",
    "evidence/finding.h": '#include "support/text.h"\n',
    "evidence/evidence.h": '#include "evidence/finding.h"\n',
    "cuda/sim/warp.h": '#include <vector>\n#include "evidence/finding.h"\n// A label.\n',
    "judge/judge.h": '#include "cuda/sim/warp.h"\n',
}


class CheckLayers(unittest.TestCase):
    def check(self, changes: dict[str, str]) -> tuple[int, str]:
        with tempfile.TemporaryDirectory() as folder:
            for name, text in (TREE | changes).items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text)
            ran = subprocess.run([sys.executable, SCRIPT, folder], capture_output=True, text=True, check=False)
        return ran.returncode, ran.stderr

    def test_allowed_includes_pass(self) -> None:
        self.assertEqual(self.check({}), (0, ""))

    def test_each_kind_of_violation_fails(self) -> None:
        for name, text, message in [
            ("cuda/sim/a.cpp", '#include "judge/judge.h"\n', "a.cpp:1: cuda/sim may not include judge/judge.h"),
            ("cuda/sim/a.cpp", "#include <judge/judge.h>\n", "may not include"),
            ("cuda/sim/a.cpp", '#include "../../judge/judge.h"\n', "may not include"),
            ("cuda/sim/a.cpp", '#include "evidence/evidence.h"\n', "may not include"),
            ("cuda/sim/a.cpp", "int student_line;\n", "may not speak of `student`"),
            ("cuda/sim/a.cpp", "bool kIsRubricLimit;\n", "may not speak of `Rubric`"),
            ("score/score.h", "", "its folder is not in layers.txt"),
            ("layers.txt", TREE["layers.txt"].replace("evidence:", "evidence: judge"), "evidence may not name judge"),
        ]:
            with self.subTest(text):
                status, output = self.check({name: text})
                self.assertEqual(status, 1)
                self.assertIn(message, output)


if __name__ == "__main__":
    unittest.main()
