### What a change does, and why the shop refuses one.

## plan/campaign

trigger_payment_due = Payment due
trigger_order_expired = Order expired
trigger_offer_expiring = Waiting-list offer about to lapse
trigger_event_upcoming = Event coming up
trigger_no_show = No-show
trigger_lapsed_buyer = Past buyer without a ticket
omitted_already_nudged = Got this kind of nudge already
omitted_opted_out = Opted out
omitted_no_consent = Gave no consent
omitted_too_many = Got too many nudges lately
omitted_undeliverable = Address failed for good
omitted_no_channel = Cannot be reached on these channels
omitted_door_not_scanned = Nobody was checked in, so a no-show cannot be told
omitted_over_cap = Beyond the cap on recipients
omitted_no_longer_applies = No longer met the trigger, for example after paying
omitted_contact_changed = Address changed after the approval
omitted_stopped = The nudge was stopped first
omitted_too_late = Could not be sent within three days
omitted_outside_segment = Outside the segment

## plan/check

drift_gone = { $what } no longer exists
drift_changed = { $what } changed
drift_changed_fields = { $what } changed ({ $fields })

## plan/diff

gives_discount = a discount, at today's prices up to { $amount }
gives_held_seats = { $seats } held back from sale
count_seat = { $count ->
    [one] { $count } seat
   *[other] { $count } seats
}
gives_access = access to { $products }
gives_beyond_quotas = tickets beyond the quotas

## plan/effects

flow_refund = refund
flow_give_away = give-away at most
flow_marked_paid = booked as paid
flow_canceled = in cancelled sales
flow_canceled_tickets = in cancelled tickets
flow_owed_to_buyer = left to pay back
flow_owed_by_buyer = left to collect
flow_voided = in tickets that stop working
flow_on_credit = unpaid while the tickets work
flow_gift_cards = loaded onto gift cards
flow_unknown = may be at stake
an_unknown_amount = an unknown amount
possibly_mails = possibly { $mails }
waiting_list_offers_later = { $count ->
    [one] up to { $count } waiting-list offer later
   *[other] up to { $count } waiting-list offers later
}
at_most_messages = { $count ->
    [one] At most { $count } message
   *[other] At most { $count } messages
}
no_mail = None
mails_to = { $count ->
    [one] { $count } mail to { $recipients }
   *[other] { $count } mails to { $recipients }
}

## plan/fields

nothing_to_change = Nothing to change: { $title } already has these values.

## plan/forecast/catalog

voucher_holds_nothing = The voucher is to hold seats, but is for no product that is in a quota.

## plan/forecast

no_event_named = There is no event { $slug }.
changes_overlap = These changes overlap: one changes { $what }, on which another rests.
the_event_settings = the event's settings
product_in_no_quota = “{ $product }” is in no quota, so pretix cannot issue it.

## plan/forecast/order

invoices_of_order = the invoices of order { $code }

## plan/landmarks

event_gone_since_preview = Since the preview, event { $slug } no longer exists, or the token may not see it.
currency_changed_since_preview = Since the preview, event { $slug } has changed its currency from { $before } to { $after }.
event_renamed_since_preview = Since the preview, event { $slug } has another name or start, so it may have been replaced by another with the same short name.
products_lost_since_preview = Since the preview, event { $slug } has lost the products that it had, so it may have been replaced by another with the same short name.

## plan/message

