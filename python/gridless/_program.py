"""Find the program and run its commands."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np

_MISTAKE, _UNCONVERGED = 2, 3


class Error(RuntimeError):
    """An error of the system, such as a full disk."""


class Mistake(Error, ValueError):
    """A mistake in a problem, an expression or an option."""


def path() -> str:
    """Return the program: the one in GRIDLESS_PROGRAM, in this package, or on the PATH."""
    carried = shutil.which("gridless", path=Path(__file__).with_name("bin"))
    found = os.environ.get("GRIDLESS_PROGRAM") or carried or shutil.which("gridless")
    if not found:
        raise Error("cannot find the program gridless; install the wheel, or set GRIDLESS_PROGRAM")
    return found


def failure(code: int, complaints: str) -> Error:
    """Return the exception for an exit code."""
    message = complaints.strip().removeprefix("gridless: ") or f"gridless ended with the code {code}"
    return Mistake(message) if code == _MISTAKE else Error(message)


def pairs(values: Mapping[str, object]) -> list[str]:
    """Return NAME=VALUE for each item."""
    return [f"{name}={value}" for name, value in values.items()]


def flags(**options: object) -> list[str]:
    """Spell options as flags. A list repeats its flag, and a mapping gives NAME=VALUE for each item. from_ stands for from."""
    spelled = []
    for name, value in options.items():
        if isinstance(value, np.ndarray):
            value = value.tolist()
        values = pairs(value) if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else [value]
        spelled += [f"--{name.rstrip('_').replace('_', '-')}={each}" for each in values if each is not None]
    return spelled


def call(arguments: list[str], text: str = "", echo: bool = False, warn: bool = False) -> str:
    """Run a command with the text as its input, and return what it prints. Echo passes its progress on, and warn its warnings."""
    pipe = subprocess.PIPE
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen([path(), *arguments], stdin=pipe, stdout=output, stderr=pipe, encoding="utf-8", errors="replace") as process:
            assert process.stdin and process.stderr
            try:
                with contextlib.suppress(BrokenPipeError), process.stdin:
                    process.stdin.write(text)
                complaints = ""
                for line in process.stderr:
                    complaints += line
                    if echo:
                        sys.stderr.write(line)
            except BaseException:
                process.terminate()  # a solve saves its best model first
                process.stderr.read()
                process.wait()
                raise
        if process.returncode not in (0, _UNCONVERGED):
            raise failure(process.returncode, complaints)
        for line in complaints.splitlines():
            if warn and line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), stacklevel=4)
        output.seek(0)
        return output.read().decode()
