### Previews of changes to events, dates, settings and taxes.

## tools/events/clone

available_from = Verfügbar ab
available_until = Verfügbar bis
tickets_valid_from = Tickets gültig ab
tickets_valid_until = Tickets gültig bis
for_dates_from = Für Termine ab
for_dates_until = Für Termine bis
start = Beginn
end = Ende
doors_open = Einlass
location = Ort
copy_event = „{ $source }“ in einen neuen Entwurf „{ $name }“ kopieren.
copy_lacks_names = Die Vorlage hat ihren Namen in weiteren Sprachen; mit `translations` bekommt ihn auch die Kopie.
last_payment_day_copied = Der letzte Zahlungstag wird unverändert kopiert; eine Person muss ihn in pretix ändern.
times_in_its_rules = Zeiten in den Regeln der Liste
source_check_in_lists = Check-in-Listen der Vorlage
settings = Einstellungen
source_products = Produkte der Vorlage
source_discounts = Rabatte der Vorlage

## tools/events/create

currency = Währung
time_zone = Zeitzone
a_series_of_dates = Veranstaltungsreihe
default_language = Standardsprache
languages = Sprachen
its_languages = Sprachen der Veranstaltung
create_event = Die Veranstaltung „{ $name }“ als Entwurf anlegen.
short_name = Kurzform
shop_is_live = Shop ist live
test_mode = Testmodus

## tools/events/dates

on_sale = Im Verkauf
usual_price = der übliche
date_takes_its_quotas = Seine Kontingente, Gutscheine und Check-in-Listen werden mit gelöscht.

## tools/events

listed_publicly = Öffentlich gelistet
sales_start = Beginn des Vorverkaufs
sales_end = Ende des Vorverkaufs
holders_are_not_told = pretix benachrichtigt niemanden, der schon ein Ticket hat, über diese Änderung.

## tools/events/on_offer

takes_place = Findet statt
open_at_once = sofort geöffnet
plugins = Erweiterungen
the_event = Veranstaltung
the_settings = Einstellungen
the_quotas = Kontingente
the_tax_rules = Steuerregeln
the_categories = Kategorien
the_dates = Termine
the_vouchers = Gutscheine
the_discounts = Rabatte
the_scheduled_mails = die geplanten E-Mails
mails_that_pretix_will_send = Geplante E-Mails, die pretix verschicken wird
the_questions = Fragen
the_check_in_lists = Check-in-Listen
no_tax = keine Steuer
conditions = Bedingungen
inactive = inaktiv
offer_in_no_quota = in keinem Kontingent und daher nicht erhältlich
offer_needs_voucher = nur mit Gutschein
offer_is_hidden = ohne Gutschein versteckt
add_on = Zusatzprodukt
offer_has_free_price = freie Preiseingabe
offer_needs_approval = Bestellungen brauchen Freigabe
offer_admits = Zutrittsprodukt
offer_includes = enthält { $count } × { $product }
offer_validity = Tickets gültig { $period }
offer_is_gift_card = ein Wertgutschein
open = geöffnet
dates = Termine
special_prices = Abweichende Preise
voucher_for_all_products = alle Produkte
voucher_holds_seats = reserviert Plätze
voucher_ignores_quotas = ignoriert Kontingente
voucher_shows_hidden = zeigt versteckte Produkte
uses_each = je { $uses }
count_code = { $count ->
    [one] { $count } Code
   *[other] { $count } Codes
}
vouchers = Gutscheine
terms = Bedingungen
always = immer
automatic_discounts = Automatische Rabatte
hidden = versteckt
required = Pflichtangabe
optional = freiwillig
questions_to_buyers = Fragen beim Kauf
answer = Antwort
choices = Antwortoptionen
all = alle
check_in_lists = Check-in-Listen
list = Liste
settings_that_agents_wrote = Einstellungen, die Agenten gesetzt haben
setting = Einstellung
value = Wert
texts_in_the_shop = Texte im Shop
text_place = Wo
text = Text
text_location = Ort
text_description = Beschreibung
text_variation = Name der Variante
text_question = Frage
text_help = Hilfetext
text_answer = Antwort
text_frontpage = Text auf der Startseite
text_name = Name

## tools/events/publish

publish_event = „{ $name }“ öffentlich in den Verkauf geben.
orders_become_real = Bestellungen, die ab jetzt eingehen, sind echt.
no_payment_plugin = Keine Erweiterung für Zahlungen ist aktiv. pretix lehnt ab, sofern keine manuelle Zahlung eingerichtet ist.
the_test_orders = Testbestellungen
delete_test_order = Testbestellung { $code } löschen
test_orders_to_delete = Zu löschende Testbestellungen
total = Gesamtbetrag
deletes_test_orders = Löscht { $orders }, deren Tickets am Einlass gelten würden.

## tools/events/remove

take_shop_offline = Den Shop von „{ $name }“ offline nehmen.
order_pages_go_offline = Solange der Shop offline ist, kann niemand die Seite seiner Bestellung öffnen.
delete_event = { $event } mit allem Inhalt löschen.
the_real_orders = echte Bestellungen
event_contents_are_lost = Die Produkte, Kontingente, Gutscheine und Einstellungen der Veranstaltung lassen sich nicht wiederherstellen.

## tools/events/series

add_dates = { $count ->
    [one] { $count } Termin für „{ $name }“ anlegen: { $span }.
   *[other] { $count } Termine für „{ $name }“ anlegen: { $span }.
}
sales_end_together = Der Vorverkauf endet für alle diese Termine im selben Moment, nicht vor jedem Termin.
dates_need_quota = Für diese Termine lässt sich nichts kaufen, bis jeder ein Kontingent hat.
the_new_date = der neue Termin

## tools/events/settings/allowlist

setting_is_closed = Die Einstellung { $key } ist für Agenten gesperrt: Keine Freigabe kann ändern, wohin Geld oder E-Mails gehen.
setting_is_not_open = { $key } ist keine Einstellung, die Agenten offensteht; am ähnlichsten ist { $meant }.

## tools/events/settings

settings_of = Einstellungen der { $event }
setting_needs_permission = pretix lehnt das ab, wenn dem API-Token event.settings.{ $permission }:write fehlt.
unpaid_orders = unbezahlte Bestellungen
paid_orders = bezahlte Bestellungen

## tools/events/taxes

rate = Steuersatz
prices_include_it = Im Preis enthalten

## tools/events/update

change_plugins = Erweiterungen der { $event } ändern.
switched_on = Eingeschaltet
switched_off = Ausgeschaltet
plugins_must_be_installed = pretix lehnt das ab, wenn eine der Erweiterungen von Drittanbietern nicht installiert ist.

## A large series in brief

quotas_in_brief = Kontingente im Überblick
dates_in_brief = Termine im Überblick
check_in_lists_in_brief = Check-in-Listen im Überblick
own_sales_period = in einem festgelegten Zeitraum
how_many_alike = Anzahl
