### Words, numbers and dates that many places share.

money = { $amount } { $currency }
date_and_time = { $weekday } { $date }, { $clock }
refund_on_order = Refund { $amount } on order { $code }
yes = yes
no = no
may_have_run = The database was restored from a backup, so this may have run already. Check in pretix.
from_to = { $from } to { $until }
email = Email
sms = SMS
push = Push
capability_not_granted = { $tool } needs the capability { $capability }, which { $whose } does not grant.
toolset_not_offered = { $tool } is in the toolset { $toolset }, which { $whose } does not offer.
all_capabilities = all capabilities
all_toolsets = all toolsets
all_events = all events
nudges_by = nudges by { $channels }
token_not_accepted = pretix does not accept this server's API token.
internal_error = The server could not complete the call.
disk_is_full = The server's disk is full or failing, and nothing runs that cannot be recorded.
percent = { $number } %
day_month_year = { $day } { $month } { $year }
up_to_amount = up to { $amount }
not_set = not set
change_object = Change { $title }
voucher_named = voucher { $name }
the_products = the products
tickets = Tickets
from_time = from { $from }
until_time = until { $until }
count_day = { $count ->
    [one] { $count } day
   *[other] { $count } days
}
count_hour = { $count ->
    [one] { $count } hour
   *[other] { $count } hours
}
count_minute = { $count ->
    [one] { $count } minute
   *[other] { $count } minutes
}
delete_object = Delete { $title }
quoted = “{ $words }”
none = none
settings_not_readable = The API token may not read the settings of event { $slug }.
event_lacks = Event { $event } has no { $kind } { $key }.
value_not_readable = pretix holds a value in `{ $field }` that this server cannot read.
redirect_came_back = a redirect ({ $status }) came back; PRETIX_BASE_URL may be wrong
wrong_host_page = it answered 400 with a web page; it may expect another Host (PRETIX_HOST_HEADER)
limiting_with_429 = it is limiting our requests (429)
web_page_came_back = a web page ({ $status }) came back, not its API
it_answered = it answered { $status }
does_not_speak_tls = it does not speak TLS; PRETIX_BASE_URL may need http://
kind_product = product
kind_variation = variation
addon_offer_free = { $least } to { $most } add-ons from “{ $category }” at no charge
addon_offer = { $least } to { $most } add-ons from “{ $category }”
kind_category = category
kind_quota = quota
answer_one_line = One Line
answer_text = Text
answer_number = Number
answer_yes_or_no = Yes Or No
answer_one_choice = One Choice
answer_several_choices = Several Choices
answer_file = File
answer_date = Date
answer_time = Time
answer_date_and_time = Date And Time
answer_country = Country
answer_phone = Phone
kind_question = question
kind_discount = discount
amount_off = { $off } off
off_cheapest = { $off } off the cheapest { $count }
off_nothing = { $off } off no product
off_others = { $off } off { $others }
off_cheapest_others = { $off } off the cheapest { $count } of { $others }
any_product = any product
discount_rule = { $benefit } when buying at least { $least } of { $products }
discount_same_date = { $rule } for the same date
discount_different_dates = { $rule } for different dates
discount_dates_from = for dates from { $time }
discount_dates_until = for dates until { $time }
kind_check_in_list = check-in list
kind_waiting_list_entry = waiting-list entry
kind_event = event
kind_date = date
kind_tax_rule = tax rule
tax_included = { $name } { $rate }, included
tax_on_top = { $name } { $rate }, added on top
kind_and_name = { $kind } “{ $name }”
status_pending = pending
status_paid = paid
status_expired = expired
status_canceled = canceled
kind_order = order
order_named = order { $code }
kind_ticket = ticket
ticket_named = ticket { $name }
no_discount = no discount
free_of_charge = free of charge
price_set_to = price set to { $price }
kind_voucher = voucher
product_by_id = product { $item }
too_many_rows = { $path } has more than { $most_rows } rows.
not_its_api = this is not its API
limiting_for_seconds = it is limiting our requests for another { $seconds } seconds
pretix_refused_query = pretix refused the query: { $complaint }
token_lacks_permission = pretix does not permit this to the server's API token; `pretix-mcp doctor` tells why.
token_lacks_named_permission = The server's API token lacks { $permission }. An administrator can grant that to its team in pretix, under Organizer > Teams.
pretix_not_readable = pretix could not be read: { $cause }.
pretix_refused = pretix refused: { $complaint }
pretix_is_limiting = it is limiting our requests
count_ticket = { $count ->
    [one] { $count } ticket
   *[other] { $count } tickets
}
name = Name
discount = Discount
products = Products
rule = Rule
price = Price
tax = Tax
its_orders = its orders
question = Question
date = Date
size = Size
product = Product
admits_unpaid_orders = Admits unpaid orders
sales = Sales
unlimited = unlimited
quotas = Quotas
quota = Quota
count_use = { $count ->
    [one] { $count } use
   *[other] { $count } uses
}
codes = Codes
for_what = For
when = When
order = Order
buyer = Buyer
count_test_order = { $count ->
    [one] { $count } test order
   *[other] { $count } test orders
}
voucher = Voucher
held_out = Held out
left_out_because = Left out: { $why }
group = Group
count_segment = { $count ->
    [one] { $count } segment
   *[other] { $count } segments
}
count_order = { $count ->
    [one] { $count } order
   *[other] { $count } orders
}
both = { $first } and { $second }
comment = Comment
valid_until = Valid until

weekday = { $number ->
    [1] Mon
    [2] Tue
    [3] Wed
    [4] Thu
    [5] Fri
    [6] Sat
   *[7] Sun
}
month = { $number ->
    [1] Jan
    [2] Feb
    [3] Mar
    [4] Apr
    [5] May
    [6] Jun
    [7] Jul
    [8] Aug
    [9] Sep
    [10] Oct
    [11] Nov
   *[12] Dec
}
time_zone_abbreviation = { $zone }
