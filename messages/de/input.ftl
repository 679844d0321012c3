### Why a typed time, amount or number cannot be read.

## domain/time: each follows the time as it was typed

time_is_malformed = ist keine gültige Zeit; schreiben Sie sie wie 25.03.2027 19:00
time_order_is_unclear = kann mit dem Tag oder mit dem Monat beginnen; schreiben Sie TT.MM.JJJJ
time_has_other_weekday = nennt einen Wochentag, auf den dieses Datum nicht fällt
time_could_be_range = sieht wie ein Zeitraum aus; geben Sie nur eine Uhrzeit an
time_is_out_of_range = liegt nicht zwischen 1970 und 2200
time_is_in_other_zone = nennt eine andere Zeitzone als { $zone }, die dann für die Veranstaltung gilt; lassen Sie den Namen weg
time_is_skipped = gibt es in { $zone } nicht, weil die Uhren vorgestellt werden
time_happens_twice = gibt es in { $zone } zweimal, weil die Uhren zurückgestellt werden; hängen Sie { $before } oder { $after } an
the_events_time_zone = der Zeitzone der Veranstaltung

## domain/money: each follows the amount as it was typed

amount_has_other_unit = ist nicht in { $currency }, der Währung der Veranstaltung, oder enthält Wörter
amount_is_no_percentage = ist keine Prozentangabe
amount_is_over_hundred = ist mehr als 100 %
amount_is_negative = ist negativ
amount_is_malformed = ist kein Betrag; schreiben Sie ihn wie 19,50
amount_is_unclear = ist mehrdeutig; schreiben Sie den Betrag wie 19,50
amount_mark_is_unclear = ist mehrdeutig, denn das Zeichen kann Tausender oder Nachkommastellen abtrennen; schreiben Sie 1234,00 oder 1,23
amount_has_more_decimals = hat mehr als { $places } Nachkommastellen; es wird nicht gerundet
amount_is_too_large = ist zu groß

## tools/approvals/edit

edit_needs_whole_number = Geben Sie eine ganze Zahl ein.
