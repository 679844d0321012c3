### What a change does, and why the shop refuses one.

## plan/campaign

trigger_payment_due = Zahlung fällig
trigger_order_expired = Bestellung abgelaufen
trigger_offer_expiring = Angebot der Warteliste verfällt bald
trigger_event_upcoming = Veranstaltung steht bevor
trigger_no_show = Nicht erschienen
trigger_lapsed_buyer = Frühere Kundschaft ohne Ticket
omitted_already_nudged = Hat diese Art Erinnerung schon bekommen
omitted_opted_out = Hat sich abgemeldet
omitted_no_consent = Hat nicht eingewilligt
omitted_too_many = Hat zuletzt zu viele Erinnerungen bekommen
omitted_undeliverable = Adresse ist dauerhaft unzustellbar
omitted_no_channel = Ist auf diesen Kanälen nicht erreichbar
omitted_door_not_scanned = Niemand wurde eingecheckt, daher ist unklar, wer fehlte
omitted_over_cap = Liegt über der Höchstzahl
omitted_no_longer_applies = Erfüllte den Anlass nicht mehr, etwa nach einer Zahlung
omitted_contact_changed = Adresse wurde nach der Freigabe geändert
omitted_stopped = Die Erinnerung wurde vorher gestoppt
omitted_too_late = Ließ sich nicht innerhalb von drei Tagen senden
omitted_outside_segment = Gehört nicht zum Segment

## plan/check

drift_gone = { $what } gelöscht
drift_changed = { $what } geändert
drift_changed_fields = { $what } geändert (API-Felder: { $fields })

## plan/diff

gives_discount = einen Rabatt, bei heutigen Preisen bis zu { $amount }
gives_held_seats = eine Reservierung für { $seats }
count_seat = { $count ->
    [one] { $count } Platz
   *[other] { $count } Plätze
}
gives_access = Zugang zu { $products }
gives_beyond_quotas = Tickets über die Kontingente hinaus

## plan/effects

flow_refund = Erstattung
flow_give_away = werden höchstens verschenkt
flow_marked_paid = als bezahlt gebucht
flow_canceled = an storniertem Umsatz
flow_canceled_tickets = an stornierten Tickets
flow_owed_to_buyer = noch zurückzuzahlen
flow_owed_by_buyer = noch einzufordern
flow_voided = an Tickets, die nicht mehr gelten
flow_on_credit = unbezahlt, während die Tickets gelten
flow_gift_cards = auf Wertgutscheine geladen
flow_unknown = kann betroffen sein
an_unknown_amount = ein unbekannter Betrag
possibly_mails = möglicherweise { $mails }
waiting_list_offers_later = { $count ->
    [one] später bis zu { $count } Angebot an die Warteliste
   *[other] später bis zu { $count } Angebote an die Warteliste
}
at_most_messages = { $count ->
    [one] Höchstens { $count } Nachricht
   *[other] Höchstens { $count } Nachrichten
}
no_mail = Keine
mails_to = { $count ->
    [one] { $count } E-Mail an { $recipients }
   *[other] { $count } E-Mails an { $recipients }
}

## plan/fields

nothing_to_change = Nichts zu ändern: { $title } hat diese Werte schon.

## plan/forecast/catalog

voucher_holds_nothing = Der Gutschein soll Plätze reservieren, gilt aber für kein Produkt, das in einem Kontingent ist.

## plan/forecast

no_event_named = Es gibt keine Veranstaltung { $slug }.
changes_overlap = Diese Änderungen überschneiden sich: Eine ändert etwas, worauf eine andere beruht ({ $what }).
the_event_settings = Einstellungen der Veranstaltung
product_in_no_quota = „{ $product }“ ist in keinem Kontingent, daher kann pretix es nicht ausstellen.

## plan/forecast/order

invoices_of_order = Rechnungen der Bestellung { $code }

## plan/landmarks

event_gone_since_preview = Die Veranstaltung { $slug } gibt es seit der Vorschau nicht mehr, oder das Token darf sie nicht sehen.
currency_changed_since_preview = Die Veranstaltung { $slug } hat seit der Vorschau die Währung von { $before } auf { $after } geändert.
event_renamed_since_preview = Die Veranstaltung { $slug } hat seit der Vorschau einen anderen Namen oder Beginn. Sie wurde vielleicht durch eine andere mit derselben Kurzform ersetzt.
products_lost_since_preview = Die Veranstaltung { $slug } hat seit der Vorschau ihre Produkte verloren. Sie wurde vielleicht durch eine andere mit derselben Kurzform ersetzt.

