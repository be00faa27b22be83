"""What nobody's event sets off: one platform's timers, and its letters that are overdue."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Connection

from leonardo.adapters.chat import drafts, inbox, outbox, timers
from leonardo.adapters.chat.announcing import is_group
from leonardo.adapters.chat.conversation import Conversation
from leonardo.adapters.chat.delivery.dispatcher import Dispatcher
from leonardo.adapters.chat.delivery.observer import Failure
from leonardo.adapters.chat.delivery.outages import is_stall
from leonardo.adapters.chat.delivery.platform import PING_SECONDS, Platform, TryLater
from leonardo.adapters.chat.group_timers import ring_for_group
from leonardo.adapters.chat.screens import Signal
from leonardo.quiz.people import Account

SWEEP_SECONDS = 0.25
TIDY_SECONDS = 3600
QUIET_SECONDS = 1.0  # After so long with no word from a platform, it may have gone unnoticed.
LONGEST_TIMER_RETRY = 3600

logger = logging.getLogger(__name__)


class Sweeper:
    def __init__(self, dispatcher: Dispatcher, platform: Platform) -> None:
        self._dispatcher = dispatcher
        self._platform = platform
        self._writer = dispatcher.writer
        self._clock = dispatcher.conversation.clock
        self._in_lanes: set[Hashable] = set()
        self._failures: Counter[Signal] = Counter()
        self._swept_at = time.monotonic()
        self._pinging: asyncio.Task[bool] | None = None

    async def run(self) -> None:
        """Until cancelled."""
        try:
            await self._keep_sweeping()
        finally:
            if self._pinging:
                self._pinging.cancel()

    async def _keep_sweeping(self) -> None:
        name = self._platform.name
        if not self._platform.is_shared:
            await self._writer.run(lambda db: outbox.release(db, name, self._clock()))
        tidy_at = time.monotonic()
        while True:
            if self._platform.up_since:
                await self._sweep(self._clock())
            else:
                self._swept_at = time.monotonic()  # Other workers may be serving meanwhile.
            await self._dispatcher.write_off_ignored()
            if time.monotonic() >= tidy_at:
                await self._writer.run(self._forget_old)
                self._dispatcher.outages.forget_old()
                tidy_at += TIDY_SECONDS
            await asyncio.sleep(SWEEP_SECONDS)

    async def _sweep(self, now: datetime) -> None:
        name = self._platform.name
        await self._writer.catch_up()  # A tap that was made in time may be waiting there.
        due, overdue = await self._writer.run(
            lambda db: (timers.due_by(db, name, now), outbox.overdue_accounts(db, name, now))
        )
        due = [timer for timer in due if timer.signal not in self._in_lanes]
        is_cut_off = bool(due) and not await self._is_answering()
        if is_cut_off or is_stall(self._swept_at):  # The database or the process stood still.
            self._dispatcher.outages.note(name)
        self._swept_at = time.monotonic()
        for timer in [] if is_cut_off else due:
            self._queue(timer.signal, timer.recipient.account, partial(self._ring, timer))
        for account in overdue:
            self._queue(account, account, partial(self._resend, account))

    async def _is_answering(self) -> bool:
        """A connection that has gone silent looks just like a student who is thinking."""
        if time.monotonic() - self._dispatcher.heard_at[self._platform.name] <= QUIET_SECONDS:
            return True
        # A slow one is left to finish: it may be waiting out a 429, which a new one would ignore.
        if self._pinging is None or self._pinging.done():
            self._pinging = asyncio.create_task(self._ping())
        await asyncio.wait([self._pinging], timeout=PING_SECONDS)
        return self._pinging.done() and self._pinging.result()

    async def _ping(self) -> bool:
        try:
            await self._platform.ping()
        except TryLater as later:
            await asyncio.sleep(later.seconds or 0)
            return False
        self._dispatcher.heard_at[self._platform.name] = time.monotonic()
        return True

    def _queue(self, key: Hashable, account: Account, job: Callable[[], Awaitable[None]]) -> None:
        """Once, behind the events that they have sent so far and ahead of any more."""
        if key not in self._in_lanes:
            self._in_lanes.add(key)
            task = self._dispatcher.lanes.add(account, job)
            task.add_done_callback(lambda _: self._in_lanes.remove(key))

    async def _ring(self, timer: timers.Timer) -> None:
        connected_since, account = await self._platform.served_since(timer), timer.recipient.account
        if connected_since is None:
            return
        since = self._dispatcher.outages.served_since(account, connected_since)
        ring = ring_for_group if is_group(account) else Conversation.ring
        conversation = self._dispatcher.conversation
        try:
            outcome = await self._writer.run(lambda db: ring(conversation, db, timer, since))
        except Exception:
            seconds = min(2 ** self._failures[timer.signal], LONGEST_TIMER_RETRY)
            self._failures[timer.signal] += 1
            logger.exception("A timer failed, and will be tried again in %d s.", seconds)
            self._dispatcher.observer.failed(self._platform.name, Failure.TIMER)
            until = self._clock() + timedelta(seconds=seconds)
            await self._writer.run(lambda db: timers.postpone(db, timer, until))
        else:
            del self._failures[timer.signal]
            await self._dispatcher.send(self._platform, outcome.letters)

    async def _resend(self, account: Account) -> None:
        now = self._clock()
        take = outbox.take_in_order if is_group(account) else outbox.take_overdue
        letters = await self._writer.run(lambda db: take(db, account, now))
        await self._dispatcher.send(self._platform, letters)

    def _forget_old(self, db: Connection) -> None:
        now = self._clock()
        inbox.forget_old(db, now)
        outbox.forget_old(db, now)
        drafts.forget_old(db, now)
