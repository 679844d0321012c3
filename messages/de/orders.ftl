### Previews of changes to orders.

## tools/orders/attendee

attendee_email = E-Mail Teilnehmer*in
change_attendee = Teilnehmerdaten von { $ticket } ändern.
attendee = Teilnehmer*in
no_answer = keine Antwort
attendee_given_name = Vorname
attendee_middle_name = Mittlerer Name
attendee_family_name = Nachname
attendee_full_name = Vollständiger Name
attendee_title = Titel
attendee_salutation = Anrede
attendee_name_part = Namensbestandteil { $part }

## tools/orders/cancel

cancel_order_keeping_fee = { $count ->
    [one] Bestellung { $code } mit { $count } Ticket stornieren und eine Stornogebühr von { $fee } einbehalten.
   *[other] Bestellung { $code } mit { $count } Tickets stornieren und eine Stornogebühr von { $fee } einbehalten.
}
cancel_order_with_tickets = { $count ->
    [one] Bestellung { $code } mit { $count } Ticket stornieren.
   *[other] Bestellung { $code } mit { $count } Tickets stornieren.
}
freed_seats = Frei gewordene Plätze können sofort verkauft werden.
cancellation_fee = Stornogebühr
message_to_the_buyer = Nachricht an Besteller*in
cancel_order = Bestellung { $code } stornieren

## tools/orders/cancel_many

date_still_on_sale = Der Termin ist noch im Verkauf. Bestellungen nach dieser Vorschau werden nicht storniert, aber danach gemeldet.
orders_left_out = Ausgelassen, weil kein Ticket mehr zu stornieren ist: { $orders }. Dafür wird hier nichts erstattet.
orders_for_date = { $orders } für { $date }
refund_cancelled_orders = { $orders } erstatten, die eine frühere Aktion storniert hat.
cancel_tickets_in_orders = { $count ->
    [one] { $count } Ticket in { $canceled } stornieren.
   *[other] { $count } Tickets in { $canceled } stornieren.
}
cancel_tickets_and_refund = { $count ->
    [one] { $count } Ticket in { $canceled } stornieren und { $refunded } erstatten, die eine frühere Aktion storniert hat.
   *[other] { $count } Tickets in { $canceled } stornieren und { $refunded } erstatten, die eine frühere Aktion storniert hat.
}
refund_cancelled_order = Bestellung { $code } erstatten, die eine frühere Aktion storniert, aber nicht erstattet hat.
cancel_some_tickets = { $some } der { $all } Tickets in Bestellung { $code } stornieren.
cancel_tickets_of_order = Tickets der Bestellung { $code } stornieren
refund = Erstattung
no_refund_without_total = keine, weil der neue Gesamtbetrag nicht bekannt ist
transfers_not_sent_back = Banküberweisungen und Bargeld werden hier nicht über die Zahlungsmethode zurückgesendet.

## tools/orders/change/draft

ticket_number = Ticket { $number }
addon_to_ticket = Zusatzprodukt zu Ticket
new_ticket = Neues Ticket

## tools/orders/change

change_tickets = { $count ->
    [one] { $count } Ticket ändern
   *[other] { $count } Tickets ändern
}
add_tickets = { $count ->
    [one] { $count } Ticket hinzufügen
   *[other] { $count } Tickets hinzufügen
}
cancel_tickets = { $count ->
    [one] { $count } Ticket stornieren
   *[other] { $count } Tickets stornieren
}
in_order_do = In Bestellung { $code }: { $doings }.
cancelled_ticket_is_final = Ein storniertes Ticket lässt sich nicht wiederherstellen.
change_order = Bestellung { $code } ändern
add_bundled_items_to_order = Enthaltene Produkte zur Bestellung { $code } hinzufügen
valid_while_unpaid = Gültig, solange unbezahlt

## tools/orders/close_refund

