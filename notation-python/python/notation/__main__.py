"""The `notation` command, which also runs as `python -m notation`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler only sets a flag, which nothing looks at while the command runs.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
