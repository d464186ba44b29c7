"""Runs the programs that are measured, each under a time-out, and says why one failed."""

import os
import re
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO

NO_SUCH_ELEMENT = 77
ABSENT_FROM_FFMPEG = re.compile(r"No such filter|Cannot load lib|Device creation failed")


class Failure(Exception):
    """A program failed, or its pixels were wrong."""


class Missing(Failure):
    """A program, element, filter or driver is not installed."""


def _kill(process: subprocess.Popen[bytes]) -> None:
    # The whole group, since a command prefix may run the program as its child.
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def _failure(status: int, log: IO[bytes]) -> Failure:
    log.seek(0)
    text = " ".join(log.read(700).decode(errors="replace").split())
    if status == NO_SUCH_ELEMENT or ABSENT_FROM_FFMPEG.search(text):
        return Missing(text)
    if status < 0:
        return Failure(f"{signal.strsignal(-status)}. {text}")
    return Failure(text or f"exit status {status}")


@contextmanager
def running(
    command: Sequence[str], timeout: float, env: Mapping[str, str] = {}, endless: bool = False
) -> Iterator[IO[bytes]]:
    """Yields the command's output. An endless one is stopped when the reader has had enough."""
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**os.environ, **env},
                start_new_session=True,
            )
        except OSError as error:
            raise Missing(f"{command[0]}: {error.strerror}") from error
        assert process.stdout
        watchdog = threading.Timer(timeout, _kill, [process])
        watchdog.start()
        with process:
            try:
                yield process.stdout
                if endless and os.read(process.stdout.fileno(), 1):
                    return
                process.stdout.read()
                status = process.wait()
            finally:
                watchdog.cancel()
                if process.returncode is None:
                    _kill(process)
        if status == -signal.SIGKILL:
            raise Failure(f"killed, or not finished after {timeout:g} s")
        if status != 0:
            raise _failure(status, log)


def output_of(command: Sequence[str], timeout: float, env: Mapping[str, str] = {}) -> str:
    with running(command, timeout, env) as output:
        return output.read().decode()
