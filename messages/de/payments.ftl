### Previews of money that comes in, and of invoices that are sent.

## tools/orders/contact

invoice_reference = Kundenreferenz

## tools/payments/invoice

send_invoice_of_order = Rechnung { $number } der Bestellung { $code } senden
unsupported_sending_by_number = Die API von pretix erreicht keine Rechnung, deren Nummer einen Schrägstrich oder Punkt enthält. Der Versand von { $number }
unsupported_sending_by_network = Die Rechnung { $number } wird über ein Netzwerk wie Peppol zugestellt, nicht per E-Mail. Ihr erneuter Versand
unsupported_sending_in_old_pretix = Der Versand einer Rechnung über die API dieser pretix-Version
invoice_has_no_recipient = Die Bestellung { $code } hat keine E-Mail-Adresse, an die ihre Rechnung gehen könnte.

## tools/payments/receipt

book_payment = { $amount } auf die Bestellung { $code } buchen
payment_amount = Betrag
paid_by = Zahlungsart
paid_by_transfer = Banküberweisung
paid_by_hand = manuelle Zahlung, etwa in bar
bank_payer = Auftraggeber
bank_iban = IBAN
bank_bic = BIC
bank_reference = Verwendungszweck
stop_awaiting_transfer = Nicht länger auf die Überweisung zur Bestellung { $code } warten
transfer_booked_as_manual = Die Veranstaltung nutzt die pretix-Erweiterung für Banküberweisungen nicht. Eine Überweisung wird daher als manuelle Zahlung gebucht, die pretix nicht zurücksenden kann.

## tools/payments/record

record_settling_payment = Eine Zahlung von { $amount } erfassen, mit der die Bestellung { $code } beglichen ist.
record_part_payment = Eine Teilzahlung von { $amount } zur Bestellung { $code } erfassen; { $left } bleiben offen.
record_overpayment = Eine Zahlung von { $amount } zur Bestellung { $code } erfassen; das sind { $excess } mehr, als offen ist.
same_amount_paid_before = Die Bestellung hat schon eine Zahlung über denselben Betrag. Hiermit wird eine weitere erfasst.

## tools/payments/statement

bank_line = Zeile { $number }
bank_entry = Umsatz { $number }
bank_amount_unreadable = Der Betrag ist nicht lesbar. Schreiben Sie ihn wie 1234,50.
bank_amount_ambiguous = Im Betrag { $value } könnte das Zeichen Tausender oder Nachkommastellen abtrennen. Schreiben Sie ihn mit zwei Nachkommastellen.
bank_currency_unreadable = Die Währung ist nicht lesbar. Schreiben Sie sie als Kürzel wie EUR.
bank_date_unreadable = Das Datum ist nicht lesbar. Schreiben Sie es als JJJJ-MM-TT.
bank_date_ambiguous = Im Datum { $value } könnte der Tag oder der Monat vorn stehen. Geben Sie date_order an oder schreiben Sie es als JJJJ-MM-TT.
bank_has_no_date = Der Buchungstag fehlt, wie bei einem Saldo oder einem vorgemerkten Umsatz.
bank_not_final = Die Bank hat den Umsatz nicht gebucht: Er ist vorgemerkt oder fehlgeschlagen.
bank_too_many_cells = Die Zeile hat mehr Felder, als es Überschriften gibt. Setzen Sie ein Feld, das das Trennzeichen enthält, in Anführungszeichen.
bank_side_unknown = Es ist nicht erkennbar, ob das Geld ein- oder ausgegangen ist. Schreiben Sie + oder - vor den Betrag.
bank_may_be_batch = Das ist offenbar die Summe mehrerer Überweisungen, deren Einzelbeträge fehlen. Exportieren Sie den Auszug mit den Details der Sammelbuchungen.
bank_batch_does_not_add_up = Die Überweisungen dieser Sammelbuchung ergeben nicht deren Betrag.

## tools/payments/import