status = Status
order_total = Order total
not_known = not known
paid_and_not_refunded = Paid and not refunded
product_is_valid = { $product } is valid
buyers_pay_for = Buyers pay for { $product }
with_a_voucher = with a voucher
can_be_bought = { $product } can be bought
unlocks = Unlocks
result_tickets_issued = { $count ->
    [one] pretix issues { $count } ticket.
   *[other] pretix issues { $count } tickets.
}
result_tickets_canceled = { $count ->
    [one] pretix cancels { $count } ticket.
   *[other] pretix cancels { $count } tickets.
}
result_door_admits = { $count ->
    [one] The door starts to admit { $count } ticket.
   *[other] The door starts to admit { $count } tickets.
}
result_door_refuses = { $count ->
    [one] The door stops admitting { $count } ticket.
   *[other] The door stops admitting { $count } tickets.
}
result_stay_valid = { $count ->
    [one] The door still admits { $count } ticket.
   *[other] The door still admits { $count } tickets.
}
result_check_ins = { $count ->
    [one] pretix records { $count } check-in.
   *[other] pretix records { $count } check-ins.
}
result_barcodes_replaced = { $count ->
    [one] pretix replaces { $count } barcode, so old copies stop working.
   *[other] pretix replaces { $count } barcodes, so old copies stop working.
}
result_cards_issued = { $count ->
    [one] pretix loads { $count } gift card.
   *[other] pretix loads { $count } gift cards.
}
result_cards_emptied = { $count ->
    [one] pretix empties { $count } gift card, and refuses the change if one has been spent.
   *[other] pretix empties { $count } gift cards, and refuses the change if one has been spent.
}
result_cards_keep_value = { $count ->
    [one] The buyer keeps the value of { $count } gift card.
   *[other] The buyer keeps the value of { $count } gift cards.
}
result_memberships_granted = { $count ->
    [one] The customer gets { $count } membership, unless they have it from this order already.
   *[other] The customer gets { $count } memberships, unless they have it from this order already.
}
result_memberships_restored = { $count ->
    [one] The customer gets back { $count } membership, if this order had granted it.
   *[other] The customer gets back { $count } memberships, if this order had granted it.
}
result_memberships_ended = { $count ->
    [one] The customer loses { $count } membership, if this order has granted it.
   *[other] The customer loses { $count } memberships, if this order has granted it.
}
result_invoices_canceled = { $count ->
    [one] pretix cancels { $count } invoice for good.
   *[other] pretix cancels { $count } invoices for good.
}
result_invoices_issued = { $count ->
    [one] pretix issues { $count } invoice.
   *[other] pretix issues { $count } invoices.
}
result_payments_canceled = { $count ->
    [one] pretix cancels { $count } open payment, such as a bank transfer that is awaited.
   *[other] pretix cancels { $count } open payments, such as a bank transfer that is awaited.
}
result_deadlines_renewed = { $count ->
    [one] pretix sets a new payment deadline for { $count } order.
   *[other] pretix sets a new payment deadline for { $count } orders.
}
result_voucher_uses_returned = { $count ->
    [one] Buyers get back { $count } voucher use.
   *[other] Buyers get back { $count } voucher uses.
}
result_vouchers_stopped = { $count ->
    [one] The shop stops taking { $count } voucher.
   *[other] The shop stops taking { $count } vouchers.
}
result_vouchers_widened = { $count ->
    [one] More products can be bought with { $count } voucher.
   *[other] More products can be bought with { $count } vouchers.
}
result_addons_changed = { $count ->
    [one] This changes what buyers get or pay under { $count } add-on offer.
   *[other] This changes what buyers get or pay under { $count } add-on offers.
}
result_doors_changed = { $count ->
    [one] This changes who gets in at { $count } check-in list.
   *[other] This changes who gets in at { $count } check-in lists.
}
result_discounts_changed = { $count ->
    [one] This changes what buyers pay under { $count } automatic discount.
   *[other] This changes what buyers pay under { $count } automatic discounts.
}
caution_rounded = pretix rounds the tax, which moves the total by { $amount }.
caution_unsupported = This shop uses pretix's `{ $field }`, and what that does to this change is not known.
caution_overbooks = This overbooks the quota “{ $quota }”.
caution_quota_closed = The quota “{ $quota }” is closed, so nothing in it can be bought.
caution_door_times_passed = The check-in list “{ $list }” has rules whose times all lie before the event, so the door may refuse everyone.
caution_fixed_times_stay = Fixed times do not move with the start, so the door may refuse tickets. Check those of: { $what }.
caution_refund_forgotten = The payment provider has already sent this money back. pretix will count it as paid again, so it could be refunded twice.
caution_refund_unknown = An order whose new total is not known gets no refund here. Look at it afterwards, and refund it separately.
caution_not_refunded = The money that is left to pay back must be refunded separately.
caution_total_unknown = pretix works out the payment fee or the tax rounding again, from figures that it does not reveal. So the new total is not known, nor whether the order then counts as paid.
caution_unknown_request = What this request does in pretix is not known.
caution_skips_membership = This skips the membership that the product asks for in the shop, and pretix will refuse later changes to the order.
caution_no_membership = The order belongs to no customer account, so it grants no membership.
caution_uses_membership = The order uses a membership. If that has been cancelled or has ended, pretix will refuse this.
caution_automatic_check_in = The plugin for automatic check-in is on, and may check these tickets in at once.
caution_door_has_rules = The check-in list has rules of its own, by which pretix may still refuse the ticket.
caution_no_ticket_download = Ticket download is off, so buyers get no ticket to show at the door.
caution_no_check_in_list = There is no check-in list, so tickets cannot be scanned at the door.
caution_no_invoice_sender = Invoices are issued, but have no sender's name or address.
caution_program_times = The program times of products are not copied. A person must enter them in pretix.
without_a_time_limit = without a time limit
count_month = { $count ->
    [one] { $count } month
   *[other] { $count } months
}
valid_from_issue = for { $length } from when it is issued

## plan

messages_are_final = messages cannot be called back; stop_nudge stops the rest
not_a_field_change = “{ $step }” is not a plain field change
stored_plan_differs = The stored plan is not the one that was proposed.
plan_is_newer = A newer pretix-mcp made this plan.

## plan/part

deleted_for_good = A deleted { $kind } cannot be restored.
possibly = Possibly · { $label }
create_named = Create { $kind } “{ $name }”
change_one_field = Change “{ $label }” of { $title } from { $before } to { $after }.
change_fields = Change { $labels } of { $title }.

## plan/read_back

