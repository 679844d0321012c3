### Previews of seating plans and seats.

## pretix/models/seat

row_named = row { $row }
row_in_zone = { $zone }, row { $row }
seat_in_row = { $row }, seat { $number }

## tools/shared/seats

seat = Seat
seats = Seats
row = Row
block_seats = { $count ->
    [one] Block { $count } seat
   *[other] Block { $count } seats
}
unblock_seats = { $count ->
    [one] Unblock { $count } seat
   *[other] Unblock { $count } seats
}
seats_are_unblocked_first = Blocked seats must be unblocked before they can be booked. If a booking fails or is cancelled later, its seat goes on sale.

## tools/seating/seats

those_seats = those seats
taken_already = Taken already
taken_seats_stay = { $count ->
    [one] { $count } of these seats is taken already, and stays with whoever has it.
   *[other] { $count } of these seats are taken already, and stay with whoever has them.
}
seats_may_go_to_waiting_list = If people are on the waiting list, pretix may mail them vouchers for these seats.

## tools/seating/plan

set_seating_plan = { $count ->
    [one] Load a seating plan with { $count } seat for { $places }.
   *[other] Load a seating plan with { $count } seats for { $places }.
}
seating_plan = Seating plan
the_new_plan = the new plan
store_seating_plan = Store the seating plan
sold_as = Sold as
seats_not_sold = not sold
tickets_have_no_seat = { $count ->
    [one] { $count } ticket that is already sold for { $place } has no seat, and gets none from this.
   *[other] { $count } tickets that are already sold for { $place } have no seat, and get none from this.
}
sold_seats_change_product = { $count ->
    [one] { $count } seat that is taken for { $place } now belongs to another product. Its ticket stays as it is.
   *[other] { $count } seats that are taken for { $place } now belong to another product. Their tickets stay as they are.
}
old_seats_are_dropped = Seats that the new plan lacks are deleted, with their blocks and the carts that hold them.
the_taken_seats = the seats that are taken
sold_seats_are_renamed = { $count ->
    [one] { $count } seat that is taken for { $place } gets another name, so its holder sits elsewhere. Nobody is told.
   *[other] { $count } seats that are taken for { $place } get other names, so their holders sit elsewhere. Nobody is told.
}
product_loses_seats = “{ $product }” no longer needs a seat, so the shop then sells it without one, as far as its quota allows.
lapsed_tickets_lose_seats = { $count ->
    [one] { $count } ticket of an expired or cancelled order for { $place } loses its seat. If the order is revived, the ticket has none.
   *[other] { $count } tickets of expired or cancelled orders for { $place } lose their seats. If such an order is revived, its tickets have none.
}