## plan/message

status = Status
order_total = Gesamtbetrag
not_known = nicht bekannt
paid_and_not_refunded = Bezahlt und nicht erstattet
product_is_valid = { $product } gilt
buyers_pay_for = Kaufpreis für { $product }
with_a_voucher = mit Gutschein
can_be_bought = { $product } ist erhältlich
unlocks = Schaltet frei
result_tickets_issued = { $count ->
    [one] pretix stellt { $count } Ticket aus.
   *[other] pretix stellt { $count } Tickets aus.
}
result_tickets_canceled = { $count ->
    [one] pretix storniert { $count } Ticket.
   *[other] pretix storniert { $count } Tickets.
}
result_door_admits = { $count ->
    [one] Der Einlass nimmt künftig { $count } Ticket an.
   *[other] Der Einlass nimmt künftig { $count } Tickets an.
}
result_door_refuses = { $count ->
    [one] Der Einlass nimmt { $count } Ticket nicht mehr an.
   *[other] Der Einlass nimmt { $count } Tickets nicht mehr an.
}
result_stay_valid = { $count ->
    [one] Der Einlass nimmt { $count } Ticket weiterhin an.
   *[other] Der Einlass nimmt { $count } Tickets weiterhin an.
}
result_check_ins = { $count ->
    [one] pretix erfasst { $count } Check-in.
   *[other] pretix erfasst { $count } Check-ins.
}
result_barcodes_replaced = { $count ->
    [one] pretix ersetzt { $count } Ticket-Code, sodass alte Kopien nicht mehr gelten.
   *[other] pretix ersetzt { $count } Ticket-Codes, sodass alte Kopien nicht mehr gelten.
}
result_cards_issued = { $count ->
    [one] pretix lädt { $count } Wertgutschein auf.
   *[other] pretix lädt { $count } Wertgutscheine auf.
}
result_cards_emptied = { $count ->
    [one] pretix leert { $count } Wertgutschein und lehnt die Änderung ab, falls schon Guthaben eingelöst wurde.
   *[other] pretix leert { $count } Wertgutscheine und lehnt die Änderung ab, falls schon Guthaben eingelöst wurde.
}
result_cards_keep_value = { $count ->
    [one] Das Guthaben von { $count } Wertgutschein bleibt erhalten.
   *[other] Das Guthaben von { $count } Wertgutscheinen bleibt erhalten.
}
result_memberships_granted = { $count ->
    [one] Das Kundenkonto erhält { $count } Mitgliedschaft, sofern diese Bestellung sie nicht schon gewährt hat.
   *[other] Das Kundenkonto erhält { $count } Mitgliedschaften, sofern diese Bestellung sie nicht schon gewährt hat.
}
result_memberships_restored = { $count ->
    [one] Das Kundenkonto erhält { $count } Mitgliedschaft zurück, sofern diese Bestellung sie gewährt hatte.
   *[other] Das Kundenkonto erhält { $count } Mitgliedschaften zurück, sofern diese Bestellung sie gewährt hatte.
}
result_memberships_ended = { $count ->
    [one] Das Kundenkonto verliert { $count } Mitgliedschaft, sofern diese Bestellung sie gewährt hat.
   *[other] Das Kundenkonto verliert { $count } Mitgliedschaften, sofern diese Bestellung sie gewährt hat.
}
result_invoices_canceled = { $count ->
    [one] pretix storniert { $count } Rechnung endgültig.
   *[other] pretix storniert { $count } Rechnungen endgültig.
}
result_invoices_issued = { $count ->
    [one] pretix stellt { $count } Rechnung aus.
   *[other] pretix stellt { $count } Rechnungen aus.
}
result_payments_canceled = { $count ->
    [one] pretix bricht { $count } offene Zahlung ab, etwa eine erwartete Banküberweisung.
   *[other] pretix bricht { $count } offene Zahlungen ab, etwa eine erwartete Banküberweisung.
}
result_deadlines_renewed = { $count ->
    [one] pretix setzt für { $count } Bestellung eine neue Zahlungsfrist.
   *[other] pretix setzt für { $count } Bestellungen eine neue Zahlungsfrist.
}
result_voucher_uses_returned = { $count ->
    [one] { $count } Gutschein-Einlösung wird wieder frei.
   *[other] { $count } Gutschein-Einlösungen werden wieder frei.
}
result_vouchers_stopped = { $count ->
    [one] Der Shop nimmt { $count } Gutschein nicht mehr an.
   *[other] Der Shop nimmt { $count } Gutscheine nicht mehr an.
}
result_vouchers_widened = { $count ->
    [one] Mit { $count } Gutschein lassen sich mehr Produkte kaufen.
   *[other] Mit { $count } Gutscheinen lassen sich mehr Produkte kaufen.
}
result_addons_changed = { $count ->
    [one] Das ändert bei { $count } Angebot von Zusatzprodukten, was man bekommt oder bezahlt.
   *[other] Das ändert bei { $count } Angeboten von Zusatzprodukten, was man bekommt oder bezahlt.
}
result_doors_changed = { $count ->
    [one] Das ändert bei { $count } Check-in-Liste, wer Einlass bekommt.
   *[other] Das ändert bei { $count } Check-in-Listen, wer Einlass bekommt.
}
result_discounts_changed = { $count ->
    [one] Das ändert bei { $count } automatischem Rabatt, was man bezahlt.
   *[other] Das ändert bei { $count } automatischen Rabatten, was man bezahlt.
}
caution_rounded = pretix rundet die Steuer, was den Gesamtbetrag um { $amount } verschiebt.
caution_unsupported = Dieser Shop nutzt `{ $field }` von pretix, und es ist nicht bekannt, wie sich das auf diese Änderung auswirkt.
caution_overbooks = Das überbucht das Kontingent „{ $quota }“.
caution_quota_closed = Das Kontingent „{ $quota }“ ist geschlossen, daher lässt sich nichts daraus kaufen.
caution_door_times_passed = Die Check-in-Liste „{ $list }“ hat Regeln, deren Zeiten alle vor der Veranstaltung liegen. Der Einlass weist daher vielleicht alle ab.
caution_fixed_times_stay = Feste Zeiten verschieben sich nicht mit dem Beginn, daher weist der Einlass vielleicht Tickets ab. Bitte prüfen Sie die Zeiten bei: { $what }.
caution_refund_forgotten = Der Zahlungsdienstleister hat dieses Geld schon zurückgesendet. pretix zählt es wieder als bezahlt, sodass es doppelt erstattet werden könnte.
caution_refund_unknown = Eine Bestellung, deren neuer Gesamtbetrag nicht bekannt ist, wird hier nicht erstattet. Sehen Sie sie danach an, und erstatten Sie gesondert.
caution_not_refunded = Was noch zurückzuzahlen ist, muss gesondert erstattet werden.
caution_total_unknown = pretix berechnet die Zahlungsgebühr oder die Steuerrundung neu, mit Zahlen, die es nicht preisgibt. Daher ist weder der neue Gesamtbetrag bekannt noch, ob die Bestellung danach als bezahlt gilt.
caution_unknown_request = Es ist nicht bekannt, was diese Anfrage in pretix bewirkt.
caution_skips_membership = Das übergeht die Mitgliedschaft, die das Produkt im Shop verlangt, und pretix wird spätere Änderungen an der Bestellung ablehnen.
caution_no_membership = Die Bestellung gehört zu keinem Kundenkonto und gewährt daher keine Mitgliedschaft.
caution_uses_membership = Die Bestellung nutzt eine Mitgliedschaft. Ist diese storniert oder abgelaufen, lehnt pretix die Änderung ab.
caution_automatic_check_in = Die Erweiterung für automatischen Check-in ist aktiv und checkt diese Tickets vielleicht sofort ein.
caution_door_has_rules = Die Check-in-Liste hat eigene Regeln, nach denen pretix das Ticket noch abweisen kann.
caution_no_ticket_download = Der Ticket-Download ist aus, daher bekommt niemand ein Ticket zum Vorzeigen am Einlass.
caution_no_check_in_list = Es gibt keine Check-in-Liste, daher lassen sich am Einlass keine Tickets scannen.
caution_no_invoice_sender = Rechnungen werden ausgestellt, aber Name oder Adresse des Absenders fehlt.
caution_program_times = Die Programmzeiten der Produkte werden nicht kopiert. Eine Person muss sie in pretix eintragen.
without_a_time_limit = ohne zeitliche Grenze
count_month = { $count ->
    [one] { $count } Monat
   *[other] { $count } Monate
}
valid_from_issue = { $length } ab Ausstellung