stored_another_text = { $step }: pretix has stored another text.
made_another_number = { $step }: pretix made { $made }, not { $sent }.
stored_otherwise = { $title }: pretix has stored { $stored } for “{ $label }”, not { $sent }.
stored_another_value = { $title }: pretix has stored another value for “{ $label }”.

## plan/values

and_more = { $first } and { $count } more

## shop

not_supported = { $what } is not supported.

## shop/order/change

unsupported_adding_membership = Adding a product that needs a membership
last_ticket_stays = cancel: pretix cannot remove an order's last ticket.
unsupported_new_card_code = A new code for a gift card
unsupported_card_as_addon = Cancelling a ticket that has a gift card as an add-on
unsupported_changing_card = Changing the product or price of a gift card that has been issued
unsupported_changing_seat = Changing the product or date of a ticket with a numbered seat
unsupported_changing_membership = Changing to or from a product that needs a membership
unsupported_granted_membership = Changing a product that has granted a membership
unsupported_issuing_seat = Issuing { $product }, which needs a numbered seat,
membership_without_customer = The order has a product that needs a membership, but no customer, so pretix refuses to change it.

## shop/order/creation

product_is_inactive = “{ $product }” is not active, so pretix issues no tickets for it.
switched_off_for_date = “{ $product }” is switched off for its date.

## shop/order/facts

order_departs = In order { $code }, { $what } is { $is }, not { $foreseen }.
the_status = the status
the_total = the total
number_of_open_payments = the number of open payments
number_of_invoices = the number of invoices and cancellations
amount_held = the amount paid and not refunded
ticket_departs = Ticket { $code }-{ $number }, at { $price }, does not have the product, date, price or validity of the preview.
order_lacks_tickets = Order { $code } lacks { $missing } that it should have.

## shop/order/gather

seat_no_longer_free = The seat of { $ticket } is no longer free.
voucher_used_up_since = The order used { $voucher }, which others have used up since.

## shop/order/invoices

invoice_needs_live_order = only a paid or pending order gets an invoice
free_order_has_no_invoice = a free order gets no invoice
invoices_for_businesses_only = this event issues invoices to businesses only
channel_has_no_invoices = its sales channel gets no invoices
event_has_no_invoices = This event issues no invoices.

## shop/order

status_awaiting_approval = awaiting approval
order_in_wrong_state = Order { $code } is { $status }; { $needed }.

## shop/order/payments

paying_needs_open_order = only an approved order that is pending or expired can be marked paid
last_payment_day_is_over = The event's last day for payments is over.
no_late_payments = this event accepts no late payments

## shop/order/status

awaits_no_approval = it does not await approval
order_cancelled_already = Order { $code } is cancelled already.
order_holds_only_fee = Order { $code } holds only a fee, and pretix cancels no order without tickets.
fee_above_total = cancellation_fee: is more than the order's total, { $total }.
reactivating_needs_cancelled = only a cancelled order can be reactivated
has_no_customer = it has a product that needs a membership, but no customer
deadline_needs_open_order = only a pending or expired order has a deadline

## shop/order/ticket

unsupported_endless_validity = A validity that ends after the year 9999

## shop/room

quota_is_closed = It is closed.
seats_kept_for_waiting_list = The other free seats are kept for the waiting list.
quota_has_no_room = The { $title } has room for { $left }, not { $needed }.
quota_would_close_again = The { $quota } would close again at once: its seats are sold or kept for the waiting list.
offer_needs_sized_quota = pretix offers seats only from a quota that has a size, and this product is in none.

## shop/tax

tax_rule_forbids_sale = The { $rule } forbids sales to this buyer's address.
unsupported_tax_rounding = The tax rounding `{ $other }`

## plan/diff/holdings

flow_off_gift_cards = taken off gift cards
gives_membership = a membership
result_bundles_changed = { $count ->
    [one] What comes with { $count } product changes, for new orders only.
   *[other] What comes with { $count } products changes, for new orders only.
}
result_forced_entries = { $count ->
    [one] { $count } ticket is let in whatever the door's rules say.
   *[other] { $count } tickets are let in whatever the door's rules say.
}
result_exits = { $count ->
    [one] pretix records { $count } exit.
   *[other] pretix records { $count } exits.
}
result_check_ins_undone = { $count ->
    [one] { $count } scan no longer counts.
   *[other] { $count } scans no longer count.
}
result_scanners_added = { $count ->
    [one] { $count } scanner can be paired, and then lets tickets in.
   *[other] { $count } scanners can be paired, and then let tickets in.
}
result_seats_blocked = { $count ->
    [one] { $count } seat is taken off sale.
   *[other] { $count } seats are taken off sale.
}
result_seats_unblocked = { $count ->
    [one] { $count } seat is no longer blocked.
   *[other] { $count } seats are no longer blocked.
}
result_seats_changed = { $count ->
    [one] { $count } ticket changes its seat.
   *[other] { $count } tickets change their seats.
}
product_needs_seat = “{ $product }” needs a numbered seat.
result_memberships_given = { $count ->
    [one] pretix adds { $count } membership.
   *[other] pretix adds { $count } memberships.
}
