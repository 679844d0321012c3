### Exports: their previews, and the page that hands out the file.

## tools/exports

export_named = Export “{ $name }”
export_summary = Export “{ $name }”.
export_goes_past_agent = The agent gets only a link. A signed-in person can download the file there for 24 hours.
export_list = Check-in list
export_always_shows = Always in the file
export_table_columns = Name, company, email address, phone number, postal address, order code, product, price, voucher code, seat, check-ins and the order's internal comment
export_print_columns = Name, company, order code, product, price, seat, and whether the ticket is paid and checked in
export_also_pending = Paid and unpaid ones, with test orders and those that await approval.
export_no_pending = Only those that are paid or count as paid, with test orders. This check-in list leaves out other unpaid orders, so the file can show fewer people than a count of answers.
export_products = Products
export_answers_to = Answers to
export_order_status = Order status
export_entry_status = Check-in status
export_not_checked_in = not checked in
export_checked_in = checked in
export_inside = checked in and still inside
export_left = checked in and gone again
export_period = Period
export_event_dates = Event dates
export_completed_in = Payment completed
export_begun_in = Payment begun
export_period_refers_to = The period refers to
export_by_order_date = the day of the order
export_by_payment_date = the day of the last payment
export_from_to = { $first } to { $last }
export_from = from { $first }
export_until = until { $last }
export_all_time = all time
export_attention_only = Only tickets that need special attention
export_group_choices = Multiple choices in one column
export_with_addons = With add-ons
export_with_payments = With the amounts paid
export_with_pending = With unpaid orders
export_without_tests = Without test orders
export_paid_only = Only paid orders
export_with_barcodes = With barcodes
export_without_empty_lines = Without empty lines
export_split_dates = Each date by itself
export_successful_only = Only successful scans
by_answers_to = the answers to question { $id }

## actions/export

no_such_export = There is no export { $id }. If there was one, it expired long ago.
export_has_no_address = pretix has not said where the file is.
export_failed_with = pretix could not make the file: { $cause }
export_failed_silently = pretix made no file, and does not say why. Either nothing matched the period and the other options, or the exporter broke, which pretix’s own log would show.
export_was_downloaded = The file of export { $id } ({ $exporter }) was downloaded.

## web/export

record_downloaded = Downloaded
export_not_started = Not started
export_running = Being made
export_ready = Ready
export_empty = Empty
export_failed = Failed
export_expired = Expired
export_not_started_explained = This export starts once it is approved and the agent runs it.
export_running_explained = pretix is still making the file. This page reloads by itself.
export_empty_explained = Nothing matched this export, so there is no file.
export_expired_explained = The file is no longer there. It is kept for 24 hours, and only while this server’s pretix token stays the same. Ask the agent for a new export.
export_available_until = Available until
export_download = Download
export_handle_with_care = The file can hold buyers’ data and ticket barcodes, which the agent may not see. Do not paste or upload it into the chat. Each download is recorded in the audit log.
export_options = What was asked for
export_kilobytes = { $count } kB
export_megabytes = { $count } MB