## plan

messages_are_final = Nachrichten lassen sich nicht zurückholen; stop_nudge stoppt den Rest
not_a_field_change = „{ $step }“ ist keine einfache Änderung von Feldern
stored_plan_differs = Der gespeicherte Plan ist nicht der, der vorgeschlagen wurde.
plan_is_newer = Dieser Plan stammt von einem neueren pretix-mcp.

## plan/part

deleted_for_good = Was gelöscht ist ({ $kind }), lässt sich nicht wiederherstellen.
possibly = Möglicherweise · { $label }
create_named = { $kind } „{ $name }“ anlegen
change_one_field = { $title }: „{ $label }“ von { $before } auf { $after } ändern.
change_fields = { $title }: { $labels } ändern.

## plan/read_back

stored_another_text = { $step }: pretix hat einen anderen Text gespeichert.
made_another_number = { $step }: pretix hat { $made } angelegt, nicht { $sent }.
stored_otherwise = { $title }: pretix hat für „{ $label }“ { $stored } gespeichert, nicht { $sent }.
stored_another_value = { $title }: pretix hat für „{ $label }“ einen anderen Wert gespeichert.

## plan/values

and_more = { $first } und { $count } weitere

## shop

not_supported = { $what } wird nicht unterstützt.

## shop/order/change

