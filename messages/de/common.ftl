### Words, numbers and dates that many places share.

money = { $amount } { $currency }
date_and_time = { $weekday }, { $date }, { $clock }
refund_on_order = { $amount } für Bestellung { $code } erstatten
yes = ja
no = nein
may_have_run = Die Datenbank wurde aus einer Sicherung wiederhergestellt, daher ist das vielleicht schon ausgeführt. Bitte prüfen Sie es in pretix.
from_to = { $from } bis { $until }
email = E-Mail
sms = SMS
push = Push
capability_not_granted = { $tool } braucht die Berechtigung { $capability }, die { $whose } nicht gewährt.
toolset_not_offered = { $tool } gehört zur Werkzeuggruppe { $toolset }, die { $whose } nicht anbietet.
all_capabilities = alle Berechtigungen
all_toolsets = alle Werkzeuggruppen
all_events = alle Veranstaltungen
nudges_by = Erinnerungen per { $channels }
token_not_accepted = pretix nimmt das API-Token dieses Servers nicht an.
internal_error = Der Server konnte den Aufruf nicht abschließen.
disk_is_full = Die Festplatte des Servers ist voll oder defekt, und was sich nicht festhalten lässt, wird nicht ausgeführt.
percent = { $number } %
day_month_year = { $day }. { $month } { $year }
up_to_amount = bis zu { $amount }
not_set = nicht gesetzt
change_object = { $title } ändern
voucher_named = Gutschein { $name }
the_products = Produkte
tickets = Tickets
from_time = ab { $from }
until_time = bis { $until }
count_day = { $count ->
    [one] { $count } Tag
   *[other] { $count } Tage
}
count_hour = { $count ->
    [one] { $count } Stunde
   *[other] { $count } Stunden
}
count_minute = { $count ->
    [one] { $count } Minute
   *[other] { $count } Minuten
}
delete_object = { $title } löschen
quoted = „{ $words }“
none = keine
settings_not_readable = Das API-Token darf die Einstellungen der Veranstaltung { $slug } nicht lesen.
event_lacks = In der Veranstaltung { $event } fehlt: { $kind } { $key }.
value_not_readable = pretix enthält in `{ $field }` einen Wert, den dieser Server nicht lesen kann.
redirect_came_back = es kam eine Weiterleitung ({ $status }) zurück; vielleicht ist PRETIX_BASE_URL falsch
wrong_host_page = es kam eine Webseite mit Status 400 zurück; vielleicht wird ein anderer Host erwartet (PRETIX_HOST_HEADER)
limiting_with_429 = pretix drosselt unsere Anfragen (429)
web_page_came_back = es kam eine Webseite ({ $status }) zurück, nicht die API
it_answered = die Antwort war { $status }
does_not_speak_tls = dort wird kein TLS gesprochen; vielleicht braucht PRETIX_BASE_URL http://
kind_product = Produkt
kind_variation = Variante
addon_offer_free = { $least } bis { $most } kostenlose Zusatzprodukte aus „{ $category }“
addon_offer = { $least } bis { $most } Zusatzprodukte aus „{ $category }“
kind_category = Kategorie
kind_quota = Kontingent
answer_one_line = Text (einzeilig)
answer_text = Text (mehrzeilig)
answer_number = Zahl
answer_yes_or_no = Ja/Nein
answer_one_choice = Auswahl aus einer Liste
answer_several_choices = Mehrfachauswahl aus einer Liste
answer_file = Datei-Upload
answer_date = Datum
answer_time = Uhrzeit
answer_date_and_time = Datum und Uhrzeit
answer_country = Land
answer_phone = Telefonnummer
kind_question = Frage
kind_discount = Rabatt
amount_off = { $off } Rabatt
off_cheapest = { $off } Rabatt auf die günstigsten { $count }
off_nothing = { $off } Rabatt auf kein Produkt
off_others = { $off } Rabatt auf { $others }
off_cheapest_others = { $off } Rabatt auf die günstigsten { $count } von { $others }
any_product = beliebige Produkte
discount_rule = { $benefit } ab { $least } Stück ({ $products })
discount_same_date = { $rule } für denselben Termin
discount_different_dates = { $rule } für verschiedene Termine
discount_dates_from = für Termine ab { $time }
discount_dates_until = für Termine bis { $time }
kind_check_in_list = Check-in-Liste
kind_waiting_list_entry = Wartelisteneintrag
kind_event = Veranstaltung
kind_date = Termin
kind_tax_rule = Steuerregel
tax_included = { $name } { $rate }, im Preis enthalten
tax_on_top = { $name } { $rate }, kommt hinzu
kind_and_name = { $kind } „{ $name }“
status_pending = ausstehend
status_paid = bezahlt
status_expired = abgelaufen
status_canceled = storniert
kind_order = Bestellung
order_named = Bestellung { $code }
kind_ticket = Ticket
ticket_named = Ticket { $name }
no_discount = kein Rabatt
free_of_charge = kostenlos
price_set_to = Preis auf { $price } gesetzt
kind_voucher = Gutschein
product_by_id = Produkt { $item }
too_many_rows = { $path } hat mehr als { $most_rows } Zeilen.
not_its_api = das ist nicht die API
limiting_for_seconds = pretix drosselt unsere Anfragen noch { $seconds } Sekunden lang
pretix_refused_query = pretix hat die Abfrage abgelehnt: { $complaint }
token_lacks_permission = pretix erlaubt das dem API-Token des Servers nicht; `pretix-mcp doctor` nennt den Grund.
token_lacks_named_permission = Dem API-Token des Servers fehlt { $permission }. Die Administration kann das seinem Team in pretix unter Veranstalter > Teams erlauben.
pretix_not_readable = pretix ließ sich nicht lesen: { $cause }.
pretix_refused = pretix hat abgelehnt: { $complaint }
pretix_is_limiting = pretix drosselt unsere Anfragen
count_ticket = { $count ->
    [one] { $count } Ticket
   *[other] { $count } Tickets
}
name = Name
discount = Rabatt
products = Produkte
rule = Regel
price = Preis
tax = Steuer
its_orders = zugehörige Bestellungen
question = Frage
date = Termin
size = Gesamtanzahl
product = Produkt
admits_unpaid_orders = Lässt unbezahlte Bestellungen ein
sales = Verkauf
unlimited = unbegrenzt
quotas = Kontingente
quota = Kontingent
count_use = { $count ->
    [one] { $count } Einlösung
   *[other] { $count } Einlösungen
}
codes = Codes
for_what = Für
when = Wann
order = Bestellung
buyer = Besteller*in
count_test_order = { $count ->
    [one] { $count } Testbestellung
   *[other] { $count } Testbestellungen
}
voucher = Gutschein
held_out = Kontrollgruppe
left_out_because = Ausgelassen: { $why }
group = Gruppe
count_segment = { $count ->
    [one] { $count } Segment
   *[other] { $count } Segmente
}
count_order = { $count ->
    [one] { $count } Bestellung
   *[other] { $count } Bestellungen
}
both = { $first } und { $second }
comment = Kommentar
valid_until = Gültig bis

weekday = { $number ->
    [1] Mo.
    [2] Di.
    [3] Mi.
    [4] Do.
    [5] Fr.
    [6] Sa.
   *[7] So.
}
month = { $number ->
    [1] Jan.
    [2] Feb.
    [3] März
    [4] Apr.
    [5] Mai
    [6] Juni
    [7] Juli
    [8] Aug.
    [9] Sept.
    [10] Okt.
    [11] Nov.
   *[12] Dez.
}
time_zone_abbreviation = { $zone ->
    [CET] MEZ
    [CEST] MESZ
   *[other] { $zone }
}
