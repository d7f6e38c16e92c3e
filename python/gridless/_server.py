"""Talk to a lasting `gridless serve`."""

import contextlib
import io
import json
import os
import subprocess
import sys
import threading
import weakref
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _program

Numbers = NDArray[np.float64]

_BLOCK_NUMBERS = 1 << 16


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's process alone
        process.kill()
        process.communicate()


def _widen_pipes(process: subprocess.Popen[bytes]) -> None:
    """Let large arrays pass with fewer switches between the processes, while the user's quota of pipe memory lasts."""
    if sys.platform == "linux":
        import fcntl

        for pipe in filter(None, [process.stdin, process.stdout]):
            with contextlib.suppress(PermissionError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


class Server:
    """One process that holds a model. Threads take turns, and it starts again after an interruption or a fork."""

    def __init__(self, model: Path) -> None:
        self._model = model
        self._lock = threading.Lock()
        self.description = self._start()

    def _start(self) -> Any:
        pipe = subprocess.PIPE
        self._owner = os.getpid()
        # In a session of its own, it outlasts a Ctrl-C that is meant for Python.
        self._process = subprocess.Popen([_program.path(), "serve", str(self._model)], stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        _widen_pipes(self._process)
        self._stop = weakref.finalize(self, _stop, self._process, self._owner)
        return self._reply()

    def close(self) -> None:
        """End the process."""
        self._stop()

    def _failure(self) -> _program.Error:
        self._stop.detach()
        _, complaints = self._process.communicate()
        return _program.failure(self._process.returncode, complaints.decode(errors="replace"))

    def _reply(self) -> Any:
        assert self._process.stdout
        line = self._process.stdout.readline()
        if not line:
            raise self._failure()
        return json.loads(line)

    def evaluate(self, expressions: list[str], coordinates: list[Numbers], without: list[str]) -> tuple[list[str], Numbers]:
        """Return the labels of the columns, and their values along a last dimension. The coordinates broadcast."""
        shape = np.broadcast_shapes(*(axis.shape for axis in coordinates))
        flat = [np.broadcast_to(axis, shape).reshape(-1) for axis in coordinates]
        with self._lock:
            if not self._stop.alive or self._owner != os.getpid():
                self._start()
            try:
                reply = self._ask({"expressions": expressions, "points": flat[0].size, "without": without})
                if "mistake" not in reply:
                    return reply["columns"], self._exchange(flat, len(reply["columns"])).reshape(*shape, len(reply["columns"]))
            except BrokenPipeError:
                raise self._failure() from None
            except BaseException:
                self.close()  # the pipes are out of step
                raise
        raise _program.Mistake(reply["mistake"])

    def _ask(self, request: dict[str, object]) -> Any:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()
        return self._reply()

    def _exchange(self, coordinates: list[Numbers], width: int) -> Numbers:
        assert self._process.stdin and isinstance(self._process.stdout, io.BufferedReader)
        count, rows = coordinates[0].size, max(1, _BLOCK_NUMBERS // len(coordinates))
        for first in range(0, count, rows):
            self._process.stdin.write(np.stack([axis[first : first + rows] for axis in coordinates], axis=-1).data)
        self._process.stdin.flush()
        values = np.empty(count * width)
        if self._process.stdout.readinto(values.data) != values.nbytes:
            raise self._failure()
        return values