unsupported_adding_membership = Das Hinzufügen eines Produkts, das eine Mitgliedschaft braucht,
last_ticket_stays = cancel: pretix kann das letzte Ticket einer Bestellung nicht entfernen.
unsupported_new_card_code = Ein neuer Code für einen Wertgutschein
unsupported_card_as_addon = Das Stornieren eines Tickets mit einem Wertgutschein als Zusatzprodukt
unsupported_changing_card = Das Ändern von Produkt oder Preis eines ausgegebenen Wertgutscheins
unsupported_changing_seat = Das Ändern von Produkt oder Termin eines Tickets mit Sitzplatz
unsupported_changing_membership = Der Wechsel zu oder von einem Produkt, das eine Mitgliedschaft braucht,
unsupported_granted_membership = Das Ändern eines Produkts, das eine Mitgliedschaft gewährt hat,
unsupported_issuing_seat = Das Ausstellen von { $product }, das einen Sitzplatz braucht,
membership_without_customer = Die Bestellung enthält ein Produkt, das eine Mitgliedschaft braucht, hat aber kein Kundenkonto. Daher lehnt pretix jede Änderung ab.

## shop/order/creation

product_is_inactive = „{ $product }“ ist nicht aktiv. Deshalb stellt pretix dafür keine Tickets aus.
switched_off_for_date = „{ $product }“ ist für diesen Termin abgeschaltet.

## shop/order/facts

order_departs = In der Bestellung { $code } weicht { $what } ab: { $is } statt { $foreseen }.
the_status = der Status
the_total = der Gesamtbetrag
number_of_open_payments = die Zahl der offenen Zahlungen
number_of_invoices = die Zahl der Rechnungen und Stornobelege
amount_held = der bezahlte und nicht erstattete Betrag
ticket_departs = Das Ticket { $code }-{ $number } zu { $price } hat nicht das Produkt, den Termin, den Preis oder die Gültigkeit aus der Vorschau.
order_lacks_tickets = Der Bestellung { $code } fehlt, was sie haben sollte: { $missing }.

## shop/order/gather

seat_no_longer_free = Der Sitzplatz von { $ticket } ist nicht mehr frei.
voucher_used_up_since = Die Bestellung hat { $voucher } genutzt, den andere inzwischen aufgebraucht haben.

## shop/order/invoices

invoice_needs_live_order = nur eine bezahlte oder ausstehende Bestellung bekommt eine Rechnung
free_order_has_no_invoice = eine kostenlose Bestellung bekommt keine Rechnung
invoices_for_businesses_only = diese Veranstaltung stellt nur Firmen Rechnungen aus
channel_has_no_invoices = ihr Verkaufskanal bekommt keine Rechnungen
event_has_no_invoices = Diese Veranstaltung stellt keine Rechnungen aus.

