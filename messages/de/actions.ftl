### Why an action waits, stops or fails.

## actions/action

state_planning = in Vorbereitung
state_pending = wartet auf Freigabe
state_approved = freigegeben
state_executing = läuft
state_executed = ausgeführt
state_rejected = abgelehnt
state_expired = abgelaufen
state_withdrawn = zurückgezogen
state_stale = veraltet
state_failed = fehlgeschlagen
state_partial = teilweise ausgeführt
state_unknown = Ausgang unbekannt
rejected_with_comment = Eine Person hat die Aktion abgelehnt: { $comment }
person_rejected = Eine Person hat die Aktion abgelehnt.
expired_before_running = Die Aktion ist abgelaufen, bevor sie ausgeführt wurde.
it_was_withdrawn = Die Aktion wurde zurückgezogen.
action_is = Aktion { $id } ({ $state })

## actions/binding

organizer_at = Veranstalter { $organizer } unter { $address }
bound_elsewhere = Die Datenbank wurde seit dem Vorschlag an einen anderen Shop gebunden.
rebound = Von: { $earlier }. Zu: { $shop }.
no_shop = kein Shop

## actions/decide

comment_too_long = Ein Kommentar hat höchstens { $max_comment_chars } Zeichen.
not_the_plan_shown = Das ist nicht der Plan, der Ihnen angezeigt wurde. Bitte lesen Sie ihn noch einmal.
action_is_already = Diese Aktion hat bereits den Zustand „{ $state }“.
nobody_has_approved = Noch hat niemand die Aktion freigegeben.
approved_already = Sie haben schon freigegeben; die zweite Freigabe muss von jemand anderem kommen.
shell_does_not_count = Zwei verschiedene Personen müssen im Browser freigeben; die Kommandozeile zählt nicht.

## actions/delivery

request_not_taken = pretix hat die Anfrage nicht angenommen: { $cause }.
person_must_check = Eine Person muss in pretix prüfen, ob es ausgeführt wurde.
still_at_work = pretix hat noch daran gearbeitet
answer_lost_for_good = Die Antwort von pretix ist endgültig verloren: { $cause }.
sent_with_earlier_token = Die Anfrage wurde mit dem früheren API-Token gesendet und kann noch ankommen.
yet_target_changed = Das Ziel hat sich trotzdem verändert.

## actions/ending

rest_never_sent = Der Rest wurde nie gesendet.
only_some_steps = Ausgeführte Schritte: nur { $applied } von { $count }.
only_some_changes = Ausgeführte Änderungen: nur { $done } von { $count }.
only_some_changes_and_parts = Ausgeführte Änderungen: nur { $done } von { $count }, und { $half } weitere zum Teil.

## actions/executor/doubt

request_in_doubt = pretix hat nicht gesagt, was aus einer Anfrage geworden ist: { $cause }.
asking_again_failed = Die Antwort von pretix ging verloren, und Nachfragen hat nicht geholfen: { $cause }.

## actions/executor/look_back

not_read_back = pretix ließ sich danach nicht lesen, daher wurde das Ergebnis nicht mit der Vorschau verglichen.

## actions/executor/step

the_server_restarted = der Server wurde neu gestartet
object_is_lacking = In pretix fehlt das Objekt für: { $step }.

## actions/gate

stopped_approver_gone = Die Aktion wurde gestoppt, weil eine Person, die sie freigegeben hat, das nicht mehr darf.
stopped_asker_gone = Die Aktion wurde gestoppt, weil die Person, die sie angefordert hat, das nicht mehr darf.
stopped_agent_revoked = Die Aktion wurde gestoppt, weil ihr Agent widerrufen wurde.

## actions/pause

all_changes_paused = Alle Änderungen an pretix sind pausiert.

## actions/planning

planning_too_long = Die Planung hat länger als eine Stunde gedauert.
planning_abandoned = Der Server wurde während der Planung neu gestartet oder ist ausgefallen.

## actions/progress

rest_held_back = pretix weicht von der Vorschau ab, daher wurde der Rest nicht gesendet.

## actions/purge

plans_removed = Die Pläne von { $actions } wurden entfernt.
count_old_action = { $count ->
    [one] { $count } alte Aktion
   *[other] { $count } alten Aktionen
}

## actions/read_back

order_not_named = { $step }: pretix hat die Bestellung nicht genannt.
accepted_without_change = { $step }: pretix hat es angenommen, aber nichts hat sich geändert.
order_is_gone = Die Bestellung { $code } gibt es nicht mehr.
late_order_survived = Die Bestellung { $code } hat nach der Vorschau ein Ticket für diesen Termin bekommen. Sie wurde weder storniert noch erstattet.
same_holds_for = Dasselbe gilt für { $orders }.
count_more_order = { $count ->
    [one] { $count } weitere Bestellung
   *[other] { $count } weitere Bestellungen
}

## actions/remainder

