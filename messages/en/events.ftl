### Previews of changes to events, dates, settings and taxes.

## tools/events/clone

available_from = Available from
available_until = Available until
tickets_valid_from = Tickets valid from
tickets_valid_until = Tickets valid until
for_dates_from = For dates from
for_dates_until = For dates until
start = Start
end = End
doors_open = Doors open
location = Location
copy_event = Copy “{ $source }” to a new draft, “{ $name }”.
copy_lacks_names = The source has its name in more languages; give `translations` to name the copy in them.
last_payment_day_copied = The last day for payments is copied unmoved; a person must change it in pretix.
times_in_its_rules = Times in its rules
source_check_in_lists = the source's check-in lists
settings = settings
source_products = the source's products
source_discounts = the source's discounts

## tools/events/create

currency = Currency
time_zone = Time zone
a_series_of_dates = A series of dates
default_language = Default language
languages = Languages
its_languages = its languages
create_event = Create the event “{ $name }” as a draft.
short_name = Short name
shop_is_live = Shop is live
test_mode = Test mode

## tools/events/dates

on_sale = On sale
usual_price = the usual
date_takes_its_quotas = Its quotas, vouchers and check-in lists go with it.

## tools/events

listed_publicly = Listed publicly
sales_start = Sales start
sales_end = Sales end
holders_are_not_told = pretix does not tell ticket holders of this change.

## tools/events/on_offer

takes_place = Takes place
open_at_once = open at once
plugins = Plugins
the_event = the event
the_settings = the settings
the_quotas = the quotas
the_tax_rules = the tax rules
the_categories = the categories
the_dates = the dates
the_vouchers = the vouchers
the_discounts = the discounts
the_scheduled_mails = the scheduled mails
mails_that_pretix_will_send = Scheduled mails that pretix will send
the_questions = the questions
the_check_in_lists = the check-in lists
no_tax = no tax
conditions = Conditions
inactive = inactive
offer_in_no_quota = in no quota, so it cannot be bought
offer_needs_voucher = with a voucher only
offer_is_hidden = hidden without a voucher
add_on = add-on
offer_has_free_price = buyers may pay more
offer_needs_approval = orders need approval
offer_admits = admits to the event
offer_includes = includes { $count } × { $product }
offer_validity = tickets valid { $period }
offer_is_gift_card = a gift card
open = open
dates = Dates
special_prices = Special prices
voucher_for_all_products = all products
voucher_holds_seats = holds seats
voucher_ignores_quotas = ignores quotas
voucher_shows_hidden = shows hidden products
uses_each = { $uses } each
count_code = { $count ->
    [one] { $count } code
   *[other] { $count } codes
}
vouchers = Vouchers
terms = Terms
always = always
automatic_discounts = Automatic discounts
hidden = hidden
required = required
optional = optional
questions_to_buyers = Questions to buyers
answer = Answer
choices = Choices
all = all
check_in_lists = Check-in lists
list = List
settings_that_agents_wrote = Settings that agents wrote
setting = Setting
value = Value
texts_in_the_shop = Texts in the shop
text_place = Where
text = Text
text_location = location
text_description = description
text_variation = value
text_question = question
text_help = help text
text_answer = answer
text_frontpage = frontpage text
text_name = name

## tools/events/publish

publish_event = Put “{ $name }” on sale to the public.
orders_become_real = Orders that buyers place from now on are real.
no_payment_plugin = No payment plugin is on. pretix will refuse unless manual payment is set up.
the_test_orders = the test orders
delete_test_order = Delete test order { $code }
test_orders_to_delete = Test orders to delete
total = Total
deletes_test_orders = Deletes { $orders }, whose tickets would open the door.

## tools/events/remove

take_shop_offline = Take the shop of “{ $name }” offline.
order_pages_go_offline = Buyers cannot open their order pages while the shop is offline.
delete_event = Delete { $event } with all that it holds.
the_real_orders = the real orders
event_contents_are_lost = Its products, quotas, vouchers and settings cannot be restored.

## tools/events/series

add_dates = { $count ->
    [one] Add { $count } date of “{ $name }”: { $span }.
   *[other] Add { $count } dates of “{ $name }”: { $span }.
}
sales_end_together = Sales for all these dates end at one moment, not before each date.
dates_need_quota = Nothing can be bought for these dates until each has a quota.
the_new_date = the new date

## tools/events/settings/allowlist

setting_is_closed = The setting { $key } is closed to agents: no approval can change where money or mail goes.
setting_is_not_open = { $key } is not a setting open to agents; the nearest is { $meant }.

## tools/events/settings

settings_of = the settings of { $event }
setting_needs_permission = pretix refuses this unless the API token has event.settings.{ $permission }:write.
unpaid_orders = unpaid orders
paid_orders = paid orders

## tools/events/taxes

rate = Rate
prices_include_it = Prices include it

## tools/events/update

change_plugins = Change the plugins of { $event }.
switched_on = Switched on
switched_off = Switched off
plugins_must_be_installed = pretix refuses this unless each third-party plugin is installed.

## A large series in brief

quotas_in_brief = Quotas in brief
dates_in_brief = Dates in brief
check_in_lists_in_brief = Check-in lists in brief
own_sales_period = within a set period
how_many_alike = How many
