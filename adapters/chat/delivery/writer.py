"""Transactions, off the event loop.

SQLite has one writer. It commits all the jobs that are waiting together, since a durable commit
costs far more than a job. Postgres runs them side by side, each in its own transaction.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError, InterfaceError, OperationalError

from leonardo.core.storage.database import Database

T = TypeVar("T")

MOST_JOBS_A_COMMIT = 64
POSTGRES_THREADS = 4  # With eight, passing the GIL around doubled an answer's CPU time.
LONGEST_WAIT = 5.0
HOPELESS_SECONDS = 60
UNAVAILABLE = (OperationalError, InterfaceError)

logger = logging.getLogger(__name__)


class _Job(NamedTuple):
    work: Callable[[Connection], Any]
    result: asyncio.Future[Any]


class Writer:
    """It serves one event loop."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._batch_size = MOST_JOBS_A_COMMIT if database.is_sqlite else 1
        self._unavailable = False
        self._in_hand: dict[asyncio.Future[None], float] = {}  # Each with when it was asked for.
        count = 1 if database.is_sqlite else POSTGRES_THREADS
        self._threads = [
            Thread(target=self._serve, name="writer", daemon=True) for _ in range(count)
        ]
        for thread in self._threads:
            thread.start()

    async def run(self, work: Callable[[Connection], T]) -> T:
        """The work's result, once committed. It waits out a database that is down or locked.

        The work may run more than once, so it must change nothing outside its transaction.
        """
        over = asyncio.get_running_loop().create_future()
        self._in_hand[over] = time.monotonic()
        try:
            return await self._insist(work)
        finally:
            del self._in_hand[over]
            over.set_result(None)

    async def catch_up(self) -> None:
        """Wait for the work that has been asked for so far, but not for what may never succeed."""
        since = time.monotonic() - HOPELESS_SECONDS
        if recent := [over for over, asked_at in self._in_hand.items() if asked_at > since]:
            await asyncio.wait(recent, timeout=HOPELESS_SECONDS)

    def close(self) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join(LONGEST_WAIT)

    async def _insist(self, work: Callable[[Connection], T]) -> T:
        wait = 0.05
        while True:
            job = _Job(work, asyncio.get_running_loop().create_future())
            self._jobs.put(job)
            try:
                result: T = await job.result
            except UNAVAILABLE as error:
                if not self._unavailable:
                    logger.warning("%s. I'll keep trying.", self._database.explain(error))
                self._unavailable = True
                await asyncio.sleep(wait)
                wait = min(2 * wait, LONGEST_WAIT)
            else:
                self._unavailable = False
                return result

    def _serve(self) -> None:
        while job := self._jobs.get():
            if wanted := [job for job in (job, *self._waiting()) if not job.result.cancelled()]:
                self._commit(wanted)

    def _waiting(self) -> list[_Job]:
        jobs: list[_Job] = []
        while len(jobs) < self._batch_size - 1:
            try:
                job = self._jobs.get_nowait()
            except Empty:
                break
            if job is None:
                self._jobs.put(None)
                break
            jobs.append(job)
        return jobs

    def _commit(self, jobs: list[_Job], *, is_retry: bool = False) -> None:
        try:
            with self._database.transaction() as db:
                results = [job.work(db) for job in jobs]
        except Exception as error:  # noqa: BLE001 - it goes to whoever awaits the job
            # One job must not sink its batch, and a race's loser sees the winner's row next time.
            if len(jobs) > 1 or (isinstance(error, IntegrityError) and not is_retry):
                for job in jobs:
                    self._commit([job], is_retry=True)
            else:  # A future refuses a StopIteration, and its job would wait for ever.
                failure = RuntimeError(error) if isinstance(error, StopIteration) else error
                _settle(jobs, asyncio.Future.set_exception, [failure])
        else:
            _settle(jobs, asyncio.Future.set_result, results)


def _settle(jobs: list[_Job], how: Callable[[Any, Any], None], outcomes: Sequence[Any]) -> None:
    """Wake the loop once for the whole batch."""

    def settle() -> None:
        for job, outcome in zip(jobs, outcomes, strict=True):
            if not job.result.cancelled():
                how(job.result, outcome)

    with suppress(RuntimeError):  # The loop has closed.
        jobs[0].result.get_loop().call_soon_threadsafe(settle)
