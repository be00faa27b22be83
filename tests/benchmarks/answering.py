"""Answers a second, and the wait for a reply: `leonardo serve` beside the bare bots.

python -m tests.benchmarks.answering [--platform telegram] [--rounds 4] [--database URL]
"""

import argparse
import sys
from contextlib import ExitStack
from typing import NamedTuple

from tests.benchmarks.bare import bare_bots
from tests.benchmarks.live import say
from tests.benchmarks.load import COLUMNS, CROWDS, Tally, leonardo, scratch_folder
from tests.benchmarks.school import found_school, stored_answers

STUDENTS = 200
A_ROUND = 5  # Answers each. The bots take rounds by turns, so that both meet the same machine.


class Contest(NamedTuple):
    target: float  # Times the bare bot's rate.
    concurrencies: tuple[int, ...]
    bare_round: int  # Answers each, for a round about as long as Leonardo's.


CONTESTS = {
    "telegram": Contest(1.0, (1, 2, 4, 8, 32), A_ROUND),
    "discord": Contest(0.3, (4, 16, 64, 200), 6 * A_ROUND),
}


def race(platform, url, rounds):
    """Leonardo and a bare bot at each concurrency, all up at once, and playing by turns."""
    _, concurrencies, bare_round = CONTESTS[platform]
    bare, ours, rivals = {at: Tally() for at in concurrencies}, Tally(), {}
    with ExitStack() as stack:
        for at in concurrencies:
            server = stack.enter_context(CROWDS[platform]())
            rivals[at] = server, stack.enter_context(bare_bots(server, concurrency=at)).pid
            server.start_quizzes(range(STUDENTS))
            server.play(Tally(), [], each=A_ROUND)  # Every bot's first round only warms it up.
        crowd = stack.enter_context(CROWDS[platform]())
        bot = stack.enter_context(leonardo(url, crowd))
        before = stored_answers(url)
        crowd.start_practice(range(STUDENTS))
        crowd.play(Tally(), [], each=A_ROUND)
        for _ in range(rounds):
            for at, (server, pid) in rivals.items():
                server.play(bare[at], [pid], each=bare_round)
                crowd.play(ours, [bot.pid], each=A_ROUND)
        bot.kill()  # So that only what was committed before its reply is found.
    return bare, ours, crowd.answers, stored_answers(url) - before


def compare(platform, url, rounds):
    target = CONTESTS[platform].target
    found_school(url, [platform] * STUDENTS, answers_each=50)
    rivals, ours, counted, stored = race(platform, url, rounds)
    rates = {at: tally.rate for at, tally in rivals.items()}
    best = max(rates, key=rates.get)
    bare = rivals[best]
    by_rate, by_cpu = ours.rate / bare.rate, bare.bot_ms / ours.bot_ms
    say(f"| {platform.title()} | {COLUMNS} |\n{'| --- ' * 6}|")
    say(f"| bare bot, {best} at a time | {bare.cells()} |\n| Leonardo | {ours.cells()} |\n")
    say("Sweep: " + ", ".join(f"{rate:.0f} a second at {at}" for at, rate in rates.items()) + ".")
    say(f"{stored} of {counted} answers stored.")
    say(f"{by_rate:.2f} times the bare bot's rate, {by_cpu:.2f} by CPU; the target is {target}.\n")
    # A slow server holds back the faster bot more. The ratio of CPU times is free of that.
    return stored == counted and min(by_rate, by_cpu) >= target


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", choices=CONTESTS)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--database", help="an empty one, for one platform; by default SQLite")
    options = parser.parse_args()
    if options.database and not options.platform:
        parser.error("--database needs --platform")
    with scratch_folder() as folder:
        met = [
            compare(name, options.database or f"sqlite:///{folder}/{name}.db", options.rounds)
            for name in ([options.platform] if options.platform else CONTESTS)
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
