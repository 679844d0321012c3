## Searching the history

search_field = Suche
search_examples = Bestellung, Name, Gutschein …
first_day = Von (UTC)
last_day = Bis (UTC)
search_explained = Eine Aktion muss jedes eingegebene Wort enthalten. Ab drei Buchstaben genügt der Anfang eines Wortes.
search_forgets_buyers = Nach der Aufbewahrungsfrist lässt sich eine Aktion nur noch über ihre Zusammenfassung finden.
search_is_incomplete = Ältere Aktionen werden noch in die Suche aufgenommen, daher können hier einige fehlen. Versuchen Sie es in ein paar Minuten noch einmal.
is_not_a_day = „{ $typed }“ ist kein Datum. Schreiben Sie es so: 2031-06-01.
days_are_reversed = Der erste Tag liegt nach dem letzten Tag.