bank_book_statement = { $count ->
    [one] { $count } Überweisung auf { $orders } buchen.
   *[other] { $count } Überweisungen auf { $orders } buchen.
}
bank_lines_stay_unbooked = { $count ->
    [one] { $count } Zeile wird nicht gebucht.
   *[other] { $count } Zeilen werden nicht gebucht.
}
bank_book_all = { $count ->
    [one] Eine Überweisung von { $amount } buchen, mit der die Bestellung { $code } beglichen ist.
   *[other] { $count } Überweisungen von zusammen { $amount } buchen, mit denen die Bestellung { $code } beglichen ist.
}
bank_book_part = { $count ->
    [one] Eine Überweisung von { $amount } auf die Bestellung { $code } buchen; { $left } bleiben offen.
   *[other] { $count } Überweisungen von zusammen { $amount } auf die Bestellung { $code } buchen; { $left } bleiben offen.
}
bank_debits_name_orders = { $count ->
    [one] { $count } Zahlungsausgang nennt eine Bestellung. Der Import erfasst dafür keine Erstattung.
   *[other] { $count } Zahlungsausgänge nennen eine Bestellung. Der Import erfasst dafür keine Erstattungen.
}
bank_own_iban = Eine IBAN im Kontoauszug ist offenbar die des eigenen Kontos. Sie wird nicht bei den Zahlungen gespeichert, daher kann pretix diese nicht zurücksenden. Gehört sie dem Auftraggeber, nennen Sie die Spalte „Payer IBAN“.
bank_names_no_currency = Der Kontoauszug nennt keine Währung. Für seine Beträge gilt daher die der jeweiligen Veranstaltung.
bank_events_left_out = Rechnungsnummern sowie Bestellnummern ohne das Kürzel der Veranstaltung wurden nur in den { $most } jüngsten Veranstaltungen gesucht.
bank_unbooked = Zeilen des Kontoauszugs, die nicht gebucht werden
bank_place = Stelle
bank_reason = Grund
bank_nothing_to_book = Keine Zeile des Kontoauszugs lässt sich buchen.
bank_more_lines = { $count ->
    [one] { $count } weitere Zeile ist hier nicht aufgeführt.
   *[other] { $count } weitere Zeilen sind hier nicht aufgeführt.
}
bank_debit = Das ist kein Zahlungseingang.
bank_debit_names_order = Dieser Zahlungsausgang nennt { $orders }. Geht damit eine schon gebuchte Zahlung zurück, muss bei der Bestellung eine Erstattung erfasst sein.
bank_partly_taken_back = Für die Bestellung { $code } ist auch Geld vom Konto abgegangen ({ $place }), und in pretix ist keine Erstattung in dieser Höhe erfasst.
bank_reversed_credit = Die Bank hat einen früheren Eingang storniert. Ist er schon gebucht, muss bei seiner Bestellung eine Erstattung erfasst werden.
bank_reversal = Das ist eine Rückbuchung, keine Zahlung für eine Bestellung.
bank_repeats = Ein früherer Auszug im selben Text enthält den Umsatz ebenfalls ({ $place }).
bank_taken_back = Derselbe Betrag ist wieder vom Konto abgegangen ({ $place }).
bank_names_no_order = Der Verwendungszweck nennt keine bekannte Bestellung.
bank_names_several_orders = Der Verwendungszweck nennt mehrere Bestellungen: { $orders }.
bank_too_many_for_order = Mehr als { $most } Zeilen nennen die Bestellung { $code }.
bank_booked_already = Der Umsatz ist offenbar schon gebucht, als Zahlung { $payment } der Bestellung { $code }.
bank_other_currency = Der Betrag lautet nicht auf { $currency }, die Währung der Bestellung { $code }.
bank_in_future = Das Datum liegt in der Zukunft.
bank_test_order = Die Bestellung { $code } ist eine Testbestellung.
bank_order_cancelled = Die Bestellung { $code } ist storniert.
bank_order_awaits_approval = Die Bestellung { $code } wartet noch auf Freigabe.
bank_order_paid = Die Bestellung { $code } ist schon bezahlt.
bank_more_than_due = Der Betrag übersteigt die { $due }, die bei der Bestellung { $code } offen sind.
bank_bare_code = Vielleicht ist die Bestellung { $code } gemeint, aber das Kürzel der Veranstaltung fehlt, und offen sind { $due }.