book_refund = Erstattung von { $amount } für Bestellung { $code } verbuchen
mark_refund_sent = Erstattung von { $amount } für Bestellung { $code } als erledigt markieren
cancel_refund = Erstattung von { $amount } für Bestellung { $code } abbrechen
only_records_sending = Dabei fließt kein Geld; die Erstattung wird nur als ausgezahlt verbucht.
closed_refund_is_final = Eine abgeschlossene Erstattung lässt sich nicht wieder öffnen.
made_at_provider = { $title } (sie wurde beim Zahlungsdienstleister ausgelöst)
close_provider_notice = Meldung des Zahlungsdienstleisters schließen
refund_replaces_notice = Eine abgeschlossene Erstattung ersetzt die Meldung des Zahlungsdienstleisters, weil pretix die Bestellung sonst wiederbeleben würde.
refund_created = erstellt
refund_in_transit = auf dem Weg
refund_external = extern gestartet
refund_done = erledigt
refund_canceled = abgebrochen

## tools/orders/contact

phone = Telefon
language = Sprache
invoice = Rechnung
invoice_keeps_address = Die Rechnung behält die alte Adresse, weil die API von pretix keine Rechnung erreicht, deren Nummer einen Schrägstrich oder Punkt enthält. Eine Person muss sie in pretix neu ausstellen.
renew_link = Link der Bestellung und Ticket-Codes erneuern
order_stays_in_account = Die Bestellung bleibt im Kundenkonto, das sie aufgegeben hat, und lässt sich dort samt neuen Ticket-Codes weiter öffnen. Soll sie an jemand anderen gehen, muss das Konto in pretix von Hand gelöst werden.
old_link_stops = Der alte Link der Bestellung und die alten Ticket-Codes gelten nicht mehr.
by_email = E-Mail-Adresse
company = Firma
street = Straße
postcode = Postleitzahl
city = Ort
country = Land
vat_id = USt-ID-Nr.
business = Firmenkunde
new_comment = Neuer Kommentar
add_comment = Einen Kommentar zur Bestellung { $code } hinzufügen.
mail_link_again = Den Link zur Bestellung { $code } noch einmal senden.

## tools/orders/create

create_order_number = Bestellung { $number } anlegen
create_order_of_row = Bestellung aus Zeile { $line } anlegen
rows_not_coming = { $count ->
    [one] { $count } Person wird ausgelassen, weil sie laut Status nicht kommt (Zeile { $rows }).
   *[other] { $count } Personen werden ausgelassen, weil sie laut Status nicht kommen (Zeilen { $rows }).
}
columns_not_used = Diese Spalten werden nicht verwendet: { $columns }.
count_free_ticket = { $count ->
    [one] { $count } Freikarte
   *[other] { $count } Freikarten
}
count_paid_ticket = { $count ->
    [one] { $count } bezahltes Ticket
   *[other] { $count } bezahlte Tickets
}
count_unpaid_ticket = { $count ->
    [one] { $count } unbezahltes Ticket
   *[other] { $count } unbezahlte Tickets
}
issue_tickets = { $tickets } in { $orders } ausstellen.
nameless_guest = einen Gast ohne Namen
tickets_for_buyer = { $tickets } für { $buyer }.
skips_product_approval = Das übergeht die Freigabe, die das Produkt im Shop verlangt.
real_order_is_final = Eine echte Bestellung lässt sich stornieren, aber nicht löschen.
gift = Geschenk
credit = Gutschrift

## tools/orders/invoices

reissue_invoice_of_order = Die Rechnung der Bestellung { $code } neu ausstellen.
issue_invoice = Rechnung für Bestellung { $code } ausstellen
invoice_is_final = Eine Rechnung lässt sich stornieren, aber nicht löschen.
unsupported_invoice_number = Die API von pretix erreicht keine Rechnung, deren Nummer einen Schrägstrich oder Punkt enthält. Das Neuausstellen von { $number }
reissue_invoice = Rechnung { $number } neu ausstellen
invoice_to_cancel = Zu stornierende Rechnung
cancelled_invoice_stays = Eine stornierte Rechnung bleibt in den Büchern.

