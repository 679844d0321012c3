### Previews of changes to products, quotas, questions and discounts.

## tools/catalog/addons

addons_from = add-ons from “{ $category }”
set_addons = Set the add-ons of { $product }.
offer_addons = Offer { $title }
stop_offering_addons = Stop offering { $title }
offered = offered
not_offered = not offered
at_least = At least
at_most = At most
at_no_charge = At no charge
same_one_twice = Same one twice
sort_order = Sort order

## tools/catalog/categories

internal_name = Internal name
description = Description
holds_addons = Holds add-ons
its_products = its products
left_without_category = Products left without a category
addons_become_products = Its add-ons can then be bought on their own.

## tools/catalog/discounts

from_this_many_tickets = From this many tickets
from_this_value = From this value
only_on_the_cheapest = Only on the cheapest
for_all_products = For all products
from = From
until = Until
active = Active

## tools/catalog

on_sale_from = On sale from
on_sale_until = On sale until
hidden_without_a_voucher = Hidden without a voucher

## tools/catalog/products

category = Category
admits_to_the_event = Admits to the event
most_per_order = Most per order
orders_need_approval = Orders need approval
add_product = Add the product “{ $name }” at { $price }.
asks_for_attendee_details = Asks for attendee details
product_takes_waiting_list = Its waiting list goes with it, and it leaves any bundle that it is part of.

## tools/catalog/questions

kind_of_answer = Kind of answer
required_question = Required
help_text = Help text
asked_at_the_door = Asked at the door
choice = Choice
hidden_question = Hidden
answers_must_fit_kind = pretix refuses a new kind of answer that existing answers do not fit.
change_question_and_choices = Change { $question } and its choices.
choice_named = the choice “{ $name }”
add_choice = Add { $title }
delete_choice = Delete the choice “{ $name }”
deleted = deleted
answers_lose_choice = Answers that picked a deleted choice lose it.
answers_are_deleted = Every answer to it is deleted too.

## tools/catalog/quotas

closed = Closed
closes_when_sold_out = Closes when sold out
sold_already = { $sold } are sold already; those orders stay valid.
products_lose_quota = Its products lose this limit, and cannot be bought unless they are in another quota.

## tools/catalog/variations

variation_number = Variation { $number }
create_variation = Create variation “{ $name }” of { $product }.
