"""Hand problems to the program."""

import csv
import hashlib
import io
import json
import math
import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from . import _program
from ._run import Run, unmasked

Problem = str | os.PathLike[str] | Mapping[str, object]


class Frame(Protocol):
    """Named columns: a data frame of pandas, or a dict of arrays."""

    def keys(self) -> Iterable[Any]: ...
    def __getitem__(self, name: Any, /) -> Any: ...


class Unconverged(UserWarning):
    """A run ended above its tolerance."""


def solve(
    problem: Problem,
    data: Frame | str | os.PathLike[str] | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    set: Mapping[str, object] | None = None,
    progress: bool = False,
    **options: object,
) -> Run:
    """Solve a problem: the path of its file, that file's text, or a dict with its keys.

    data replaces the key of that name, and set any keys, as in {"constants.nu": 0.1}. Options are
    the flags of `gridless solve`, such as tolerance, seconds and seed. Without output, the run
    folder is a temporary one that lasts as long as the run is used.
    """
    scratch = Path(tempfile.mkdtemp(prefix="gridless-"))
    try:
        folder = scratch / "run" if output is None else Path(output)
        flags = _program.flags(output=folder, progress="auto" if progress else "off", **options)
        _call("solve", problem, flags + _overrides(set, data, folder), echo=progress)
        run = Run(folder)
    except BaseException:
        shutil.rmtree(scratch, ignore_errors=True)
        raise
    weakref.finalize(run, _remove, scratch, os.getpid())
    for warning in run.result["warnings"]:
        warnings.warn(warning, stacklevel=2)
    if run.result["status"] == "unconverged":
        warnings.warn(run.result["reason"], Unconverged, stacklevel=2)
    return run


def check(problem: Problem, data: Frame | str | os.PathLike[str] | None = None, *, set: Mapping[str, object] | None = None) -> str:
    """Return what was understood of a problem and planned for it, or raise its mistakes."""
    with tempfile.TemporaryDirectory() as scratch:
        return _call("check", problem, _overrides(set, data, Path(scratch)))


def example(name: str) -> str:
    """Return the text of a built-in problem, such as "burgers"."""
    return _program.call(["example", "--", name])


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


def _call(command: str, problem: Problem, flags: list[str], echo: bool = False) -> str:
    if isinstance(problem, Mapping):
        problem = "".join(f"{key}: {_yaml(value)}\n" for key, value in problem.items())
    if isinstance(problem, str) and "\n" in problem:
        return _program.call([command, *flags, "-"], problem, echo)
    return _program.call([command, *flags, "--", os.fspath(problem)], echo=echo)


def _yaml(value: object) -> str:
    """Return a value as YAML on one line."""
    if isinstance(value, np.ndarray | np.generic):
        return _yaml(value.tolist())
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_yaml(str(key))}: {_yaml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_yaml, value)) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return json.dumps(os.fspath(value) if isinstance(value, os.PathLike) else value, ensure_ascii=False)


def _overrides(keys: Mapping[str, object] | None, data: Frame | str | os.PathLike[str] | None, folder: Path) -> list[str]:
    given = dict(keys or {})
    if isinstance(data, str | os.PathLike):
        given["data"] = Path(data).absolute()
    elif data is not None:
        given["data"] = _write_table(data, folder)
    return _program.flags(set={key: _yaml(value) for key, value in given.items()})


def _write_table(frame: Frame, folder: Path) -> Path:
    """Write columns with every digit. NaN is a missing cell. The same table gets the same path, so that its run can resume."""
    names = list(frame.keys())
    try:
        columns = np.broadcast_arrays(*(unmasked(frame[name]) for name in names))
    except ValueError as cause:
        raise _program.Mistake(f"the columns of data differ in length: {cause}") from None
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(names)
    for row in zip(*(column.ravel().tolist() for column in columns), strict=True):
        writer.writerow(None if isinstance(cell, float) and math.isnan(cell) else cell for cell in row)
    content = text.getvalue().encode()
    path = folder.resolve() / f"data-{hashlib.sha256(content).hexdigest()[:16]}.csv"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
