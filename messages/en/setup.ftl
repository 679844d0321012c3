### Previews of the set-up of an event, and what stands in the way of its sales and its door.

## tools/shared/readiness

no_coming_date = The series has no active date that is yet to come, so nothing can be bought.
sales_have_ended = Sales have ended for: { $dates }.
nothing_on_sale = No product can be bought for: { $dates }.
products_in_no_quota = These are in no quota, so nobody can buy them: { $products }.
products_sold_out = These are sold out, or their quota is closed: { $products }.
bundled_items_unavailable = These cannot be bought, because something that comes with them is not available: { $products }.
required_addons_unavailable = These cannot be bought, because they need an add-on and none is available: { $products }.
minimum_above_maximum = These cannot be bought, because their minimum per order is above the maximum: { $products }.
questions_lack_choices = Buyers must answer these questions, but have nothing to choose from: { $questions }.
shop_cannot_show_seats = pretix's seating plugin is not on, so the shop shows no plan. Buyers cannot order products with seats themselves, unless seat choice is switched off in pretix.
no_ticket_plugin = No plugin that makes tickets is on, so buyers have no ticket to download.
products_make_no_ticket = These admit to the event, but pretix makes no ticket for them: { $products }.
products_on_no_list = No check-in list admits these: { $products }.
products_valid_otherwise = These are valid only at another time than the event, so the door refuses them: { $products }.

## tools/setup/bundles

set_bundles = Set what comes with { $product }.
comes_with = Comes with
bundled_at_list_prices = Bought on their own, these cost
bundle_at = { $count } × { $product } at { $price }
start_including = Include { $bundle }
stop_including = No longer include { $bundle }
shares_exceed_price = The included products' shares add up to { $shares }, which is more than the product costs. Buyers then pay that sum.

## tools/setup/devices

add_scanner = Add the scanner “{ $name }”
scanner_events = Works only at
scanner_may = It may
scanner_works_offline = scan tickets, search for attendees, and keep a copy of the orders to work offline
scanner_works_online = scan tickets and search for attendees, online only
scanner_is_kiosk = scan tickets, online only
pairing_code_is_shown_later = Once this has run, the approver can see the pairing code on this page. The agent never sees it.
scanner_is_final = Only a person can revoke a scanner, in pretix.

## tools/setup/image

shop_logo = Shop logo
social_picture = Picture for shared links
invoice_logo = Logo on invoices
picture_file = a { $format } file of { $kilobytes } kB
an_earlier_picture = an earlier picture
set_picture = Set “{ $label }”.
remove_picture = Remove “{ $label }”.
earlier_picture_is_deleted = pretix deletes the earlier picture.

## tools/setup/invoice_details

invoice_details_of = the invoice details of { $event }
invoice_sender = Sender
tax_number = Tax number
invoice_number_prefix = Prefix of invoice numbers
cancellation_number_prefix = Prefix of cancellation numbers
imprint = Imprint
issued_invoices_stay = Invoices that are already issued stay as they are.
prefix_hides_invoices = pretix's API cannot reach an invoice whose number has a slash or a dot, so agents cannot reissue it or send it again.

## actions/codes

code_of_another_shop = This action was made for another pretix address or organizer.
scanner_is_paired = This scanner has been paired or revoked, so its code no longer works.
code_is_gone = pretix no longer shows this code to the server's API token.
saw_pairing_code = Saw the pairing code of scanner { $id }.
saw_card_code = Saw the code of gift card { $id }.

## web/codes

record_code_shown = Code shown
code_is_for_approver = Only the person who approved this action can see its code.
show_pairing_code = Show the pairing code
show_card_code = Show the gift card's code
pair_the_scanner = Pair the scanner
pairing_explained = Open pretixSCAN on the device and scan this code, or enter the two values by hand. It works once. Whoever uses it first can check tickets in, so keep it to yourself.
pairing_code = Pairing code
address_of_pretix = Address of pretix
code_of_the_card = The gift card's code
card_code_explained = Whoever has this code can pay with it. Give it only to the person whom the card is for, and not to an agent.
back_to_the_action = Back to the action
the_new_picture = The new picture
go_to_the_export = Go to the export
