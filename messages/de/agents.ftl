### Editing, revoking and replacing agents.

## auth/agents

agent_is_gone = Diesen Agenten gibt es nicht, oder er wurde widerrufen.
agent_limits_changed = Die Grenzen von { $name } wurden von „{ $before }“ auf „{ $after }“ geändert.
agent_expires_in = { $days ->
    [one] { $name } läuft jetzt in einem Tag ab.
   *[other] { $name } läuft jetzt in { $days } Tagen ab.
}
agent_never_expires = { $name } läuft nicht mehr ab.
limits_changed_meanwhile = Die Grenzen des Agenten wurden während dieses Aufrufs geändert und erlauben ihn nicht mehr.

## actions/stop

stopped_agent_limited = Die Aktion wurde gestoppt, weil die Grenzen ihres Agenten sie nicht mehr erlauben.

## web/agents

events_to_pick = Veranstaltungen
events_to_pick_explained = Wenn Sie keine Veranstaltung ankreuzen oder eintragen, darf der Agent an allen arbeiten, auch an künftigen.
events_not_read = Die Liste der Veranstaltungen ließ sich nicht aus pretix lesen. Sie können die Kurzformen unten eintragen.
further_event_slugs = Weitere Veranstaltungen, als Kurzform
back_to_agents = Zurück zu allen Agenten
editing_explained = Der Agent behält sein Token, und die neuen Grenzen gelten ab seinem nächsten Aufruf. Aktionen und Erinnerungen, die sie nicht mehr erlauben, werden zurückgezogen oder gestoppt, auch wenn sie schon freigegeben sind.
revoke_agent_question = { $name } widerrufen?
revoking_ends_token = Sein Token gilt sofort nicht mehr und lässt sich nicht wiederherstellen.
revoking_ends_actions = Seine wartenden Aktionen werden zurückgezogen, auch freigegebene. Laufende Aktionen, Erinnerungen und noch nicht verschickte E-Mails werden gestoppt.
yes_revoke = Ja, widerrufen

## web/reads

reads_link = Lesezugriffe
reads_of = Was { $name } gelesen hat
reads_explained = Das sind die letzten Lesezugriffe seit dem Start des Servers, höchstens { $count }. Änderungen stehen im Verlauf. Suchen nach Personen und abgelehnte Aufrufe bleiben im Protokoll.
no_reads_yet = Seit dem Start des Servers hat der Agent nichts gelesen.
read_failed = Fehlgeschlagen

## web/oauth/consent

takes_the_place = Diese Verbindung tritt an die Stelle von { $name }. Es gelten dieselben Regeln, und was dieser Agent von seinen Budgets verbraucht hat, zählt weiter.
old_connection_ends = Die alte Verbindung endet, ihre wartenden Aktionen werden zurückgezogen, und ihre laufenden Aktionen und Erinnerungen werden gestoppt.
not_the_same_client = Das ist nicht der Client, der zuvor verbunden war, oder er hat sich neu registriert. Fahren Sie nur fort, wenn Sie wissen, dass es Ihrer ist.
connected_before = War er schon einmal verbunden?
choose_otherwise = Etwas anderes wählen
replacing_explained = Eine Verbindung kann an die Stelle eines früheren Agenten treten, damit dessen Regeln weiter gelten. Sie sehen seine Grenzen, bevor Sie sie erlauben.
add_as_new_agent = Als neuen Agenten anlegen
replace_agent = { $name } ersetzen
replace_revoked = { $name } ersetzen (widerrufen)
replaced_agent_changed = Der gewählte Agent wurde inzwischen ersetzt. Bitte wählen Sie noch einmal.
agent_replaced = Eine neue Verbindung ist an die Stelle von { $name } getreten.
agent_changed_meanwhile = Jemand hat diesen Agenten geändert, seit Sie die Seite geöffnet haben, deshalb wurde nichts gespeichert. Dies sind seine jetzigen Grenzen.
event_is_not_in_pretix = Noch nicht in pretix:
