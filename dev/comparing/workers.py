"""Shares the shops among processes, and adds up what they find."""

import itertools
import multiprocessing
import signal
import sys
import time
from argparse import Namespace
from multiprocessing.connection import Connection, wait

from rig.stage import stage

from .tally import Tally

PROGRESS_EVERY = 250


def work(options: Namespace, index: int, parent: Connection) -> None:
    with stage("differential") as here:
        organizer, api = here.organizer()
        # It imports pretix's models, which need Django to be set up.
        from .run import compare_shops

        share = len(range(index, options.actions, options.workers))
        every_nth = itertools.count(index, options.workers)
        numbers = every_nth if options.shop is None else iter([options.shop])
        tallies = compare_shops(
            here.folder,
            here.pretix,
            here.mailbox,
            organizer,
            api,
            seed=options.seed,
            numbers=numbers,
            actions=share,
            verbose=options.verbose,
        )
        for tally in tallies:
            parent.send(tally)


def run_workers(options: Namespace) -> Tally:
    # Unwinding stops the servers; the default handler would leave them running.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    context, total, start = multiprocessing.get_context("fork"), Tally(), time.monotonic()
    workers, pipes = [], []
    try:
        for index in range(options.workers if options.shop is None else 1):
            reading, writing = context.Pipe(duplex=False)
            workers.append(context.Process(target=work, args=(options, index, writing)))
            workers[-1].start()
            writing.close()
            pipes.append(reading)
        while pipes:
            ready = wait(pipes)
            for pipe in [pipe for pipe in pipes if pipe in ready]:
                marks = total.executed.total() // PROGRESS_EVERY
                try:
                    total.add(pipe.recv())
                except EOFError:
                    pipes.remove(pipe)
                if total.executed.total() // PROGRESS_EVERY > marks:
                    print(f"After {time.monotonic() - start:.0f} s: {total.line()}", flush=True)
    except BaseException:
        for worker in workers:
            worker.terminate()
        raise
    finally:
        for worker in workers:
            worker.join()
    total.crashes += sum(worker.exitcode != 0 for worker in workers)
    print(f"Seed {options.seed} took {time.monotonic() - start:.0f} s.")
    return total
