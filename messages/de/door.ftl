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
check_in_is_final = Nach 15 Minuten kann nur noch das Backend von pretix einen Scan entfernen.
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

## tools/door/check_in

check_out_at = Auslass von { $ticket } bei „{ $list }“ erfassen
door_would_refuse = Warum der Einlass es abweisen würde
door_order_is = die Bestellung ist { $status }
door_ticket_blocked = es ist gesperrt
door_other_product = die Liste lässt sein Produkt nicht ein
door_other_date = es gilt für einen anderen Termin
door_too_early = es gilt noch nicht
door_too_late = es gilt nicht mehr
door_inside_already = es ist schon eingecheckt
exit_frees_seat = Sein Kontingent gibt den Platz beim Auslass frei. Er kann also wieder verkauft oder der Warteliste angeboten werden.
undo_check_in_at = Check-in von { $ticket } bei „{ $list }“ zurücknehmen
undo_exit_at = Auslass von { $ticket } bei „{ $list }“ zurücknehmen
scanned_at = Gescannt
undo_only_until = pretix nimmt den Scan nur bis { $time } zurück.
