"""The program itself, as `python -m gridless` and as the wheel's script."""

import os
import subprocess
import sys

from ._program import path


def main() -> None:
    """Hand the command line to the program."""
    if os.name == "posix":
        os.execv(path(), [path(), *sys.argv[1:]])
    sys.exit(subprocess.call([path(), *sys.argv[1:]]))


if __name__ == "__main__":
    main()
