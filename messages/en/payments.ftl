### Previews of money that comes in, and of invoices that are sent.

## tools/orders/contact

invoice_reference = Buyer's reference

## tools/payments/invoice

send_invoice_of_order = Send invoice { $number } of order { $code }
unsupported_sending_by_number = pretix's API cannot reach an invoice whose number has a slash or a dot, so sending { $number }
unsupported_sending_by_network = Invoice { $number } goes through a network such as Peppol, not by email. Sending it again
unsupported_sending_in_old_pretix = In this version of pretix, sending an invoice through the API
invoice_has_no_recipient = Order { $code } has no email address to send its invoice to.

## tools/payments/receipt

book_payment = Book { $amount } on order { $code }
payment_amount = Amount
paid_by = Paid by
paid_by_transfer = bank transfer
paid_by_hand = manual payment, such as cash
bank_payer = Payer
bank_iban = IBAN
bank_bic = BIC
bank_reference = Reference
stop_awaiting_transfer = Stop waiting for the bank transfer of order { $code }
transfer_booked_as_manual = The event does not use pretix's bank transfer plugin. So a transfer is booked as a manual payment, which pretix cannot send back.

## tools/payments/record

record_settling_payment = Record a payment of { $amount } that settles order { $code }.
record_part_payment = Record a part payment of { $amount } on order { $code }; { $left } stays open.
record_overpayment = Record a payment of { $amount } on order { $code }, which is { $excess } more than is due.
same_amount_paid_before = The order has a payment of the same amount already. This records another one.

## tools/payments/statement

bank_line = Line { $number }
bank_entry = Entry { $number }
bank_amount_unreadable = Its amount cannot be read. Write it like 1234.50.
bank_amount_ambiguous = In its amount { $value }, the mark could stand for thousands or for decimals. Write it with two decimals.
bank_currency_unreadable = Its currency cannot be read. Write it as a code such as EUR.
bank_date_unreadable = Its date cannot be read. Write it as YYYY-MM-DD.
bank_date_ambiguous = Its date { $value } could be day first or month first. Give date_order, or write it as YYYY-MM-DD.
bank_has_no_date = It has no booking date, like a balance or a transfer that is not final.
bank_not_final = The bank has not booked it: it is pending, or has failed.
bank_too_many_cells = It has more cells than there are headings. Put quotation marks around a cell that holds the separator.
bank_side_unknown = It does not show whether the money came in or went out. Write + or - before its amount.
bank_may_be_batch = It seems to be the sum of several transfers, which it does not list with their amounts. Export the statement with the details of batches.
bank_batch_does_not_add_up = The transfers in this batch do not add up to its amount.

## tools/payments/import

bank_book_statement = { $count ->
    [one] Book { $count } bank transfer on { $orders }.
   *[other] Book { $count } bank transfers on { $orders }.
}
bank_lines_stay_unbooked = { $count ->
    [one] { $count } line stays unbooked.
   *[other] { $count } lines stay unbooked.
}
bank_book_all = { $count ->
    [one] Book a transfer of { $amount } that settles order { $code }.
   *[other] Book { $count } transfers of { $amount } in all that settle order { $code }.
}
bank_book_part = { $count ->
    [one] Book a transfer of { $amount } on order { $code }; { $left } stays open.
   *[other] Book { $count } transfers of { $amount } in all on order { $code }; { $left } stays open.
}
bank_debits_name_orders = { $count ->
    [one] { $count } line is money that went out and names an order. The import records no refund for it.
   *[other] { $count } lines are money that went out and name an order. The import records no refund for them.
}
bank_own_iban = An IBAN in the statement seems to be the account's own. It is not kept with the payments, so pretix cannot send those back. If it is the payer's, head its column “Payer IBAN”.
bank_names_no_currency = The statement does not name its currency, so its amounts are taken to be in that of each event.
bank_events_left_out = Invoice numbers, and codes without the event's short name, were looked for in the { $most } latest events only.
bank_unbooked = Lines of the statement that stay unbooked
bank_place = Where
bank_reason = Why
bank_nothing_to_book = No line of the statement can be booked.
bank_more_lines = { $count ->
    [one] { $count } more line is not listed here.
   *[other] { $count } more lines are not listed here.
}
bank_debit = It is no incoming payment.
bank_debit_names_order = This money went out, and its reference names { $orders }. If it takes back a payment that is booked, the order needs a refund on record.
bank_partly_taken_back = Money for order { $code } also left the account ({ $place }), and pretix has no refund of that amount on record.
bank_reversed_credit = The bank has taken back an earlier transfer. If that one is booked, its order needs a refund on record.
bank_reversal = It is money that came back, not a buyer's payment.
bank_repeats = An earlier statement in the same text has it too ({ $place }).
bank_taken_back = The same amount left the account again ({ $place }).
bank_names_no_order = Its reference names no known order.
bank_names_several_orders = Its reference names several orders: { $orders }.
bank_too_many_for_order = More than { $most } lines name order { $code }.
bank_booked_already = It seems to be booked already, as payment { $payment } of order { $code }.
bank_other_currency = It is not in { $currency }, the currency of order { $code }.
bank_in_future = Its date lies in the future.
bank_test_order = Order { $code } is a test order.
bank_order_cancelled = Order { $code } is cancelled.
bank_order_awaits_approval = Order { $code } still awaits approval.
bank_order_paid = Order { $code } is paid already.
bank_more_than_due = It is more than the { $due } due on order { $code }.
bank_bare_code = It may be for order { $code }, but it does not name the event, and is not the { $due } that is due.