## tools/orders

is_test_order = Das ist eine Testbestellung.
tell_the_buyer = Per E-Mail benachrichtigen

## tools/orders/payment

mark_order_paid = Bestellung { $code } als bezahlt markieren.
mark_as_paid_order = Bestellung { $code } als bezahlt markieren
payment_is_final = Eine bestätigte Zahlung bleibt in den Büchern; nur eine Erstattung gleicht sie aus.

## tools/orders/read

by_name_or_address = Name oder Adresse

## tools/orders/refund

change_stays_if_refused = Lehnt der Zahlungsdienstleister ab, bleibt die Änderung an der Bestellung bestehen; eine manuelle Erstattung desselben Betrags schließt sie dann ab.
keep_expired_order = Bestellung { $code } abgelaufen lassen
sent_back_through = Zurückgesendet über
provider_and_payment = { $provider } (Zahlung { $payment })
money_is_sent_back = pretix sendet das Geld zurück, und es lässt sich nicht zurückholen.
transfer_needs_iban = Eine Banküberweisung wird nur erstattet, wenn die IBAN der zahlenden Person hinterlegt ist, und geht mit dem nächsten Export der Erstattungen hinaus.
records_sent_money = Das verbucht nur Geld, das jemand schon ausgezahlt hat.
completed_refund_stays = Eine abgeschlossene Erstattung bleibt in den Büchern.
person_must_send_money = Die Erstattung wird nur verbucht: Das Geld muss jemand selbst auszahlen.

## tools/orders/status

approve_order = Bestellung { $code } freigeben
deny_order = Bestellung { $code } ablehnen
reactivate_cancelled_order = Die stornierte Bestellung { $code } reaktivieren.
reactivate_order = Bestellung { $code } reaktivieren
pay_by = Zahlungsfrist
extend_order = Zahlungsfrist der Bestellung { $code } verlängern
give_time_to_pay = Die Zahlungsfrist der Bestellung { $code } auf { $until } setzen.

## tools/orders/ticket_fate

unsupported_card_refund = Das Erstatten eines Wertgutscheins, ohne ihn zu stornieren,
lower_the_total_of_order = Gesamtbetrag der Bestellung { $code } senken
lower_total_stays = Der niedrigere Gesamtbetrag bleibt in der Bestellung.
unsupported_part_of_card = Das Erstatten nur eines Teils eines Wertgutscheins
refund_and_cancel = { $refund } und die Bestellung stornieren.
refund_and_cancel_card = { $refund } und den damit erstatteten Wertgutschein stornieren.
refund_and_unpay = { $refund } und die Bestellung wieder als unbezahlt markieren.
refund_keeping_tickets = { $refund }; die Tickets bleiben gültig.

## tools/orders/total

credit_exceeds_rest = Eine frühere Gutschrift übersteigt den Preis des Rests, daher wird der Gesamtbetrag null.
correction_of_a_refund = Korrektur einer Erstattung
adjustment = Anpassung
unsupported_exact_total = pretix würde die Zahlungsgebühr oder Steuerrundung dieser Bestellung neu berechnen, mit Zahlen, die es nicht preisgibt. Den Gesamtbetrag auf einen genauen Betrag zu bringen,

## tools/shared/orders

mail_link = Link zur Bestellung { $code } senden

## tools/orders/pay_back

no_card_without_email = Eine Bestellung ohne E-Mail-Adresse bekommt keinen Wertgutschein. Ihre Erstattung wird nur vorgemerkt, und jemand muss sie auszahlen.
comment_not_in_change_mail = Wer einen Teil der Tickets behält, bekommt von pretix die E-Mail über eine geänderte Bestellung. Darin hat die Nachricht keinen Platz.
cancelled_tickets = Stornierte Tickets
and_refund_the_rest = { $change } Was übrig bleibt, wird erstattet.
