### Mitteilungen, Gutscheine per E-Mail und geplante E-Mails.

## plan

buyer_of_order = Käufer*in der Bestellung { $code }
attendee_of_order = Teilnehmer*in der Bestellung { $code }
letters_are_final = gesendete E-Mails lassen sich nicht zurückholen
scheduled_mails_today = Eine geplante E-Mail, die pretix bei den heutigen Bestellungen { $count }-mal senden würde

## nudges/letters

letter_may_have_left = sie wurde womöglich gesendet, nachdem die Sicherung entstand
letter_was_stopped = der Versand wurde vorher gestoppt
letter_too_late = sie ließ sich nicht innerhalb von drei Tagen senden
letter_opted_out = die Person hat sich abgemeldet
letter_card_not_on_record = es ist nicht festgehalten, welchen Wertgutschein pretix angelegt hat
letter_card_is_gone = den Wertgutschein gibt es nicht mehr
letter_order_is_gone = die Bestellung gibt es nicht mehr
letter_address_changed = die Adresse hat sich seit der Vorschau geändert
letter_not_sent = Eine E-Mail wurde nicht oder vielleicht nicht gesendet: { $reason }.
letters_stopped = Versand gestoppt; nicht gesendet: { $unsent }.
letters_retried = { $count ->
    [one] { $count } nicht gesendete E-Mail erneut eingereiht.
   *[other] { $count } nicht gesendete E-Mails erneut eingereiht.
}
no_letter_to_retry = Diese Aktion hat keine E-Mail, die sich erneut senden lässt.
test_address_invalid = Das ist keine gültige E-Mail-Adresse.
too_many_tests = Sie können { $most } Tests pro Stunde senden. Versuchen Sie es später wieder.
test_asked_for = Test-E-Mail in der Sprache { $language } angefordert.
test_failed = Der Test ist fehlgeschlagen: { $cause }.

## tools/shared/letters

no_mail_server = Dafür müssen E-Mails gesendet werden, aber es ist kein Mailserver eingerichtet.
order_has_no_address = Die Bestellung { $code } hat keine gültige E-Mail-Adresse, daher lässt sich niemand benachrichtigen.

## tools/messages/announce

announce_to = { $count ->
    [one] „{ $subject }“ an { $count } Person senden.
   *[other] „{ $subject }“ an { $count } Personen senden.
}
announced_to_buyers = Käufer*innen
announced_to_attendees = Teilnehmer*innen
omitted_no_address = Hat keine E-Mail-Adresse
announcement_ignores_opt_outs = Die Nachricht erreicht auch Personen, die sich abgemeldet haben. Geben Sie sie nur frei, wenn sie keine Werbung ist.
mail_goes_to = Geht an
mail_to_attendees = Teilnehmer*innen; bei einem Ticket ohne Adresse die Person, die bestellt hat
mail_to_both = Käufer*innen und Teilnehmer*innen
has_not_answered = Keine Antwort auf
by_announcement_audience = Empfängerkreis einer Mitteilung

## tools/messages/vouchers

mail_the_vouchers = { $count ->
    [one] Per E-Mail an { $count } Person senden.
   *[other] Je einen per E-Mail an { $count } Personen senden.
}
no_text_in_their_language = { $count ->
    [one] In der Sprache aus Zeile { $rows } gibt es keinen Text. Diese Person erhält daher den Haupttext.
   *[other] In den Sprachen aus den Zeilen { $rows } gibt es keinen Text. Diese Personen erhalten daher den Haupttext.
}
voucher_comment_gains = Zusatz im Kommentar
the_recipients_address = die Adresse der jeweiligen Person
usual_voucher_subject = Ihr Gutschein für { $event }
usual_voucher_message =
    Guten Tag { $name },

    hier ist Ihr persönlicher Gutschein für { $event }: { $code }

    Sie können ihn hier einlösen:
    { $link }

## tools/messages/schedule

kind_scheduled_mail = Geplante E-Mail
schedule_a_mail = E-Mail planen
schedule_mail_for = E-Mail „{ $subject }“ planen: { $when }.
switch_scheduled_mail_off = Geplante E-Mail „{ $subject }“ ausschalten.
mail_is_sent_at = Versand
paid_or_valid = bezahlt, oder trotz offener Zahlung gültig
rule_before_start = { $count ->
    [one] { $count } Tag vor Beginn, um { $time } Uhr
   *[other] { $count } Tage vor Beginn, um { $time } Uhr
}
rule_after_start = { $count ->
    [one] { $count } Tag nach Beginn, um { $time } Uhr
   *[other] { $count } Tage nach Beginn, um { $time } Uhr
}
rule_before_end = { $count ->
    [one] { $count } Tag vor dem Ende, um { $time } Uhr
   *[other] { $count } Tage vor dem Ende, um { $time } Uhr
}
rule_after_end = { $count ->
    [one] { $count } Tag nach dem Ende, um { $time } Uhr
   *[other] { $count } Tage nach dem Ende, um { $time } Uhr
}
scheduled_mail_explained = pretix sendet sie an alle, auf die sie dann zutrifft, auch wenn sie sich hier abgemeldet haben oder Änderungen pausiert sind.
scheduled_mail_needs_live_shop = Der Shop ist nicht online, und pretix sendet geplante E-Mails nur, solange er online ist.
scheduled_for_all_dates = Sie geht für jeden Termin einer Bestellung einmal hinaus, auch für vergangene Termine.
scheduled_for_each_date = Sie geht für jeden Termin hinaus, auch für später angelegte. Liegt ihr Zeitpunkt höchstens zwei Tage zurück, geht sie sofort hinaus.

## pages

record_mail_stopped = Versand gestoppt
record_mail_failed = E-Mail nicht gesendet
record_mail_retried = Versand erneut versucht
record_test_mailed = Test-E-Mail
announcement_has_started = Die Mitteilung wurde in den Postausgang gelegt.
mail_so_far = Bisheriger Versand
letters_not_all_sent = Nicht alle haben ihre E-Mail bekommen.
letter_of_card = Wertgutschein #{ $id }
letter_may_have_arrived = Sie kann angekommen sein und wird daher nicht erneut gesendet.
stop_the_mail = Versand stoppen
send_the_unsent = Nicht gesendete erneut senden
send_yourself_a_test = Test an sich selbst senden
your_address_for_the_test = Ihre E-Mail-Adresse
version_to_test = Fassung
send_the_test = Test senden
test_explained = Name, Codes und persönliche Links darin sind erfunden.
test_was_sent = Der Test ist unterwegs an { $to }.
nothing_to_test = Diese Aktion hat keine E-Mail, die auf eine Entscheidung wartet.
back_from_the_test = Zurück zur Aktion
