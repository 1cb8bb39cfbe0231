"""Fails unless every dependency of the published crates and of the Python wheel can be had under a permissive licence."""

import re
import subprocess
import sys

PERMISSIVE = {
    "0BSD",
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "bzip2-1.0.6",
    "CC0-1.0",
    "ISC",
    "MIT",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}

TREE = "cargo tree --workspace --exclude notation-tests --all-features --target all --edges normal,build"


def is_permissive(expression: str) -> bool:
    """Evaluates an SPDX expression, innermost brackets first."""
    while group := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(group[0], "MIT" if is_permissive(group[1]) else "refused")
    choices = re.split(r" OR |/", expression)
    return any(all(licence.strip() in PERMISSIVE for licence in choice.split(" AND ")) for choice in choices)


def main() -> int:
    command = [*TREE.split(), "--prefix", "none", "--format", "{p}|{l}|"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()
    licences = {line.split("|")[0]: line.split("|")[1] for line in lines if line}
    refused = {crate: licence for crate, licence in licences.items() if not is_permissive(licence)}
    for crate, licence in refused.items():
        print(f"{crate}: {licence or 'no licence'}")
    print(f"{len(licences)} crates, {len(refused)} refused")
    return 1 if refused else 0


if __name__ == "__main__":
    sys.exit(main())
