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
card_code_is_shown_later = Der Gutschein wird an niemanden verschickt. Nach der Ausführung kann die genehmigende Person seinen Code auf dieser Seite sehen.

## The mails that carry a card

card_subject = Ihr Wertgutschein für { $event }
card_news = Guten Tag, hier ist ein Wertgutschein über { $value } für { $event }.
refund_card_subject = Ihre Erstattung für { $event }
refund_card_news = Guten Tag, wir haben Ihnen { $amount } aus Ihrer Bestellung { $code } für { $event } als Wertgutschein erstattet.
card_directions = Der Code lautet { $code }. Geben Sie ihn beim Bezahlen in unserem Ticketshop ein: { $link }
card_lasts_until = Der Wertgutschein gilt bis { $time }.
