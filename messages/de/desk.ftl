### The approver's desk: deciding, approving for later, editing and planning again.

## Deciding

agent_may_run_it = Der Agent darf sie jetzt ausführen.
server_will_run_it = Der Server führt sie zu dieser Zeit aus.
waits_for_second_person = Sie wartet auf eine zweite Person.
yours_is_one_of_two = Ihre Freigabe ist Nummer { $number } von 2.
one_of_two_approvals = 1 von 2 Freigaben
comment_from = Kommentar von { $who }:
your_unsent_comment = Ihr Kommentar wurde nicht gesendet:
session_had_ended = Ihre Sitzung war abgelaufen, deshalb ist nichts geschehen. Melden Sie sich an und versuchen Sie es noch einmal.
your_subject = Die Administration kann Sie zulassen als subject:{ $subject }
this_language = Deutsch

## Approving for later

approve_for_later = Für später freigeben
approve_for_that_time = Für diese Zeit freigeben
run_at_time_in = Zeitpunkt der Ausführung (Zeitzone { $zone })
later_explained = Der Server prüft dann, ob diese Vorschau noch stimmt, und führt sie aus. Bis dahin können Sie die Freigabe zurücknehmen.
approved_to_run_later = Für später freigegeben
meaning_later = Noch ist nichts geändert. Stimmt diese Vorschau zur gewählten Zeit nicht mehr, wird nichts angewendet, und die Aktion kehrt in den Eingang zurück.
runs = Läuft am
runs_at = Sie läuft am { $time }.
approved_for_later = Sie ist für { $time } freigegeben und kann nicht früher laufen.
first_approver_chooses_time = Jemand hat sie schon freigegeben, und nur bei der ersten Freigabe lässt sich eine Zeit wählen.
time_has_passed = Diese Zeit ist schon vorbei.
time_too_far_ahead = Die Zeit darf höchstens { $days } Tage in der Zukunft liegen.
time_is_not_valid = Das ist keine gültige Zeit, oder die Zeitumstellung überspringt oder wiederholt sie.
scheduled_changes_failed = { $count ->
    [one] { $count } für später freigegebene Änderung ist fehlgeschlagen
   *[other] { $count } für später freigegebene Änderungen sind fehlgeschlagen
}

## Editing

edit_before_approving = Vor der Freigabe bearbeiten
edit_explained = Noch wird nichts ausgeführt. Sie erhalten eine neue Vorschau zur Freigabe, bisherige Freigaben verfallen, und der Agent erfährt, was Sie geändert haben.
edit_time_hint = Schreiben Sie zum Beispiel 25.03.2027 19:00 (Zeitzone { $zone }).
show_the_new_preview = Neue Vorschau zeigen
leave_it_as_it_is = Unverändert lassen
untick_orders = Entfernen Sie den Haken bei Bestellungen, die unverändert bleiben sollen
edit_percent = Rabatt in Prozent
edit_admission = Einlass
edit_sale_starts = Verkaufsbeginn
edit_sale_ends = Verkaufsende
edit_valid_from = Gültig ab
edit_send_at = Sendezeit
edit_location = Ort
edit_is_empty = „{ $label }“ darf nicht leer sein.
nothing_was_edited = Sie haben nichts geändert.
no_order_is_left = Es bleibt keine Bestellung übrig. Sollen alle unverändert bleiben, lehnen Sie die Aktion ab.
orders_are_left_out = { $count ->
    [one] { $count } dieser Bestellungen wurde bei der Freigabe herausgenommen.
   *[other] { $count } dieser Bestellungen wurden bei der Freigabe herausgenommen.
}
edited_by_an_approver = Der Vorschlag des Agenten wurde bearbeitet.
edited_text = „{ $label }“ wurde umgeschrieben.
edited_figure = „{ $label }“ wurde von { $before } auf { $after } geändert.
edited_orders = { $count ->
    [one] { $count } Bestellung wurde herausgenommen: { $orders }.
   *[other] { $count } Bestellungen wurden herausgenommen: { $orders }.
}
edit_record = { $changes } Vorher: { $before }
edit_record_after = Nachher: { $after }
record_edited = Bearbeitet
reason_edited = Sie wurde bearbeitet, deshalb muss jemand die neue Vorschau sehen.
call_is_not_stored = Der ursprüngliche Aufruf ist nicht gespeichert, deshalb lässt er sich nicht neu planen.
call_is_for_another_shop = Sie wurde für einen anderen Shop erstellt.

## Planning again, and undoing

approved_but_not_run = Freigegeben, aber nicht ausgeführt
plan_it_again = Neu planen
plan_again_explained = Sie sehen dann eine neue Vorschau nach dem jetzigen Stand in pretix.
clear_from_the_inbox = Aus dem Eingang entfernen
planned_again_already = Sie wurde schon neu geplant, als Aktion { $id }.
reason_planned_again = Eine Person hat sie neu planen lassen und muss die neue Vorschau sehen.
repeats_earlier_action = Dies plant eine frühere Aktion neu, die nicht ausgeführt wurde.
see_it_planned_again = Sie wurde neu geplant. Zur neuen Aktion.
undoes_earlier_action = Dies macht eine frühere Änderung rückgängig. Zu dieser Änderung.
see_its_undo = Eine spätere Aktion macht diese Änderung rückgängig. Zu dieser Aktion.
undo_several = { $count } frühere Änderungen rückgängig machen.
undo_added_line = Die Zeile entfernen, die dieser Schritt hinzugefügt hat: { $step }

## Rights from pretix

event_unknown_at_sign_in = Bei Ihrer Anmeldung hat pretix Ihnen keine Rechte an dieser Veranstaltung gegeben. Sind die Veranstaltung oder Ihre Rechte neuer, fragen Sie pretix noch einmal.
ask_pretix_again = pretix noch einmal fragen

## Limits of approving for later

chosen_time_is_long_past = Die bei der ersten Freigabe gewählte Zeit ist längst vorbei. Diese Freigabe lässt sich zurücknehmen, um eine andere Zeit zu wählen.
later_keeps_recipients = Die Nachricht geht an die heutigen Empfänger: nicht an alle, die später bestellen, aber auch an alle, die inzwischen stornieren.

## Long tables

some_of_the_rows = Das sind die ersten { $shown } von { $all } Zeilen.
see_all_rows = Alle Zeilen ansehen
pages_of_the_table = Seiten der Tabelle
