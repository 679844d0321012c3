### Previews of changes to orders.

## tools/orders/attendee

attendee_email = Attendee's email
change_attendee = Change the attendee details of { $ticket }.
attendee = Attendee
no_answer = no answer
attendee_given_name = Attendee's given name
attendee_middle_name = Attendee's middle name
attendee_family_name = Attendee's family name
attendee_full_name = Attendee's full name
attendee_title = Attendee's title
attendee_salutation = Attendee's salutation
attendee_name_part = Attendee's { $part }

## tools/orders/cancel

cancel_order_keeping_fee = { $count ->
    [one] Cancel order { $code } with its { $count } ticket, keeping a fee of { $fee }.
   *[other] Cancel order { $code } with its { $count } tickets, keeping a fee of { $fee }.
}
cancel_order_with_tickets = { $count ->
    [one] Cancel order { $code } with its { $count } ticket.
   *[other] Cancel order { $code } with its { $count } tickets.
}
freed_seats = Freed seats can be sold at once.
cancellation_fee = Cancellation fee
message_to_the_buyer = Message to the buyer
cancel_order = Cancel order { $code }

## tools/orders/cancel_many

date_still_on_sale = The date is still on sale. Orders placed after this preview are not cancelled, but are reported afterwards.
orders_left_out = Left out, having no ticket left to cancel: { $orders }. They get no refund here.
orders_for_date = { $orders } for { $date }
refund_cancelled_orders = Refund { $orders } that an earlier action cancelled.
cancel_tickets_in_orders = { $count ->
    [one] Cancel { $count } ticket in { $canceled }.
   *[other] Cancel { $count } tickets in { $canceled }.
}
cancel_tickets_and_refund = { $count ->
    [one] Cancel { $count } ticket in { $canceled }, and refund { $refunded } that an earlier action cancelled.
   *[other] Cancel { $count } tickets in { $canceled }, and refund { $refunded } that an earlier action cancelled.
}
refund_cancelled_order = Refund order { $code }, which an earlier action cancelled but did not refund.
cancel_some_tickets = Cancel { $some } of the { $all } tickets in order { $code }.
cancel_tickets_of_order = Cancel tickets of order { $code }
refund = Refund
no_refund_without_total = none, because the new total is not known
transfers_not_sent_back = Bank transfers and cash are not sent back through their provider here.

## tools/orders/change/draft

ticket_number = Ticket { $number }
addon_to_ticket = Add-on to ticket
new_ticket = New ticket

## tools/orders/change

change_tickets = { $count ->
    [one] change { $count } ticket
   *[other] change { $count } tickets
}
add_tickets = { $count ->
    [one] add { $count } ticket
   *[other] add { $count } tickets
}
cancel_tickets = { $count ->
    [one] cancel { $count } ticket
   *[other] cancel { $count } tickets
}
in_order_do = In order { $code }, { $doings }.
cancelled_ticket_is_final = A cancelled ticket cannot be restored.
change_order = Change order { $code }
add_bundled_items_to_order = Add bundled items to order { $code }
valid_while_unpaid = Valid while unpaid

## tools/orders/close_refund

book_refund = Book the refund of { $amount } on order { $code }
mark_refund_sent = Mark the refund of { $amount } on order { $code } as sent
cancel_refund = Cancel the refund of { $amount } on order { $code }
only_records_sending = This moves no money; it records that it was sent.
closed_refund_is_final = A closed refund cannot be reopened.
made_at_provider = { $title }, which was made at the payment provider
close_provider_notice = Close the notice from the provider
refund_replaces_notice = A finished refund takes the place of the provider's notice, because pretix would otherwise revive the order.
refund_created = created
refund_in_transit = transit
refund_external = external
refund_done = done
refund_canceled = canceled

## tools/orders/contact

phone = Phone
language = Language
invoice = Invoice
invoice_keeps_address = The invoice keeps the old address, because pretix's API cannot reach an invoice whose number has a slash or a dot. A person must reissue it in pretix.
renew_link = Renew the order link and barcodes
order_stays_in_account = The order stays in the customer account that placed it, whose owner can still open it and get the new barcodes. To hand it to someone else, a person must detach that account in pretix.
old_link_stops = The old order link and the old barcodes stop working.
by_email = email
company = Company
street = Street
postcode = Postcode
city = City
country = Country
vat_id = VAT ID
business = Business
new_comment = New comment
add_comment = Add a comment to order { $code }.
mail_link_again = Mail the link to order { $code } again.

