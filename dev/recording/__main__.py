"""Writes tests/examples/recording.json: PYTHONPATH=dev .dev/venv/bin/python -m recording"""

import json
from datetime import UTC, datetime, timedelta

from rig.process import ROOT
from rig.proxy import Exchange, FaultProxy
from rig.shop import Json
from rig.stage import stage

from .calls import calls
from .shop import Shop

SETTINGS = {
    "MIRROR_SYNC_SECONDS": "0",
    "PII_MODE": "full",
    "SMTP_URL": "smtp://127.0.0.1:1",
    "MAIL_FROM": "gala@example.org",
    "PUBLIC_URL": "http://localhost",
}
# These come last and in this order, each after the call that it undoes.
UNDOES = {"undo_checkin": "check_in_attendee", "undo_action": "update_product"}
# Each request's answers, by how many writes came before.
answers: dict[str, dict[int, Json]] = {}

with stage("recording") as here:
    organizer, api = here.organizer("hafen")
    examples, proxy = calls(Shop(api)), FaultProxy(here.pretix.port)
    now = datetime.now(UTC).replace(microsecond=0)
    examples["send_lifecycle_nudge"]["repeat_until"] = str((now + timedelta(days=30)).date())

    def record(exchange: Exchange) -> None:
        writes = len(proxy.writes)
        status, headers, body = exchange.forward()
        language = exchange.headers.get("Accept-Language", "")
        request = f"{exchange.command} {exchange.path} {language}".strip()
        answer = {"status": status, "at": headers.get("X-Page-Generated"), "body": json.loads(body)}
        answers.setdefault(request, {}).setdefault(writes, answer)
        exchange.reply(status, headers, body)

    for method in ("GET", "OPTIONS", "PATCH", "POST"):
        proxy.inject(method, "/", record, times=1_000_000)
    for tool in [*(tool for tool in examples if tool not in UNDOES), *UNDOES]:
        arguments = examples[tool]
        # The tests start with an empty mirror too.
        server, agent = here.server(organizer, PRETIX_BASE_URL=proxy.url, **SETTINGS)
        if undone := UNDOES.get(tool):
            action = agent.call(undone, **examples[undone])["pending_action_id"]
            server.run("approve", action)
            agent.call("execute_pending_action", pending_action_id=action)
            arguments = {"pending_action_id": action} if tool == "undo_action" else arguments
        takes = agent.tools[tool]["inputSchema"]["properties"]
        agent.call(tool, **arguments, **({"dry_run": True} if "dry_run" in takes else {}))
        server.stop()
    proxy.close()


def one_a_line(entries: Json) -> str:
    lines = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}"


(ROOT / "tests" / "examples" / "recording.json").write_text(
    f'{{"now": "{now.isoformat()}",\n"settings": {json.dumps(SETTINGS)},\n'
    f'"calls": {one_a_line(examples)},\n"answers": {one_a_line(answers)}}}\n'
)
