"""Counts the test cases in Meson's testlog.json files. Fails if one failed or none passed."""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

CHECK_TOTALS = re.compile(r"^\d+%: Checks: (\d+), Failures: (\d+), Errors: (\d+)$", re.MULTILINE)
SKIP = re.compile(r"^SKIP: (.*)$", re.MULTILINE)
CAUSE = re.compile(r"^(?:\S+:\d+:[FE]:|SUMMARY: ).*$", re.MULTILINE)


def count_cases(result: str, output: str) -> Counter[str]:
    """The cases of one program. One that does not use Check is a single case."""
    if result == "SKIP":
        return Counter(skipped=1)
    totals = [[int(number) for number in line] for line in CHECK_TOTALS.findall(output)]
    cases = sum(checks for checks, _, _ in totals) if totals else 1
    failed = sum(failures + errors for _, failures, errors in totals)
    if result not in ("OK", "EXPECTEDFAIL"):
        failed = max(failed, 1)
    # Check has no skipping: it counts a case that says SKIP and returns as passed.
    skipped = len(SKIP.findall(output))
    return Counter(passed=max(cases - failed - skipped, 0), failed=failed, skipped=skipped)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--failed-steps", nargs="*", default=[], help="each counts as one failure")
    arguments = parser.parse_args()

    total = Counter(failed=len(arguments.failed_steps))
    reasons = Counter[str]()
    for log in arguments.logs:
        if not log.exists():
            print(f"There is no {log}: those tests did not run.")
            total["failed"] += 1
            continue
        for program in map(json.loads, log.read_text().splitlines()):
            cases = count_cases(program["result"], program["stdout"])
            total += cases
            if cases["failed"]:
                print(f"Failed in {log.parts[0]}: {program['name']}")
                for cause in CAUSE.findall(program["stdout"] + program.get("stderr", ""))[:5]:
                    print(f"  {cause[:300]}")
            reasons.update(SKIP.findall(program["stdout"]))
    for reason, count in reasons.items():
        print(f"Skipped ({count}): {reason}")
    for step in arguments.failed_steps:
        print(f"Failed step: {step}")
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 0 if total["passed"] and not total["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
