### The pages and the notifications.

## cli/audit

count_record = { $count ->
    [one] { $count } Eintrag
   *[other] { $count } Einträge
}

## cli/decide

count_open_action = { $count ->
    [one] { $count } offene Aktion
   *[other] { $count } offene Aktionen
}

## cli/doctor

count_problem = { $count ->
    [one] { $count } Problem
   *[other] { $count } Probleme
}

## mirror/catalog

event_no_longer_shown = pretix zeigt die Veranstaltung { $slug } nicht mehr.

## mirror/current

still_being_read = pretix wird noch gelesen.
later_changes_missing = Spätere Änderungen fehlen vielleicht.
first_sync_not_done = Der erste Abgleich ist nicht fertig, daher sind die Zahlen zu niedrig; versuchen Sie es gleich noch einmal.

## mirror/event

no_such_allowed_event = Die Veranstaltung { $slug } gibt es nicht, oder sie ist nicht zugelassen.
event_is_gone = Die Veranstaltung { $slug } gibt es in pretix nicht mehr.

## notify/notice

changes_waiting = { $count ->
    [one] { $count } Änderung wartet auf Freigabe
   *[other] { $count } Änderungen warten auf Freigabe
}
vouchers_may_have_leaked = { $count ->
    [one] { $count } Gutschein ist vielleicht in falsche Hände geraten
   *[other] { $count } Gutscheine sind vielleicht in falsche Hände geraten
}
more_lines = … und { $count } weitere.

## web/agents

bad_event_slugs = Veranstaltungen: Eine Kurzform hat bis zu 50 Buchstaben, Ziffern, Punkte und Bindestriche und beginnt und endet mit einem Buchstaben oder einer Ziffer.
tick_a_capability = Wählen Sie mindestens eine Berechtigung.
tick_a_toolset = Wählen Sie mindestens eine Werkzeuggruppe.
tick_a_channel = Wählen Sie mindestens einen Kanal. Um keine E-Mails zu erlauben, lassen Sie nur sms oder push gewählt und wählen Sie nudges ab.
bad_agent_days = Die Tage müssen eine ganze Zahl von 1 bis 65535 sein.

## web/alert

alert_event_not_mirrored = Die Veranstaltung wird nicht mehr abgeglichen.
buyers_in_day = 24 Stunden bis { $end }: { $buyers }, erwartet bis zu { $band }
count_buyer = { $count ->
    [one] { $count } Person
   *[other] { $count } Personen
}
buyers_chart = Käufe pro Tag. { $latest }.
days_before = { $days } Tage vorher
last_24_hours = Letzte 24 Stunden
bad_mute_days = Die Tage müssen zwischen 0 und 255 liegen.

## web/guard

form_from_other_site = Dieses Formular wurde von einer anderen Website gesendet.

## web/hooks/twilio

twilio_reported = Twilio meldete { $code }

## web/lists

under_way = In Arbeit
waiting_for_you = Wartet auf Sie
check_these_in_pretix = Bitte in pretix prüfen
halted = Angehalten

## web/login

too_many_attempts = Zu viele Versuche. Versuchen Sie es in { $minutes } wieder.
wrong_name_or_password = Der Name oder das Passwort ist falsch.

## web/nudges

nudged = Angeschrieben
nudge_event_not_mirrored = Die Veranstaltung wird nicht mehr abgeglichen, daher fehlen die Erfolge.

## web/oauth/consent

wrong_redirect_address = Die Rücksprungadresse gehört nicht zu diesem Client.
program_on_this_computer = ein Programm auf diesem Rechner
app_for_links = die App, die Links mit { $app }:// öffnet

## web/page

not_found = Nicht gefunden
something_went_wrong = Etwas ist schiefgegangen
that_did_not_work = Das hat nicht geklappt
no_such_page = Diese Seite gibt es nicht.
request_not_understood = Diese Adresse oder dieses Formular versteht der Server nicht.

## web/policy

any_change = jede Änderung
with_no_effects_but = ohne andere Wirkungen als { $effects }
with_any_effect_of = mit einer der Wirkungen { $effects }
above_amount = über { $amount }
any_event = jeder Veranstaltung
by_any_agent = jedem Agenten
on_events_by_agents = in { $events }, von { $agents }
ruling_run = Läuft sofort, im Rahmen des Budgets
ruling_ask = Eine Person gibt frei
ruling_ask_two = Zwei verschiedene Personen geben frei
refused = Verweigert

## web/preferences

