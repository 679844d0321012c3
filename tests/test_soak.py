"""A short run of dev/soak."""

import shutil

import pytest

from rig.stage import stage
from soaking.run import soak


@pytest.mark.long
def test_faults_and_crashes_leave_pretix_and_the_server_in_agreement(
    tmp_path, pretix, mailbox, organizer, shop
):
    result = soak(tmp_path, pretix, mailbox, organizer, shop, count=70, seed=7)
    assert result.breaches == []
    assert result.states["executed"] > 20 and result.faults.total() > 10
    assert result.faults["restore"] == 1
    assert len((tmp_path / "cases.jsonl").read_text().splitlines()) == 70


def test_a_failed_run_keeps_its_folder_and_a_good_one_does_not(capsys):
    with stage("soak", keeps_evidence=True) as good:
        pass
    with pytest.raises(SystemExit), stage("soak", keeps_evidence=True) as failed:
        raise SystemExit("a breach")
    assert (good.folder.exists(), failed.folder.exists()) == (False, True)
    assert str(failed.folder) in capsys.readouterr().err
    shutil.rmtree(failed.folder)
