### Previews of the set-up of an event, and what stands in the way of its sales and its door.

## tools/shared/readiness

no_coming_date = Die Reihe hat keinen aktiven Termin, der noch bevorsteht. Es lässt sich also nichts kaufen.
sales_have_ended = Der Verkauf ist beendet für: { $dates }.
nothing_on_sale = Kein Produkt lässt sich kaufen für: { $dates }.
products_in_no_quota = Diese sind in keinem Kontingent und lassen sich daher nicht kaufen: { $products }.
products_sold_out = Diese sind ausverkauft, oder ihr Kontingent ist geschlossen: { $products }.
bundled_items_unavailable = Diese lassen sich nicht kaufen, weil etwas darin Enthaltenes nicht verfügbar ist: { $products }.
required_addons_unavailable = Diese lassen sich nicht kaufen, weil sie ein Zusatzprodukt verlangen und keines verfügbar ist: { $products }.
minimum_above_maximum = Diese lassen sich nicht kaufen, weil ihre Mindestmenge je Bestellung über der Höchstmenge liegt: { $products }.
questions_lack_choices = Diese Fragen sind Pflicht, bieten aber nichts zur Auswahl: { $questions }.
shop_cannot_show_seats = Die Saalplan-Erweiterung von pretix ist nicht aktiv, der Shop zeigt also keinen Plan. Produkte mit Sitzplatz lassen sich dort nur bestellen, wenn die Platzwahl in pretix abgeschaltet ist.
no_ticket_plugin = Es ist keine Erweiterung aktiv, die Tickets erzeugt. Es gibt also nichts herunterzuladen.
products_make_no_ticket = Diese berechtigen zum Eintritt, aber pretix erzeugt dafür kein Ticket: { $products }.
products_on_no_list = Keine Check-in-Liste lässt diese ein: { $products }.
products_valid_otherwise = Diese gelten nur zu einer anderen Zeit als die Veranstaltung, der Einlass weist sie also ab: { $products }.

## tools/setup/bundles

set_bundles = Festlegen, was in { $product } enthalten ist.
comes_with = Enthält
bundled_at_list_prices = Einzeln gekauft kostet das
bundle_at = { $count } × { $product } zu { $price }
start_including = { $bundle } aufnehmen
stop_including = { $bundle } herausnehmen
shares_exceed_price = Die Anteile der enthaltenen Produkte ergeben { $shares } und damit mehr, als das Produkt kostet. Bezahlt wird dann diese Summe.

## tools/setup/devices

add_scanner = Scanner „{ $name }“ hinzufügen
scanner_events = Gilt nur für
scanner_may = Er darf
scanner_works_offline = Tickets scannen, Teilnehmende suchen und die Bestellungen für den Betrieb ohne Netz speichern
scanner_works_online = Tickets scannen und Teilnehmende suchen, nur mit Netz
scanner_is_kiosk = Tickets scannen, nur mit Netz
pairing_code_is_shown_later = Nach der Ausführung kann die genehmigende Person den Kopplungscode auf dieser Seite sehen. Der Agent sieht ihn nie.
scanner_is_final = Einem Scanner lässt sich der Zugang nur von Hand in pretix entziehen.

## tools/setup/image

shop_logo = Logo des Shops
social_picture = Bild für geteilte Links
invoice_logo = Logo auf Rechnungen
picture_file = eine { $format }-Datei mit { $kilobytes } kB
an_earlier_picture = ein früheres Bild
set_picture = „{ $label }“ festlegen.
remove_picture = „{ $label }“ entfernen.
earlier_picture_is_deleted = pretix löscht das frühere Bild.

## tools/setup/invoice_details

invoice_details_of = die Rechnungsangaben von { $event }
invoice_sender = Absender
tax_number = Steuernummer
invoice_number_prefix = Präfix der Rechnungsnummern
cancellation_number_prefix = Präfix der Stornonummern
imprint = Impressum
issued_invoices_stay = Schon ausgestellte Rechnungen bleiben, wie sie sind.
prefix_hides_invoices = Eine Rechnung mit Schrägstrich oder Punkt in der Nummer ist über die API von pretix nicht erreichbar. Agenten können sie also weder neu ausstellen noch erneut senden.

## actions/codes

code_of_another_shop = Diese Aktion galt einer anderen pretix-Adresse oder einem anderen Veranstalter.
scanner_is_paired = Dieser Scanner wurde schon gekoppelt oder gesperrt. Sein Code gilt also nicht mehr.
code_is_gone = pretix zeigt diesen Code dem API-Token des Servers nicht mehr.
saw_pairing_code = Kopplungscode von Scanner { $id } angesehen.
saw_card_code = Code von Wertgutschein { $id } angesehen.

## web/codes

record_code_shown = Code angezeigt
code_is_for_approver = Den Code sieht nur, wer diese Aktion genehmigt hat.
show_pairing_code = Kopplungscode anzeigen
show_card_code = Code des Wertgutscheins anzeigen
pair_the_scanner = Scanner koppeln
pairing_explained = Öffnen Sie pretixSCAN auf dem Gerät und scannen Sie diesen Code, oder geben Sie die beiden Werte von Hand ein. Er gilt einmal. Wer ihn zuerst benutzt, kann Tickets einchecken, behalten Sie ihn also für sich.
pairing_code = Kopplungscode
address_of_pretix = Adresse von pretix
code_of_the_card = Code des Wertgutscheins
card_code_explained = Wer diesen Code hat, kann damit bezahlen. Geben Sie ihn nur der Person, für die der Gutschein ist, und keinem Agenten.
back_to_the_action = Zurück zur Aktion
the_new_picture = Das neue Bild
go_to_the_export = Zum Export
