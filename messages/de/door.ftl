### Previews of changes to check-in lists, tickets and the waiting list.

## tools/door/lists

all_products = Alle Produkte
checked_in = Eingecheckt
scans_are_deleted = Jeder Scan darauf wird mit gelöscht.

## tools/door/tickets

ticket = Ticket
holder = Inhaber*in
unsupported_media_exchange = Der Check-in eines Tickets, das gegen ein Armband oder eine Karte getauscht werden muss,
check_in_at = { $ticket } bei „{ $list }“ einchecken
check_in_is_final = Einen Check-in kann nur das Backend von pretix entfernen.
block_ticket = { $ticket } sperren
not_blocked = nicht gesperrt
blocked = gesperrt
at_the_door = Am Einlass
blocked_by_plugin = Eine Erweiterung von pretix hat { $title } gesperrt, und nur sie kann das aufheben.
unblock_ticket = { $ticket } entsperren
blocked_by = Gesperrt durch
nothing = nichts
new_barcode = Neuen Ticket-Code für { $ticket } generieren
old_barcode_stops = Der alte Ticket-Code gilt nicht mehr.
ticket_stays_blocked = Das Ticket bleibt gesperrt, bis es entsperrt wird.

## tools/door/waiting

send_voucher_to = Gutschein an { $entry } senden
offer_to_waiting_list = „{ $product }“ einer Person auf der Warteliste anbieten.
seat_held_for = Platz reserviert für
