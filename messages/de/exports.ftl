### Exports: their previews, and the page that hands out the file.

## tools/exports

export_named = Export „{ $name }“
export_summary = „{ $name }“ exportieren.
export_goes_past_agent = Der Agent erhält nur einen Link. Wer angemeldet ist, kann die Datei dort 24 Stunden lang herunterladen.
export_list = Check-in-Liste
export_always_shows = Immer in der Datei
export_table_columns = Name, Firma, E-Mail-Adresse, Telefonnummer, Anschrift, Bestellnummer, Produkt, Preis, Gutscheincode, Sitzplatz, Check-ins und der interne Kommentar zur Bestellung
export_print_columns = Name, Firma, Bestellnummer, Produkt, Preis, Sitzplatz und ob das Ticket bezahlt und eingecheckt ist
export_also_pending = Bezahlte und unbezahlte, auch Testbestellungen und solche, die auf Freigabe warten.
export_no_pending = Nur solche, die bezahlt sind oder als bezahlt gelten, auch Testbestellungen. Andere unbezahlte lässt diese Check-in-Liste aus, daher kann die Datei weniger Personen zeigen als eine Zählung der Antworten.
export_products = Produkte
export_answers_to = Antworten auf
export_order_status = Bestellstatus
export_entry_status = Check-in-Status
export_not_checked_in = nicht eingecheckt
export_checked_in = eingecheckt
export_inside = eingecheckt und noch anwesend
export_left = eingecheckt und wieder gegangen
export_period = Zeitraum
export_event_dates = Termine
export_completed_in = Zahlung abgeschlossen
export_begun_in = Zahlung begonnen
export_period_refers_to = Der Zeitraum gilt für
export_by_order_date = den Tag der Bestellung
export_by_payment_date = den Tag der letzten Zahlung
export_from_to = { $first } bis { $last }
export_from = ab { $first }
export_until = bis { $last }
export_all_time = unbegrenzt
export_attention_only = Nur Tickets, die besondere Aufmerksamkeit brauchen
export_group_choices = Mehrfachauswahl in einer Spalte
export_with_addons = Mit Zusatzprodukten
export_with_payments = Mit den gezahlten Beträgen
export_with_pending = Mit unbezahlten Bestellungen
export_without_tests = Ohne Testbestellungen
export_paid_only = Nur bezahlte Bestellungen
export_with_barcodes = Mit Ticket-Codes
export_without_empty_lines = Ohne leere Zeilen
export_split_dates = Jeder Termin für sich
export_successful_only = Nur erfolgreiche Scans
by_answers_to = Antworten auf Frage { $id }

## actions/export

no_such_export = Einen Export { $id } gibt es nicht. Falls es ihn gab, ist er längst abgelaufen.
export_has_no_address = pretix hat nicht mitgeteilt, wo die Datei liegt.
export_failed_with = pretix konnte die Datei nicht erstellen: { $cause }
export_failed_silently = pretix hat keine Datei erstellt und nennt keinen Grund. Entweder passt nichts zum Zeitraum und den übrigen Optionen, oder der Export ist abgebrochen, was im Log von pretix stünde.
export_was_downloaded = Die Datei des Exports { $id } ({ $exporter }) wurde heruntergeladen.

## web/export

record_downloaded = Heruntergeladen
export_not_started = Nicht begonnen
export_running = Wird erstellt
export_ready = Bereit
export_empty = Leer
export_failed = Fehlgeschlagen
export_expired = Abgelaufen
export_not_started_explained = Dieser Export beginnt, sobald er freigegeben ist und der Agent ihn ausführt.
export_running_explained = pretix erstellt die Datei noch. Diese Seite lädt sich von selbst neu.
export_empty_explained = Zu diesem Export passen keine Daten, deshalb gibt es keine Datei.
export_expired_explained = Die Datei ist nicht mehr verfügbar. Sie bleibt 24 Stunden erhalten, und nur solange dieser Server dasselbe pretix-Token nutzt. Der Agent kann einen neuen Export erstellen.
export_available_until = Verfügbar bis
export_download = Herunterladen
export_handle_with_care = Die Datei kann Kundendaten und Ticket-Codes enthalten, die der Agent nicht sehen darf. Sie gehört deshalb nicht in den Chat. Jeder Abruf wird im Protokoll festgehalten.
export_options = Was angefordert wurde
export_kilobytes = { $count } kB
export_megabytes = { $count } MB
