### Previews of seating plans and seats.

## pretix/models/seat

row_named = Reihe { $row }
row_in_zone = { $zone }, Reihe { $row }
seat_in_row = { $row }, Platz { $number }

## tools/shared/seats

seat = Sitzplatz
seats = Sitzplätze
row = Reihe
block_seats = { $count ->
    [one] { $count } Sitzplatz sperren
   *[other] { $count } Sitzplätze sperren
}
unblock_seats = { $count ->
    [one] { $count } Sitzplatz entsperren
   *[other] { $count } Sitzplätze entsperren
}
seats_are_unblocked_first = Gesperrte Sitzplätze müssen vor dem Buchen entsperrt werden. Scheitert eine Buchung oder wird sie später storniert, geht ihr Platz in den Verkauf.

## tools/seating/seats

those_seats = diese Sitzplätze
taken_already = Schon vergeben
taken_seats_stay = { $count ->
    [one] { $count } dieser Sitzplätze ist schon vergeben und bleibt es.
   *[other] { $count } dieser Sitzplätze sind schon vergeben und bleiben es.
}
seats_may_go_to_waiting_list = Stehen Leute auf der Warteliste, schickt pretix ihnen womöglich Gutscheine für diese Plätze.

## tools/seating/plan

set_seating_plan = { $count ->
    [one] Einen Saalplan mit { $count } Sitzplatz für { $places } laden.
   *[other] Einen Saalplan mit { $count } Sitzplätzen für { $places } laden.
}
seating_plan = Saalplan
the_new_plan = der neue Saalplan
store_seating_plan = Saalplan speichern
sold_as = Verkauft als
seats_not_sold = wird nicht verkauft
tickets_have_no_seat = { $count ->
    [one] { $count } schon verkauftes Ticket für { $place } hat keinen Sitzplatz und bekommt dadurch auch keinen.
   *[other] { $count } schon verkaufte Tickets für { $place } haben keinen Sitzplatz und bekommen dadurch auch keinen.
}
sold_seats_change_product = { $count ->
    [one] { $count } vergebener Sitzplatz für { $place } gehört dann zu einem anderen Produkt. Sein Ticket bleibt, wie es ist.
   *[other] { $count } vergebene Sitzplätze für { $place } gehören dann zu einem anderen Produkt. Ihre Tickets bleiben, wie sie sind.
}
old_seats_are_dropped = Sitzplätze, die im neuen Saalplan fehlen, werden gelöscht, samt ihren Sperren und den Warenkörben, in denen sie liegen.
the_taken_seats = die vergebenen Sitzplätze
sold_seats_are_renamed = { $count ->
    [one] { $count } vergebener Sitzplatz für { $place } heißt dann anders, man sitzt also woanders. Niemand wird benachrichtigt.
   *[other] { $count } vergebene Sitzplätze für { $place } heißen dann anders, man sitzt also woanders. Niemand wird benachrichtigt.
}
product_loses_seats = Für „{ $product }“ ist dann kein Sitzplatz mehr nötig. Der Shop verkauft es also ohne, so weit sein Kontingent reicht.
lapsed_tickets_lose_seats = { $count ->
    [one] { $count } Ticket einer abgelaufenen oder stornierten Bestellung für { $place } verliert seinen Sitzplatz. Wird die Bestellung reaktiviert, hat das Ticket keinen.
   *[other] { $count } Tickets abgelaufener oder stornierter Bestellungen für { $place } verlieren ihre Sitzplätze. Wird eine solche Bestellung reaktiviert, haben ihre Tickets keinen.
}