link_is_incomplete = Dieser Link ist unvollständig. Kopieren Sie ihn ganz aus der Nachricht.
choice_everything = Erinnerungen, Angebote und Einladungen
choice_service_only = Nur Erinnerungen zu meinen Bestellungen
choice_nothing = Keine

## web/sales/charts

week_of = Woche vom { $start }
best_period = Am besten lief { $best_day } mit { $top_label }.
quota_closed = geschlossen
seats_taken = { $taken } von { $size } belegt
you_owe_buyers = Sie schulden der Kundschaft
buyers_owe_you = Die Kundschaft schuldet Ihnen
open_refunds = Offene Erstattungen
sales_per_week = Verkäufe pro Woche
sales_per_day = Verkäufe pro Tag

## web/sales/downloads

file_would_be_incomplete = Der erste Abgleich ist nicht fertig, daher wäre die Datei unvollständig.

## web/sales

by_day = Nach Tag
by_week = Nach Woche
by_product = Nach Produkt
by_date = Nach Termin
by_tax_rate = Nach Steuersatz
by_sales_channel = Nach Verkaufskanal
by_payment_provider = Nach Zahlungsmethode
by_voucher_tag = Nach Gutschein-Tag
overpaid = Überzahlt
underpaid = Unterzahlt
refund_open = Erstattung offen
paid_not_confirmed = Bezahlt, nicht bestätigt
no_such_event = Diese Veranstaltung gibt es nicht.

## web/session

needs_all_events = Das betrifft alle Veranstaltungen, und Sie haben nur auf einige Zugriff.
pretix_permissions_lacking = Ihre Berechtigungen in pretix erlauben das für diese Veranstaltung nicht.
needs_other_role = Dafür ist die Rolle „{ $needed }“ nötig; Ihre ist „{ $own }“.
form_is_incomplete = Das Formular ist unvollständig oder zu groß.
form_is_outdated = Dieses Formular ist veraltet. Gehen Sie zurück, laden Sie neu, und versuchen Sie es noch einmal.

## web/wording

being_prepared = In Vorbereitung
waiting_for_approval = Wartet auf Freigabe
approved_not_run_yet = Freigegeben, noch nicht ausgeführt
running = Läuft
executed = Ausgeführt
rejected = Abgelehnt
expired = Abgelaufen
withdrawn = Zurückgezogen
stale = Veraltet
failed = Fehlgeschlagen
partly_executed = Teilweise ausgeführt
outcome_unknown = Ausgang unbekannt
stopping = Wird gestoppt
paused = Pausiert
meaning_restored = Die Aktion ist seit der Wiederherstellung der Datenbank nicht gelaufen.
meaning_stopping = Die Aktion sendet nichts mehr und endet, sobald bekannt ist, was aus der letzten Anfrage geworden ist.
meaning_paused = Änderungen sind pausiert. Die Aktion läuft weiter, wenn die Administration sie fortsetzt.
meaning_halted = Die Aktion ist angehalten und läuft von selbst weiter, wenn die Ursache unten innerhalb von sechs Stunden behoben wird. Die Administration kann Verbindung und Token mit „pretix-mcp doctor“ prüfen.
meaning_planning = Der Server liest pretix noch, um diese Änderung zu planen.
meaning_approved = Die Aktion startet erst, wenn der Agent sie ausführt. Bis dahin können Sie die Freigabe zurücknehmen.
meaning_executing = Die Aktion wird gerade in pretix ausgeführt.
meaning_executed = Die Aktion wurde in pretix wie angezeigt ausgeführt.
nothing_was_changed = Es wurde nichts geändert.
meaning_expired = Die Zeit ist abgelaufen. Es wurde nichts geändert.
meaning_withdrawn = Die Aktion wird nicht mehr verlangt. Es wurde nichts geändert.
meaning_stale = Diese Vorschau galt zum Zeitpunkt der Ausführung nicht mehr, deshalb wurde nichts geändert.
meaning_partial = Ein Teil wurde ausgeführt, ein Teil nicht.
meaning_unknown = Die Aktion wurde vielleicht ausgeführt, vielleicht nicht. Sie wird nicht noch einmal gesendet.
done = Erledigt
half_done = Halb erledigt
skipped = Übersprungen
unknown = Unbekannt
never_started = Nie begonnen
not_run = Nicht ausgeführt
agent_named = Agent { $name }
the_shell = Kommandozeile
the_server = Server
record_proposed = Vorgeschlagen
record_first_approval = Erste Freigabe
record_approved = Freigegeben
record_approval_taken_back = Freigabe zurückgenommen
record_rejected = Abgelehnt
record_withdrawn = Zurückgezogen
record_expired = Abgelaufen
record_executing = Gestartet
record_postponed = Verschoben
record_halted = Angehalten
record_stopped = Gestoppt
record_executed = Ausgeführt
record_stale = Veraltet
record_failed = Fehlgeschlagen
record_partial = Teilweise ausgeführt
record_unknown = Ausgang unbekannt
record_settled = Geklärt
record_differences_seen = Abweichungen gesehen
record_restored = Wiederhergestellt
record_rebound = An anderen Shop gebunden
record_purged = Details entfernt
record_refused = Verweigert
record_searched = Gesucht
record_alerted = Warnung ausgelöst
record_alert_closed = Warnung beendet
record_muted = Stummgeschaltet
record_nudge_stopped = Erinnerung gestoppt
record_paused = Pausiert
record_resumed = Fortgesetzt
record_signed_in = Angemeldet
record_sign_in_failed = Anmeldung fehlgeschlagen
record_operator_changed = Konto geändert
record_agent_changed = Agent geändert
under_a_minute_left = noch weniger als eine Minute
minutes_left = noch { $minutes } Min.
hours_left = noch { $hours } Std.
parts_done = { $count } erledigt
parts_running = { $count } in Arbeit
parts_half_done = { $count } halb erledigt
parts_skipped = { $count } übersprungen
parts_failed = { $count } fehlgeschlagen
parts_unknown = { $count } unbekannt
parts_never_started = { $count } nie begonnen
nudge_sending = wird gesendet
nudge_standing = Dauerregel
nudge_finished = beendet
nudge_stopped = gestoppt

