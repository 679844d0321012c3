### Previews of changes to products, quotas, questions and discounts.

## tools/catalog/addons

addons_from = Zusatzprodukte aus „{ $category }“
set_addons = Zusatzprodukte für { $product } festlegen.
offer_addons = { $title } anbieten
stop_offering_addons = { $title } nicht mehr anbieten
offered = angeboten
not_offered = nicht angeboten
at_least = Mindestens
at_most = Höchstens
at_no_charge = Kostenlos
same_one_twice = Mehrfach wählbar
sort_order = Reihenfolge

## tools/catalog/categories

internal_name = Interner Name
description = Beschreibung
holds_addons = Enthält Zusatzprodukte
its_products = zugehörige Produkte
left_without_category = Produkte, die ohne Kategorie bleiben
addons_become_products = Die Zusatzprodukte dieser Kategorie lassen sich danach einzeln kaufen.

## tools/catalog/discounts

from_this_many_tickets = Ab so vielen Tickets
from_this_value = Ab diesem Wert
only_on_the_cheapest = Nur auf die günstigsten
for_all_products = Für alle Produkte
from = Von
until = Bis
active = Aktiv

## tools/catalog

on_sale_from = Verfügbar ab
on_sale_until = Verfügbar bis
hidden_without_a_voucher = Ohne Gutschein versteckt

## tools/catalog/products

category = Kategorie
admits_to_the_event = Zutrittsprodukt
most_per_order = Höchstens pro Bestellung
orders_need_approval = Bestellungen brauchen Freigabe
add_product = Das Produkt „{ $name }“ zu { $price } anlegen.
asks_for_attendee_details = Fragt Teilnehmerdaten ab
product_takes_waiting_list = Seine Warteliste wird mit gelöscht, und es verschwindet aus jedem Paket, in dem es enthalten ist.

## tools/catalog/questions

kind_of_answer = Art der Antwort
required_question = Antwort erforderlich
help_text = Hilfetext
asked_at_the_door = Beim Check-in abgefragt
choice = Antwortoption
hidden_question = Versteckt
answers_must_fit_kind = pretix lehnt eine neue Art der Antwort ab, zu der vorhandene Antworten nicht passen.
change_question_and_choices = { $question } und ihre Antwortoptionen ändern.
choice_named = Antwortoption „{ $name }“
add_choice = { $title } hinzufügen
delete_choice = Antwortoption „{ $name }“ löschen
deleted = gelöscht
answers_lose_choice = Antworten verlieren eine gelöschte Antwortoption, wenn sie gewählt war.
answers_are_deleted = Jede Antwort darauf wird mit gelöscht.

## tools/catalog/quotas

closed = Geschlossen
closes_when_sold_out = Schließt, wenn ausverkauft
sold_already = Schon verkauft: { $sold }. Diese Bestellungen bleiben gültig.
products_lose_quota = Seine Produkte verlieren diese Grenze und lassen sich nur noch kaufen, wenn sie in einem anderen Kontingent sind.

## tools/catalog/variations

variation_number = Variante { $number }
create_variation = Variante „{ $name }“ für { $product } anlegen.
