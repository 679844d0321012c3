"""A typical call of each tool that books money or sends an invoice."""

from rig.shop import Json

from .shop import Shop

STATEMENT = """\
Buchungstag;Auftraggeber;IBAN;Verwendungszweck;Betrag;Währung
15.01.2026;Ada Beispiel;DE02120300000000202051;GALA-WARTE;98,00;EUR
15.01.2026;Ida Muster;;Spende;20,00;EUR
16.01.2026;Ada Beispiel;;GALA-WEG99;98,00;EUR
16.01.2026;Hafenamt;;Miete;-1.250,00;EUR
"""


def calls(shop: Shop) -> dict[str, Json]:
    return {
        "record_payment": {"code": "WARTE", "amount": "40,00"},
        "import_bank_statement": {"statement": STATEMENT},
        "send_invoice": {"code": "ZAHLT"},
    }