## templates/action.html

nothing_was_done = Es wurde nichts getan.
asked_by_agent = vorgeschlagen vom Agenten „{ $name }“
asked_by_person = vorgeschlagen von { $name }
the_nudge_has_started = Die Erinnerung ist gestartet.
see_what_it_has_sent = Sehen Sie, was gesendet wurde
applied_but_differs = Jede Anfrage wurde ausgeführt, aber das Ergebnis ist nicht das angezeigte.
agent_was_told = Der Agent erhielt diese Antwort:
done_of_all = { $done } von { $all } erledigt
rejected_by = Abgelehnt von { $who }
approved_by = Freigegeben von { $who }
comment_to_the_agent = Kommentar an den Agenten
rest_of_earlier_action = Das ist der Rest einer früheren Aktion.
stop = Stoppen
stop_explained = Die Aktion endet nach der laufenden Anfrage. Was ausgeführt ist, bleibt.
differs_heading = pretix weicht von der Vorschau ab
no_further_step = Danach wurde kein weiterer Schritt gesendet.
i_have_seen_this = Ich habe das gesehen
details_removed = Die Details wurden am Ende der Aufbewahrungsfrist entfernt.
two_must_approve = Zwei verschiedene Personen müssen das freigeben.
has_approved = { $who } hat schon freigegeben.
what_was_planned = Was geplant war
what_is_planned_in_all = Was insgesamt geplant ist
money_heading = Geld
no_payment_or_refund = Keine Zahlung oder Erstattung
mail = E-Mails
result = Ergebnis
possibly_also = Möglicherweise außerdem, je nach Einstellungen, die pretix nicht preisgibt
cannot_be_undone = Nicht umkehrbar
note = Hinweis
the_changes = Die { $count } Änderungen
who_gets_it = Wer sie bekommt
the_change = Die Änderung
pages_of_changes = Seiten der Änderungen
previous = Zurück
page_of_pages = Seite { $page } von { $pages }
next = Weiter
technical_details = Technische Details
exact_requests_to_pretix = Genaue Anfragen an pretix
orders_and_waiting_list_entries = Bestellungen und Wartelisteneinträge
what_the_agent_asked_for = Was der Agent verlangt hat
action = Aktion
plan_digest = Prüfsumme des Plans
timeline = Ablauf
by_whom = · { $who }
show_in_the_audit_log = Im Protokoll anzeigen
undo_this_change = Diese Änderung rückgängig machen
more_in_inbox = { $count } weitere im Eingang

## templates/aftermath.html

what_happened = Was geschehen ist
as_it_ended = Das ist der Stand am Ende der Aktion. Spätere Änderungen stehen hier nicht.
rest_is_proposed = Der Rest wurde als neue Aktion vorgeschlagen.
finish_the_rest = Rest nachholen
finish_explained = Das erzeugt einen neuen Vorschlag mit eigener Vorschau.
missing = Es fehlt:
others_marked_below = Die übrigen { $count } sind unten in der Liste der Änderungen markiert.

