"""A short run of dev/differential."""

import itertools

import pytest

from comparing.tally import Tally


@pytest.mark.long
def test_every_preview_says_what_pretix_then_does(tmp_path, pretix, mailbox, organizer, shop):
    # It imports pretix's models, which the fixture has only now set up.
    from comparing.run import compare_shops

    total = Tally()
    for tally in compare_shops(
        tmp_path, pretix, mailbox, organizer, shop, seed=1, numbers=itertools.count(), actions=120
    ):
        total.add(tally)
    assert total.missed_targets() == [], total.report()
    assert total.executed.total() == 120 and len(total.executed) > 20 and len(total.seen) > 15
    assert total.overviews == 2 * total.shops