rest_proposed_already = Der Rest der Aktion { $id } wurde schon als Aktion { $finisher } vorgeschlagen.
finishes_stopped_action = Das schließt die Aktion { $id } ab. { $cause }
rest_may_have_run = Die Datenbank wurde aus einer Sicherung wiederhergestellt, daher ist dieser Rest vielleicht schon ausgeführt. Bitte prüfen Sie es in pretix.
asker_sees_rest_first = Wer den Rest einer Aktion anfordert, sieht zuerst die Vorschau.
cannot_be_finished = Die Aktion { $id } lässt sich nicht abschließen: { $cause }.
is_not_partial = ihr Zustand ist „{ $state }“, nicht „teilweise ausgeführt“
progress_not_in_backup = die wiederhergestellte Datenbank weiß nicht, wie weit sie gekommen ist
made_for_another_shop = sie wurde für einen anderen Shop erstellt
rest_has_changed = alles, was noch fehlt, hat sich seit der Vorschau in pretix geändert ({ $named })
rest_leaves_out = { $count ->
    [one] Ausgelassen, weil sich das Ziel in pretix geändert hat, und neu vorzuschlagen ({ $count } Änderung): { $named }.
   *[other] Ausgelassen, weil sich das Ziel in pretix geändert hat, und neu vorzuschlagen ({ $count } Änderungen): { $named }.
}
finish_changes = { $changes } abschließen, die eine frühere Aktion offen gelassen hat.
count_change = { $count ->
    [one] { $count } Änderung
   *[other] { $count } Änderungen
}
basis_not_on_record = Es ist nicht festgehalten, worauf „{ $step }“ aufbaut.
done_already = Schon erledigt: { $steps }.

## actions/restore

started_from_a_backup = Aus einer Sicherung gestartet.

## actions/settle

found_applied = ausgeführt
found_partly = teilweise ausgeführt
found_not_applied = nicht ausgeführt
person_found = Eine Person hat in pretix nachgesehen: Es wurde { $finding }.
settled_already = Das wurde bereits geklärt.
the_whole_action = Die ganze Aktion
step_is_not_partly = Ein einzelner Schritt ist ausgeführt oder nicht.
step_numbered = Schritt { $part }.{ $step } ({ $title })
settled_as = { $what } wurde { $finding }; der Zustand ist jetzt „{ $state }“.

## actions/stop

has_ended_already = Die Aktion ist beendet, es gibt also nichts zurückzuziehen oder zu stoppen.
its_agent = ihrem Agenten
an_administrator = der Administration
was_stopped_by = Die Aktion wurde von { $who } gestoppt.
approval_lapsed = Die Freigabe von { $who } zählt nicht mehr.

## actions/store

has_no_plan = Sie hat keinen Plan oder ist zu alt, um noch einen zu haben.
no_such_action = Es gibt keine Aktion { $id }.

## actions/submit

agent_is_revoked = Dieser Agent wurde widerrufen.
same_call_is_unknown = Derselbe Aufruf lief schon als Aktion { $id }, deren Ausgang unbekannt ist.
preparing = { $tool } wird vorbereitet.
proposed_afresh = pretix hat sich geändert, und der Agent hat die Aktion neu vorgeschlagen.
too_many_open_actions = Sie haben schon { $most_open } offene Aktionen.

## actions/transition

action_has_moved_on = Die Aktion { $id } hat nicht mehr den Zustand „{ $from }“.

## actions/undo

cannot_be_undone_because = Die Aktion { $id } lässt sich nicht rückgängig machen: { $cause }.
is_not_executed = ihr Zustand ist „{ $state }“, nicht „ausgeführt“
# Stored actions refer to this.
undo_prefix = Macht diese frühere Änderung rückgängig:
stored_values_unknown = es ist nicht festgehalten, was pretix gespeichert hat
since_it_ran = seit der Ausführung hat sich pretix verändert ({ $drift })
target_of_step = Ziel von „{ $step }“

## actions/verify

policy_asks_two = Die Richtlinie verlangt zwei Personen.
now_needs_approval = Die Aktion braucht jetzt eine Freigabe. { $reason }
since_the_preview = pretix hat sich seit der Vorschau verändert: { $changes }.

## policy/judge

rule_refuses = Die Regel „{ $name }“ verbietet das.
no_risk_class = Diese Änderung hat keine Risikoklasse.
rule_asks_two = Die Regel „{ $name }“ verlangt die Freigabe von zwei verschiedenen Personen.
rule_asks_one = Die Regel „{ $name }“ verlangt die Freigabe einer Person.
tool_is_high_risk = { $tool } ist besonders riskant und wartet daher immer auf Freigabe.
event_is_real = „{ $event }“ ist eine echte Veranstaltung: Sie ist nicht im Testmodus oder hat echte Bestellungen.
gives_something_away = Die Aktion verschenkt in einer echten Veranstaltung etwas: { $gifts }.
mail_budget = Der Agent darf in 24 Stunden { $mails } E-Mails ohne Rückfrage an die Kundschaft senden.
resend_budget = Der Link einer Bestellung darf in 24 Stunden { $resends_a_day }-mal ohne Rückfrage erneut gesendet werden.
refund_budget = Der Agent darf in 24 Stunden { $amount } ohne Rückfrage erstatten.
give_away_budget = Der Agent darf in 24 Stunden { $amount } ohne Rückfrage verschenken.

## policy

this_server = dieser Server
tool_switched_off = { $tool } ist auf diesem Server abgeschaltet.
your_token = das Token des Agenten
event_not_allowed = Die Veranstaltung { $slug } ist nicht zugelassen.
organizer_not_allowed = Diese Änderung betrifft den ganzen Veranstalter, zugelassen sind aber nur einige seiner Veranstaltungen.

## toolkit/call

pretix_too_slow = pretix hat zu lange für die Antwort gebraucht.

## toolkit/context

nearest_is = Am ähnlichsten ist { $meant }.
no_such_event_for_token = Die Veranstaltung { $slug } gibt es nicht, oder das Token darf sie nicht sehen.

## toolkit/search

searched_by = Suche nach: { $by }.
searched_after_unrecorded = Suche nach: { $by }, nach { $unrecorded } Suchen, die sich nicht festhalten ließen.
search_limit = Ein Agent darf { $searches_an_hour }-mal pro Stunde nach einer Person oder einem Code suchen.

## tools/approvals/combine

make_changes_together = { $count } Änderungen zusammen vornehmen.