## templates/agents.html

agents = Agenten
copy_token_now = Kopieren Sie das Token jetzt; es wird nicht noch einmal angezeigt. Der Agent sendet es als Bearer-Token an diese Adresse:
set_by = Festgelegt durch
activity = Aktivität
no_agent_has_a_token_yet = Noch kein Agent hat ein Token
add_one_below = Legen Sie unten einen an.
last_used = Zuletzt benutzt
never_used = Nie benutzt
revoke_agent = { $name } widerrufen
revoke = Widerrufen
add_an_agent = Neuer Agent
add_agent = Agent anlegen

## templates/alert.html

may_have_leaked = { $what } ist vielleicht in falsche Hände geraten
stopped = Gestoppt
muted_until = Stumm bis
over = Vorbei
alert = Warnung
code_may_have_leaked = Gutschein { $code } ist vielleicht in falsche Hände geraten
when_it_was_raised = Als die Warnung entstand:
given_away_so_far = Bisher verschenkt
on_tickets = { $count ->
    [one] bei { $count } Ticket
   *[other] bei { $count } Tickets
}
still_at_risk = Noch gefährdet
uses_left = { $count ->
    [one] noch { $count } Einlösung
   *[other] noch { $count } Einlösungen
}
buyers_a_day = Käufe pro Tag
grey_explained = grau ist der Bereich, den die Verkäufe des Shops erklären
orders = Bestellungen
latest_of = die letzten { $count } von
count_in_days = { $count } in { $days } Tagen
placed = Aufgegeben
unpaid = unbezahlt
your_decision = Ihre Entscheidung
watch_it_again = Wieder beobachten
how_long_to_mute = Dauer der Stummschaltung
mute_it_is_planned = Stummschalten: ist so geplant
disable_all_with_this_tag = Alle mit diesem Tag sperren …
disable_the_voucher = Gutschein sperren …

## templates/alerts.html

vouchers_that_spike = Auffällig oft eingelöste Gutscheine

## templates/audit.html

audit_log = Protokoll
filter_the_audit_log = Protokoll filtern
what = Was
any = Alle
who = Wer
event_slug = Kurzform der Veranstaltung
tool = Werkzeug
no_recent_record_matches = Kein neuerer Eintrag passt
no_record_matches = Kein Eintrag passt
names_must_match_in_full = Namen müssen vollständig übereinstimmen.
details = Details
older = Ältere

## templates/bits.html

filter = Filtern
clear = Zurücksetzen

## templates/charts.html

first_sync_progress = Erster Abgleich: { $read } von { $total } Bestellungen gelesen
first_sync_starts = Der erste Abgleich beginnt gleich

## templates/consent.html

connect_an_agent = Agent verbinden
connect_an_agent_question = Einen Agenten verbinden?
access_goes_to = Den Zugriff auf Ihren Shop erhält
it_calls_itself = Der Client nennt sich
allow_only_your_own = Erlauben Sie das nur, wenn Sie diese Verbindung gerade selbst gestartet haben.
allow = Erlauben
deny = Ablehnen

## templates/dashboard.html

sales_of_event = Verkäufe von { $name }
as_of = Stand
without_test_orders = ohne Testbestellungen
paid = Bezahlt
pending = Ausstehend
paid_and_pending = bezahlt und ausstehend
money_kept = Einnahmen nach Erstattungen
refunded = erstattet
may_be_missing_since = Ohne Webhook können Erstattungen und Teilzahlungen fehlen, die nach diesem Zeitpunkt in pretix erfasst wurden:
read_all_orders_again = Alle Bestellungen neu lesen
orders_being_read = Alle Bestellungen werden neu gelesen.
reload = Neu laden
nothing_has_been_sold_yet = Noch wurde nichts verkauft
charts_appear = Diagramme erscheinen mit der ersten Bestellung.
quotas_of_the_next_dates = Kontingente der nächsten Termine
with_carts = mit Warenkörben und reservierenden Gutscheinen
there_is_none = Es gibt keines.
pretix_not_asked = pretix ließ sich gerade nicht abfragen.
open_balances = Offene Beträge
no_open_balances = Keine Bestellung ist über- oder unterzahlt, und keine Erstattung ist offen.
state = Zustand
amount = Betrag
all_as_csv = Alle { $count } als CSV
download_as_csv = Als CSV herunterladen