## tools/orders/create

create_order_number = Create order { $number }
create_order_of_row = Create row { $line }
rows_not_coming = { $count ->
    [one] { $count } person is left out, because their status says that they do not come (row { $rows }).
   *[other] { $count } people are left out, because their status says that they do not come (rows { $rows }).
}
columns_not_used = These columns are not used: { $columns }.
count_free_ticket = { $count ->
    [one] { $count } free ticket
   *[other] { $count } free tickets
}
count_paid_ticket = { $count ->
    [one] { $count } paid ticket
   *[other] { $count } paid tickets
}
count_unpaid_ticket = { $count ->
    [one] { $count } unpaid ticket
   *[other] { $count } unpaid tickets
}
issue_tickets = Issue { $tickets } in { $orders }.
nameless_guest = a guest without a name
tickets_for_buyer = { $tickets } for { $buyer }.
skips_product_approval = This skips the approval that the product asks for in the shop.
real_order_is_final = A real order can be cancelled, but not deleted.
gift = Gift
credit = Credit

## tools/orders/invoices

reissue_invoice_of_order = Reissue the invoice of order { $code }.
issue_invoice = Issue an invoice for order { $code }
invoice_is_final = An invoice can be cancelled, but not deleted.
unsupported_invoice_number = pretix's API cannot reach an invoice whose number has a slash or a dot, so reissuing { $number }
reissue_invoice = Reissue invoice { $number }
invoice_to_cancel = Invoice to cancel
cancelled_invoice_stays = A cancelled invoice stays in the books.

## tools/orders

is_test_order = This is a test order.
tell_the_buyer = Tell the buyer

## tools/orders/payment

mark_order_paid = Mark order { $code } as paid.
mark_as_paid_order = Mark as paid order { $code }
payment_is_final = A confirmed payment stays in the books; only a refund offsets it.

## tools/orders/read

by_name_or_address = name or address

## tools/orders/refund

change_stays_if_refused = If the provider refuses, the change to the order stays; a manual refund of the same amount then completes it.
keep_expired_order = Keep expired order { $code }
sent_back_through = Sent back through
provider_and_payment = { $provider } (payment { $payment })
money_is_sent_back = pretix sends the money back, and it cannot be recalled.
transfer_needs_iban = A bank transfer is refunded only if the payer's IBAN is on file, and goes out with the next refund export.
records_sent_money = This only records money that a person has sent already.
completed_refund_stays = A completed refund stays in the books.
person_must_send_money = This only records the refund: a person must send the money.

## tools/orders/status

approve_order = Approve order { $code }
deny_order = Deny order { $code }
reactivate_cancelled_order = Reactivate the cancelled order { $code }.
reactivate_order = Reactivate order { $code }
pay_by = Pay by
extend_order = Extend order { $code }
give_time_to_pay = Give order { $code } until { $until } to pay.

## tools/orders/ticket_fate

unsupported_card_refund = Refunding a gift card without cancelling it
lower_the_total_of_order = Lower the total of order { $code }
lower_total_stays = The lower total stays on the order.
unsupported_part_of_card = Refunding only a part of a gift card's value
refund_and_cancel = { $refund } and cancel it.
refund_and_cancel_card = { $refund } and cancel the gift card that this covers.
refund_and_unpay = { $refund } and make it unpaid again.
refund_keeping_tickets = { $refund }; its tickets stay valid.

## tools/orders/total

credit_exceeds_rest = An earlier credit exceeds the price of what remains, so the total becomes zero.
correction_of_a_refund = Correction of a refund
adjustment = Adjustment
unsupported_exact_total = pretix would work out this order's payment fee or tax rounding again, from figures that it does not reveal. So bringing its total to an exact amount

## tools/shared/orders

mail_link = Mail the link to order { $code }

## tools/orders/pay_back

no_card_without_email = An order without an email address gets no gift card. Its refund is recorded for a person to send.
comment_not_in_change_mail = Buyers who keep some tickets get pretix's mail about a changed order, which has no place for the comment.
cancelled_tickets = Cancelled tickets
and_refund_the_rest = { $change } Refund what is left over.
