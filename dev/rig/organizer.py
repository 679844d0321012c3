"""What pretix's API cannot create: organizers, teams, tokens and users. Needs `attach()` first."""

from typing import Any

BANK_TRANSFER = "pretix.plugins.banktransfer"

# The least that the standard tools need.
EVENT_PERMISSIONS = [
    "event.settings.general:write",
    "event.settings.tax:write",
    "event.subevents:write",
    "event.items:write",
    "event.orders:read",
    "event.orders:write",
    "event.vouchers:read",
    "event.vouchers:write",
]


# Only for the payment_term_* and invoice_* settings.
SETTINGS_PERMISSIONS = ["event.settings.payment:write", "event.settings.invoicing:write"]

# Only for gift cards, memberships, scanners and seating plans.
ORGANIZER_PERMISSIONS = [
    "organizer.giftcards:read",
    "organizer.giftcards:write",
    "organizer.customers:read",
    "organizer.customers:write",
    "organizer.devices:read",
    "organizer.devices:write",
    "organizer.seatingplans:write",
]

ALL_PERMISSIONS = EVENT_PERMISSIONS + SETTINGS_PERMISSIONS + ORGANIZER_PERMISSIONS


class Organizer:
    def __init__(self, slug: str, name: str) -> None:
        from django_scopes import scopes_disabled
        from pretix.base import models

        self.slug = slug
        with scopes_disabled():
            self.model = models.Organizer.objects.create(
                slug=slug, name=name, plugins=BANK_TRANSFER
            )
            self._accept_bank_transfers(name)
            self.owners = self.model.teams.create(
                name="Owners",
                all_events=True,
                all_event_permissions=True,
                all_organizer_permissions=True,
            )
            self.owner_token: str = self.owners.tokens.create(name="owner").token
        self.service_token = self.new_token(ALL_PERMISSIONS)

    def new_token(self, permissions: list[str]) -> str:
        def those_of(kind: str) -> dict[str, bool]:
            return {name: True for name in permissions if name.startswith(kind)}

        team = self.model.teams.create(
            name="pretix-mcp",
            all_events=True,
            limit_event_permissions=those_of("event."),
            limit_organizer_permissions=those_of("organizer.") | {"organizer.events:create": True},
        )
        return str(team.tokens.create(name="pretix-mcp").token)

    def add_owner(self, email: str, password: str) -> None:
        from pretix.base.models import User

        self.owners.members.add(User.objects.create_user(email, password))

    def _accept_bank_transfers(self, name: str) -> None:
        settings: dict[str, Any] = {
            "_enabled": True,
            "bank_details_type": "sepa",
            "bank_details_sepa_name": name,
            "bank_details_sepa_iban": "DE02120300000000202051",
            "bank_details_sepa_bic": "BYLADEM1001",
            "bank_details_sepa_bank": "Example Bank",
        }
        for key, value in settings.items():
            self.model.settings.set(f"payment_banktransfer_{key}", value)
