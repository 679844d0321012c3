"""A real SMTP server that keeps what it receives."""

from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Any

from aiosmtpd.controller import Controller

from .process import free_port


class Mailbox:
    def __init__(self) -> None:
        self.port = free_port()
        self.received: list[tuple[str, EmailMessage]] = []
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port)

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.received += [(recipient, message) for recipient in envelope.rcpt_tos]
        return "250 OK"

    def texts_to(self, address: str) -> list[str]:
        bodies = [mail.get_body(("plain",)) for to, mail in self.received if to == address]
        return [str(body.get_content()) for body in bodies if body]
