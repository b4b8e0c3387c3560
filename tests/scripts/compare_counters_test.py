"""Tests how bench/counters/compare judges the simulator's counts against a card's."""

import contextlib
import io
import runpy
import unittest
from pathlib import Path
from typing import Any

SCRIPT = runpy.run_path(str(Path(__file__).resolve().parents[2] / "bench/counters/compare"))


def loads(wavefronts: int, conflicts: int = 0) -> dict[str, int]:
    given = {"shared_load_wavefronts": wavefronts, "shared_load_conflicts": conflicts}
    return dict.fromkeys(SCRIPT["METRICS"], 0) | given


def timed(ours: dict[str, int], card: dict[str, int], card_small: dict[str, int]) -> Any:
    return SCRIPT["Comparison"]("kernel timed", ours, card, card_small)


def conclusion(comparison: Any, stale: list[str]) -> tuple[bool, str]:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        passed = SCRIPT["conclude"]([comparison], stale)
    return passed, output.getvalue()


class CompareCounters(unittest.TestCase):
    def test_each_count_must_be_within_five_percent(self) -> None:
        card = dict.fromkeys(SCRIPT["METRICS"], 1000)
        for key in card:
            for count, passes in ((940, False), (960, True), (1040, True), (1060, False)):
                passed, text = conclusion(timed(card | {key: count}, card, card), [])
                self.assertEqual(passed, passes, text)
                self.assertIn("PASS" if passes else f"FAIL: kernel timed: {key}", text)

    def test_a_whole_run_must_be_within_one_percent(self) -> None:
        self.assertTrue(SCRIPT["Comparison"]("kernel", loads(1020), loads(1000), loads(1000)).failures())

    def test_conflicts_with_other_traffic_are_taken_off_and_shown(self) -> None:
        comparison = timed(loads(1000), loads(1120, 120), loads(100))
        self.assertEqual(comparison.failures(), [])
        self.assertIn("| 1000 [net of 120] |", comparison.row())

    def test_a_kernels_own_conflicts_are_not_taken_off(self) -> None:
        self.assertTrue(timed(loads(1000), loads(1120, 120), loads(112, 12)).failures())
        self.assertTrue(timed(loads(1000), loads(2000, 1000), loads(100)).failures())

    def test_conflicts_that_the_card_lacks_fail(self) -> None:
        self.assertTrue(timed(loads(1010, 10), loads(1000), loads(100)).failures())

    def test_a_stale_recording_fails(self) -> None:
        self.assertFalse(conclusion(timed(loads(1), loads(1), loads(1)), ["kernel"])[0])


if __name__ == "__main__":
    unittest.main()
