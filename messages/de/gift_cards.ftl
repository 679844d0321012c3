### Previews of gift cards.

## tools/shared/gift_cards

create_card = Wertgutschein über { $value } erstellen
card_value = Wert des Wertgutscheins
card_valid_until = Wertgutschein gültig bis
card_code_is_random = wird beim Erstellen zufällig erzeugt

## tools/payments/gift_cards

card_conditions = Bedingungen
card_is_final = Ein Wertgutschein lässt sich nicht löschen, und was davon ausgegeben wurde, ist fort.
by_card_code = Wertgutscheincode
add_to_card = { $amount } auf Wertgutschein #{ $id } buchen
take_from_card = { $amount } von Wertgutschein #{ $id } abbuchen
card_named = Wertgutschein #{ $id }
card_balance = Guthaben
card_has_expired = Dieser Wertgutschein ist abgelaufen, niemand kann damit bezahlen.
card_is_for_tests = Dieser Wertgutschein gilt nur im Testmodus.
