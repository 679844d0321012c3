### Previews of changes to check-in lists, tickets and the waiting list.

## tools/door/lists

all_products = All products
checked_in = Checked in
scans_are_deleted = Every scan on it is deleted too.

## tools/door/tickets

ticket = Ticket
holder = Holder
unsupported_media_exchange = Checking in a ticket that must be exchanged for a wristband or card
check_in_at = Check { $ticket } in at “{ $list }”
check_in_is_final = After 15 minutes, only the back office can remove a scan.
block_ticket = Block { $ticket }
not_blocked = not blocked
blocked = blocked
at_the_door = At the door
blocked_by_plugin = A pretix plugin has blocked { $title }, and only it can lift that.
unblock_ticket = Unblock { $ticket }
blocked_by = Blocked by
nothing = nothing
new_barcode = Give a new barcode to { $ticket }
old_barcode_stops = The old barcode stops working.
ticket_stays_blocked = The ticket stays blocked until it is unblocked.

## tools/door/waiting

send_voucher_to = Send a voucher to { $entry }
offer_to_waiting_list = Offer “{ $product }” to someone on the waiting list.
seat_held_for = Seat held for

## tools/door/check_in

check_out_at = Record the exit of { $ticket } at “{ $list }”
door_would_refuse = Why the door would refuse it
door_order_is = its order is { $status }
door_ticket_blocked = it is blocked
door_other_product = the list does not admit its product
door_other_date = it is for another date
door_too_early = it is not valid yet
door_too_late = it is no longer valid
door_inside_already = it is checked in already
exit_frees_seat = Its quota takes a place back on exit, so that place can be sold or offered to the waiting list again.
undo_check_in_at = Take back the check-in of { $ticket } at “{ $list }”
undo_exit_at = Take back the exit of { $ticket } at “{ $list }”
scanned_at = Scanned
undo_only_until = pretix takes the scan back only until { $time }.
