"""Fails if anything that has been released is gone or changed. With --record, adds today's interface to the lists."""

import argparse
import subprocess
import sys
from pathlib import Path

import command_api
import rust_api

HERE = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="do this at each release")
    parser.add_argument("--root", type=Path, default=HERE.parent.parent, help="the workspace [default: this one]")
    parser.add_argument("--binary", type=Path, help="the command [default: a debug build of the workspace]")
    options = parser.parse_args()

    target = HERE.parent.parent / "target"
    if not options.binary:
        subprocess.run(
            ["cargo", "build", "--quiet", "--workspace", "--target-dir", target], cwd=options.root, check=True
        )
    today = {
        "rust.txt": rust_api.facts(options.root, target / "released"),
        "command.txt": command_api.facts(options.binary or target / "debug" / "notation"),
    }

    is_broken = False
    for name, facts in today.items():
        listing = HERE / name
        released = set(listing.read_text("utf-8").splitlines())
        for fact in sorted(released - facts):
            is_broken = True
            print(f"gone or changed: {fact}")
            subject = fact.partition(": ")[0] + ": "
            for new in sorted(new for new in facts - released if new.startswith(subject)):
                print(f"            new: {new}")
        print(f"{name}: {len(released)} released, {len(released - facts)} gone or changed, {len(facts - released)} new")
        if options.record:
            listing.write_text("".join(f"{fact}\n" for fact in sorted(released | facts)), "utf-8")
    return int(is_broken)


if __name__ == "__main__":
    sys.exit(main())
