### Previews of memberships.

## tools/customers/memberships

grant_membership = Mitgliedschaft { $kind } an Kundenkonto { $customer } vergeben
membership_type = Art der Mitgliedschaft
membership_starts = Gültig ab
membership_ends = Gültig bis
customer = Kundenkonto
the_customer = das Kundenkonto
their_memberships = seine Mitgliedschaften
membership_opens = Produkte, die sie freischaltet
membership_sold_as = Andere bezahlen dafür mit
membership_is_final = Eine Mitgliedschaft lässt sich nur von Hand in pretix beenden.
membership_overlaps = Das Konto hat für einen Teil dieser Zeit schon eine solche Mitgliedschaft, sofern diese nicht storniert wurde.
customer_is_inactive = Das Konto ist deaktiviert, niemand kann sich damit anmelden.
membership_type_is_unnamed = Den Namen dieser Art nennt pretix nur einem Token mit organizer.settings.general:write.
