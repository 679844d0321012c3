### Sales figures.

## Figures

admissions = Eintritte
count_admission = { $count ->
    [one] { $count } Eintritt
   *[other] { $count } Eintritte
}
tickets_that_admit = Tickets, die Einlass gewähren
orders_awaiting_approval = Freigabe ausstehend
admissions_not_read = Die Produkte wurden seit dem Update noch nicht gelesen, daher fehlen Eintritte und Kapazität; versuchen Sie es gleich noch einmal.
further_products = { $count ->
    [one] { $count } weiteres Produkt
   *[other] { $count } weitere Produkte
}
all_values = Alle Werte

## Dates

share_sold = { $sold } von { $size } verkauft ({ $share } %)
no_room_in_quotas = keine Kapazität
capacity_not_read = pretix hat die Kontingente nicht genannt, daher fehlt die Kapazität.
dates_not_read = Die Termine konnten nicht neu gelesen werden, daher fehlen vielleicht die neuesten.
earlier_dates = Frühere Termine
later_dates = Spätere Termine

## Across events

against_the_year_before = Im Vergleich zum Vorjahr
some_events_not_read = Noch sind nicht alle Veranstaltungen gelesen, daher können diese Zahlen zu niedrig sein.
revenue_by_event = Umsatz nach Veranstaltung
nothing_sold_in_either_period = In diesem Zeitraum und an denselben Tagen des Vorjahres wurde nichts verkauft.
choose_the_period = Zeitraum wählen
count_by = Zählen nach
day_of_the_order = Bestelltag
day_of_the_event = Veranstaltungstag
compare_periods = Vergleichen
each_event = Veranstaltungen
period_ends_before_it_begins = Der Zeitraum endet, bevor er beginnt.
period_needs_days = Geben Sie den Zeitraum in Tagen an, etwa 2027-01-31.
