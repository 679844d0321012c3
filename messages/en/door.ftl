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
check_in_is_final = Only the back office can remove a check-in.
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