## templates/decision.html

take_back_approval = Freigabe zurücknehmen
run_now = Jetzt ausführen
comment_to_the_agent_optional = Kommentar an den Agenten (freiwillig)
reject = Ablehnen
approve = Freigeben
approve_and_run_now = Freigeben und ausführen

## templates/entry.html

differs_from_the_preview = Weicht von der Vorschau ab
count_mail = { $count ->
    [one] { $count } E-Mail
   *[other] { $count } E-Mails
}
decided_by = entschieden von { $who }

## templates/error.html

go_to_the_inbox = Zum Eingang

## templates/frame.html

skip_to_content = Zum Inhalt springen
main_navigation = Hauptmenü
inbox = Eingang
waiting = wartend
nudges = Erinnerungen
history = Verlauf
more = Mehr
audit = Protokoll
policy = Richtlinie
sign_out = Abmelden
server_unreachable = Der Server ist nicht erreichbar, daher ist diese Seite vielleicht veraltet.
paused_by = Alle Änderungen an pretix sind pausiert ({ $who }).
resume = Fortsetzen

## templates/history.html

filter_the_history = Verlauf filtern
agent = Agent
no_recent_action_matches = Keine neuere Aktion passt
older_ones_may = Vielleicht passen ältere.
no_action_matches = Keine Aktion passt
no_actions_yet = Noch keine Aktionen
history_explained = Hier steht jede Änderung, die ein Agent vornimmt oder vorschlägt.

## templates/inbox.html

pause_all_changes = Alle Änderungen pausieren
count_waiting_for_you = Offen für Sie: { $count }
nothing_is_waiting_for_you = Nichts wartet auf Sie
inbox_explained = Schlägt ein Agent eine riskante Änderung vor, erscheint sie hier von selbst.
agents_connect_to = Agenten verbinden sich mit

## templates/limits.html

capabilities = Berechtigungen
toolsets = Werkzeuggruppen
channels_for_nudges = Kanäle für Erinnerungen
event_slugs = Kurzformen der Veranstaltungen
all_events_placeholder = Alle Veranstaltungen
days_until_it_expires = Tage bis zum Ablauf
never = Nie
server_allows_at_most = Der Server selbst erlaubt höchstens:

## templates/login.html

sign_in = Anmelden
login_explained = Entscheiden Sie, was Ihre Agenten in pretix ändern dürfen.
nobody_has_an_account = Noch niemand hat ein Konto. Öffnen Sie den Einrichtungslink, den der Server beim Start ausgegeben hat.
password = Passwort
sign_in_with_pretix = Mit pretix anmelden
sign_in_with_your_organisation = Über Ihre Organisation anmelden

## templates/messages.html

the_message = Die Nachricht
with_a_made_up_recipient = Beispiel mit erfundenen Daten
from_sender = von { $sender }

## templates/nudge.html

nudge = Erinnerung
what_was_approved = Was freigegeben wurde
started = gestartet
people_until = bis zu { $count } Personen bis { $end }
stopped_by = gestoppt von { $who }
held_up_and_tried_again = Aufgehalten, wird erneut versucht:
sent = Gesendet
sent_by_channel = { $count } per { $channel ->
    [email] E-Mail
    [sms] SMS
   *[push] Push
}
to_go = Ausstehend
and_unknown = und { $count } unbekannt
and_held_out = und { $count } in der Kontrollgruppe
effect = Wirkung
converted = Erfolgreich
revenue = Umsatz
some_of_all = { $some } von { $all }
lift_points = Zuwachs: { $points } Prozentpunkte
lift_interval = mit einem 95-%-Intervall von { $low } bis { $high }.
that_could_be_chance = Das kann Zufall sein.
nobody_held_out = Es gab keine Kontrollgruppe, daher ist unbekannt, wie viele ohnehin reagiert hätten.
a_conversion = Als Erfolg zählt:
vouchers_redeemed = Eingelöste Gutscheine: { $count }, für { $amount }.
unsubscribed_since = Seitdem abgemeldet: { $count }.
who_did_not_get_it = Wer sie nicht bekommen hat
failed_or_unknown = Fehlgeschlagen oder unbekannt:
stop_this_nudge = Erinnerung stoppen

## templates/nudges.html

held_up = Aufgehalten:
count_sent = { $count } gesendet
count_to_go = { $count } ausstehend
no_nudge_has_been_sent = Noch wurde keine Erinnerung gesendet
nudges_explained = Ein Agent kann Erinnerungen und Angebote an Ihre Kundschaft vorschlagen. Nach der Freigabe stehen sie hier mit ihrer Wirkung.

