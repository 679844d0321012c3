"""The requests that pretix allows in a minute."""

from rig.proxy import LimitingProxy


def test_an_agent_is_told_to_wait_before_pretix_has_to_refuse(unstarted, pretix, live):
    unstarted.proxy.close()
    unstarted.proxy = proxy = LimitingProxy(pretix.port, 5)
    unstarted.restart(PRETIX_BASE_URL=proxy.url, PRETIX_REQUESTS_PER_MINUTE="5")
    while len(proxy.paths) < 5:
        unstarted.call("list_events")
    assert "limiting" in unstarted.refused("pretix_unavailable", "list_events")
    assert (len(proxy.paths), proxy.refused) == (5, 0)