## shop/order

status_awaiting_approval = Freigabe ausstehend
order_in_wrong_state = Die Bestellung { $code } hat den Status „{ $status }“; { $needed }.

## shop/order/payments

paying_needs_open_order = nur eine freigegebene Bestellung, die ausstehend oder abgelaufen ist, lässt sich als bezahlt markieren
last_payment_day_is_over = Der letzte Zahlungstag der Veranstaltung ist vorbei.
no_late_payments = diese Veranstaltung nimmt keine verspäteten Zahlungen an

## shop/order/status

awaits_no_approval = sie wartet nicht auf Freigabe
order_cancelled_already = Die Bestellung { $code } ist schon storniert.
order_holds_only_fee = Die Bestellung { $code } enthält nur eine Gebühr, und pretix storniert keine Bestellung ohne Tickets.
fee_above_total = cancellation_fee: ist höher als der Gesamtbetrag der Bestellung, { $total }.
reactivating_needs_cancelled = nur eine stornierte Bestellung lässt sich reaktivieren
has_no_customer = sie enthält ein Produkt, das eine Mitgliedschaft braucht, hat aber kein Kundenkonto
deadline_needs_open_order = nur eine ausstehende oder abgelaufene Bestellung hat eine Zahlungsfrist

## shop/order/ticket

unsupported_endless_validity = Eine Gültigkeit, die nach dem Jahr 9999 endet,

## shop/room

quota_is_closed = Es ist geschlossen.
seats_kept_for_waiting_list = Die übrigen freien Plätze sind für die Warteliste reserviert.
quota_has_no_room = Das { $title } hat Platz für { $left }, nicht für { $needed }.
quota_would_close_again = Das { $quota } würde sich sofort wieder schließen: Seine Plätze sind verkauft oder für die Warteliste reserviert.
offer_needs_sized_quota = pretix bietet Plätze nur aus einem Kontingent mit fester Größe an, und dieses Produkt ist in keinem.

## shop/tax

tax_rule_forbids_sale = Die { $rule } verbietet den Verkauf an diese Adresse.
unsupported_tax_rounding = Die Steuerrundung `{ $other }`

## plan/diff/holdings

flow_off_gift_cards = von Wertgutscheinen abgebucht
gives_membership = eine Mitgliedschaft
result_bundles_changed = { $count ->
    [one] Bei { $count } Produkt ändert sich, was enthalten ist, und zwar nur für neue Bestellungen.
   *[other] Bei { $count } Produkten ändert sich, was enthalten ist, und zwar nur für neue Bestellungen.
}
result_forced_entries = { $count ->
    [one] { $count } Ticket wird ungeachtet der Einlassregeln eingelassen.
   *[other] { $count } Tickets werden ungeachtet der Einlassregeln eingelassen.
}
result_exits = { $count ->
    [one] pretix erfasst { $count } Auslass.
   *[other] pretix erfasst { $count } Auslässe.
}
result_check_ins_undone = { $count ->
    [one] { $count } Scan zählt nicht mehr.
   *[other] { $count } Scans zählen nicht mehr.
}
result_scanners_added = { $count ->
    [one] { $count } Scanner lässt sich koppeln und lässt dann Tickets ein.
   *[other] { $count } Scanner lassen sich koppeln und lassen dann Tickets ein.
}
result_seats_blocked = { $count ->
    [one] { $count } Sitzplatz wird aus dem Verkauf genommen.
   *[other] { $count } Sitzplätze werden aus dem Verkauf genommen.
}
result_seats_unblocked = { $count ->
    [one] { $count } Sitzplatz ist nicht mehr gesperrt.
   *[other] { $count } Sitzplätze sind nicht mehr gesperrt.
}
result_seats_changed = { $count ->
    [one] { $count } Ticket wechselt den Sitzplatz.
   *[other] { $count } Tickets wechseln den Sitzplatz.
}
product_needs_seat = Für „{ $product }“ ist ein nummerierter Sitzplatz nötig.
result_memberships_given = { $count ->
    [one] pretix legt { $count } Mitgliedschaft an.
   *[other] pretix legt { $count } Mitgliedschaften an.
}