## templates/onward.html

back_to_the_client = Zurück zum Client
go_on_by_hand = Falls nichts geschieht, gehen Sie von Hand weiter.
go_on = Weiter

## templates/part.html

field = Feld
before = Vorher
after = Nachher
open_in_pretix = In pretix öffnen

## templates/policy.html

rules = Regeln
rules_explained = die erste passende entscheidet, und eine Regel zu Wirkungen kann das verschärfen
no_rules = Es gibt keine. Die Administration kann in POLICY_FILE welche anlegen.
then = Dann
without_a_rule = Ohne Regel
these_run_at_once = Diese laufen sofort:
default_high_risk = Erstattungen, Stornierungen, Löschungen und Veröffentlichungen warten auf Freigabe.
default_guarded = Die meisten anderen Änderungen laufen in einem Entwurf sofort und warten in einer echten Veranstaltung.
default_refused = Änderungen daran, wohin Geld oder E-Mails gehen, werden immer verweigert, unabhängig von den Regeln.
budgets = Budgets
budgets_explained = pro Agent, ohne Rückfrage, in 24 Stunden
any_agent = Jeder Agent
in_refunds = an Erstattungen
in_give_aways = an Nachlässen
default_budget = Wo keines festgelegt ist: 50 E-Mails und kein Gutschein, der etwas verschenkt.
ceiling_heading = Was ein Agent höchstens darf
only = nur

## templates/preferences.html

your_messages = Ihre Nachrichten
you_are_unsubscribed = Sie sind abgemeldet.
saved = Gespeichert.
unsubscribe_from_all = Von allem abmelden
which_messages = Welche Nachrichten möchten Sie?
save = Speichern
turn_push_on = Mitteilungen in diesem Browser erhalten
push_not_allowed = Dieser Browser hat Mitteilungen nicht erlaubt.
turn_push_off = Mitteilungen in allen Browsern abschalten
shop_mails_unaffected = Tickets, Rechnungen und andere E-Mails des Shops selbst bleiben davon unberührt.

## templates/reasons.html

the_agent_words = Die Worte des Agenten
not_checked = nicht geprüft
it_gave_no_reason = Er hat keinen Grund genannt.
why_it_needs_approval = Warum eine Freigabe nötig ist
why_it_needed_no_approval = Warum keine Freigabe nötig war
policy_lets_it_run = Die Richtlinie lässt diese Änderung sofort zu.
rule_named = Regel „{ $rule }“
no_rule_matched = keine Regel passte, daher galten die Vorgaben

## templates/sales.html

live = Live
no_event_is_known_yet = Noch ist keine Veranstaltung bekannt
events_appear = Veranstaltungen erscheinen hier, sobald sich pretix lesen lässt.

## templates/settle.html

it_was_applied = Es wurde ausgeführt
in_part = Zum Teil
it_was_not_applied = Es wurde nicht ausgeführt
record_this_for_good = Endgültig festhalten
what_does_pretix_show = Was zeigt pretix?
answer_only_recorded = Ihre Antwort wird nur festgehalten; es wird nichts gesendet
look_in_pretix = In pretix nachsehen

## templates/setup.html

set_up_your_account = Konto einrichten
setup_explained = Dieser Link gilt einmal. Mit Ihrem Passwort lassen sich Erstattungen freigeben, geben Sie es also nie einem Agenten.
at_least_characters = Mindestens { $count } Zeichen.
save_and_sign_in = Speichern und anmelden

## templates/buyer_error.html

link_does_not_work = Dieser Link funktioniert nicht
link_cut_or_old = Das tut uns leid. Vielleicht wurde er abgeschnitten, oder er gilt nicht mehr. Es wurde nichts geändert.
link_what_to_do = Um sich abzumelden oder Ihre Nachrichten auszuwählen, öffnen Sie den Link am Ende unserer neuesten Nachricht. Wenn Sie ihn kopieren, kopieren Sie ihn bitte vollständig.
buyer_try_again = Es wurde nichts geändert. Bitte gehen Sie zurück und wählen Sie noch einmal.
buyer_try_later = Das tut uns leid, der Fehler liegt bei uns. Bitte versuchen Sie es in ein paar Minuten noch einmal.
back_to_your_messages = Zurück zu Ihren Nachrichten
buyer_write_to_us = Wenn das nicht hilft, schreiben Sie uns:
