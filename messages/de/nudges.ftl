### Nudges: their previews, reports and failures.

## channels/email

mail_not_confirmed = der Mailserver hat die E-Mail nicht bestätigt
mail_needs_ascii = der Mailserver nimmt nur ASCII-Adressen an
mail_server_unreachable = der Mailserver ist nicht erreichbar: { $error }
mail_server_silent = der Mailserver hat nicht geantwortet
mail_server_answered = der Mailserver antwortete mit { $code }
mail_answer_not_smtp = die Antwort des Mailservers war kein SMTP
mail_connection_failed = die Verbindung zum Mailserver ist gescheitert: { $error }

## channels

cannot_be_reached = { $whom } ist nicht erreichbar
did_not_answer = { $whom } hat nicht geantwortet

## channels/push

push_subscription_unusable = das Push-Abonnement ist nicht nutzbar
the_push_service = der Push-Dienst
push_service_answered = der Push-Dienst antwortete mit { $status }

## channels/sms

twilio_answered = Twilio antwortete mit { $code }

## nudges/contacts

push_service_unsupported = Der Push-Dienst dieses Browsers wird nicht unterstützt.

## nudges/discount

voucher_not_made = pretix hat den Gutschein nicht angelegt.

## nudges

channel_not_configured = Der Kanal { $channel } ist nicht eingerichtet.

## nudges/outbox

stopped_while_sending = der Server wurde während des Sendens beendet

## nudges/permit

nudge_needs_more_approval = Die Erinnerung braucht jetzt mehr Freigaben, als sie bekommen hat. { $reason } Stoppen Sie sie, und lassen Sie sie neu vorschlagen.

## nudges/recheck

shop_is_offline = Der Shop ist offline.

## nudges/report

conversion_paid = Die Bestellung ist bezahlt.
conversion_checked_in = Ein Ticket der Bestellung wurde eingecheckt.
conversion_offer_taken = Das Angebot wurde angenommen, und die Bestellung ist bezahlt.
conversion_paid_after_all = Die Bestellung wurde doch noch bezahlt, oder eine neue innerhalb von 14 Tagen.
conversion_new_order = Die Person hat innerhalb von 14 Tagen bestellt und bezahlt.

## nudges/send

email_address_invalid = die E-Mail-Adresse ist ungültig
mail_not_built = die E-Mail ließ sich nicht erstellen
phone_number_invalid = die Telefonnummer ist ungültig
the_database_failed = die Datenbank ist ausgefallen
push_subscription_ended = das Push-Abonnement ist beendet
channel_is_missing = der Kanal ist nicht eingerichtet

## nudges/store

stopped_with_unsent = Die Erinnerung wurde gestoppt; nicht gesendet: { $unsent }.
no_such_nudge = Es gibt keine Erinnerung { $id }.

## tools/nudges/criteria

channel_not_granted = Das Token des Agenten gewährt den Kanal { $channel } nicht.
segment_has = hat „{ $name }“
segment_language = hat in der Sprache { $language } bestellt
segment_spent_at_least = hat mindestens { $amount } ausgegeben
segment_spent_at_most = hat höchstens { $amount } ausgegeben
paid_for_at_least = { $count ->
    [one] hat mindestens { $count } frühere Veranstaltung bezahlt
   *[other] hat mindestens { $count } frühere Veranstaltungen bezahlt
}
paid_for_at_most = { $count ->
    [one] hat höchstens { $count } frühere Veranstaltung bezahlt
   *[other] hat höchstens { $count } frühere Veranstaltungen bezahlt
}
segment_paid_for = hat für { $slug } bezahlt

## tools/nudges/follow

count_unsent_message = { $count ->
    [one] { $count } nicht gesendete Nachricht
   *[other] { $count } nicht gesendete Nachrichten
}

## tools/nudges/send

nudge_voucher_terms = { $count ->
    [one] { $percent } % Rabatt auf ein Ticket, je höchstens { $most }; einmal einlösbar, { $count } Tag gültig
   *[other] { $percent } % Rabatt auf ein Ticket, je höchstens { $most }; einmal einlösbar, { $count } Tage gültig
}

## tools/nudges/summary

nudge_now = { $count ->
    [one] { $count } Person anschreiben, { $whom }.
   *[other] { $count } Personen anschreiben, { $whom }.
}
nudge_until = { $count ->
    [one] Bis { $end } höchstens { $count } Person anschreiben, { $whom }.
   *[other] Bis { $end } höchstens { $count } Personen anschreiben, { $whom }.
}
channel_else = { $first }, sonst { $then }
nudge_is_service = Servicenachricht: braucht keine Einwilligung
nudge_is_marketing = Werbung: nur mit Einwilligung
trigger = Anlass
segment = Segment
channels = Kanäle
kind = Art
share_held_out = { $percent } % bekommen nichts, zufällig ausgewählt
message_is_final = Eine gesendete Nachricht lässt sich nicht zurückholen.
links_need_live_shop = Der Shop ist nicht live, daher lassen sich seine Links nicht öffnen.
standing_rule_explained = Eine Dauerregel: Sie sendet ohne weitere Rückfrage, bis sie endet, ihre Höchstzahl erreicht oder gestoppt wird.
presale_has_ended = Der Vorverkauf ist beendet.
quiet_hours = Ruhezeit
quiet_hours_explained = Keine SMS und kein Push von { $quiet }, Ortszeit der Veranstaltung
no_consent_question = NUDGE_CONSENT_QUESTION ist nicht gesetzt, daher gilt als eingewilligt nur, wer auf seiner Einstellungsseite zugestimmt hat.
whose_payment_is_due = deren Zahlung innerhalb von { $hours } fällig wird
whose_order_expired = deren Bestellung abgelaufen ist
whose_order_expired_lately = deren Bestellung vor höchstens { $hours } abgelaufen ist
whose_offer_lapses = deren Angebot von der Warteliste innerhalb von { $hours } verfällt
whose_event_starts = deren Veranstaltung innerhalb von { $hours } beginnt
who_did_not_show_up = deren Ticket ungenutzt blieb
who_did_not_show_up_lately = deren Ticket vor höchstens { $hours } ungenutzt blieb
of_earlier_events = deren Tickets nur für frühere Veranstaltungen galten
by_channel = Per { $channel ->
    [email] E-Mail
    [sms] SMS
   *[push] Push
}
audience_so_far = Bisherige Zielgruppe
audience = Zielgruppe
people = Personen
subject = Betreff
message = Nachricht
sms_cost = je { $segments }; etwa { $most }, wenn alle per SMS gehen
link_leads_away = Ein Link führt aus dem Shop hinaus: { $link }

## When a nudge waits, and which date it names

omitted_too_early = Noch zu früh für eine Erinnerung; bekommt sie später
omitted_date_inactive = Der Termin ist nicht aktiv
nudge_waits_for_shop = Der Shop ist nicht online. Die Nachrichten warten darauf, höchstens drei Tage.
nudge_not_before = Frühestens
nudge_waits_a_day = Einen Tag nach der Bestellung oder dem Angebot, bei kurzer Frist nach deren Hälfte
nudge_date_in_message = Termin in der Nachricht
nudge_own_date = Jede Person bekommt ihren eigenen. Das Muster zeigt den ersten, { $date }.

## web/nudges

stop_nudge_question = Diese Erinnerung stoppen?
stopping_which_nudge = Es geht um „{ $what }“ für { $event }.
stopping_drops_messages = { $count ->
    [one] { $count } wartende Nachricht wird nicht mehr gesendet.
   *[other] { $count } wartende Nachrichten werden nicht mehr gesendet.
}
stopping_ends_rule = Die Dauerregel nimmt niemanden mehr auf.
stopping_nudge_is_final = Sie lässt sich nicht wieder starten. Um weiterzumachen, muss ein Agent eine neue vorschlagen.
yes_stop_nudge = Ja, stoppen

## web/nudge_orders

nudge_by_order = Wer die Erinnerung bekam
see_nudge_by_order = Nach Bestellung ansehen
nudged_waiting_entry = Warteliste #{ $id }
nudge_may_have_arrived = Vielleicht angekommen
nudged_checked_in = Eingecheckt
nudged_paid = Bezahlt
nudged_missed = Übersprungen oder fehlgeschlagen
no_nudged_order_matches = Keine Bestellung passt
more_nudged_orders = Weitere Bestellungen
