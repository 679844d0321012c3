"""A short run of dev/soak."""

from soaking.run import soak


def test_faults_and_crashes_leave_pretix_and_the_server_in_agreement(
    tmp_path, pretix, organizer, shop
):
    result = soak(tmp_path, pretix, organizer, shop, count=60, seed=7)
    assert result.breaches == []
    assert result.states["executed"] > 20 and result.faults.total() > 10
