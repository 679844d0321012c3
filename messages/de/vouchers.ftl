### Previews of changes to vouchers, and alerts about them.

## tools/shared/quotas

variations = Varianten

## tools/shared/vouchers

stop_voucher = { $voucher } sperren, sodass er sich nicht mehr einlösen lässt.
its_usable_vouchers = zugehörige nutzbare Gutscheine
its_vouchers = zugehörige Gutscheine
vouchers_disabled_first = Die zugehörigen Gutscheine werden zuerst gesperrt, weil pretix sie sonst für jedes Produkt gelten ließe.
vouchers_to_disable = Zu sperrende Gutscheine
code = Code

## tools/vouchers/batch

create_vouchers = { $vouchers } anlegen
count_voucher = { $count ->
    [one] { $count } Gutschein
   *[other] { $count } Gutscheine
}

## tools/vouchers/change

count_time = { $count ->
    [one] { $count } Mal
   *[other] { $count } Mal
}
uses = Einlösungen
tag = Tag
voucher_lapsed_already = Der { $voucher } ist schon abgelaufen.
no_voucher_has_tag = Kein nutzbarer Gutschein hat den Tag { $tag }.
stop_tagged_vouchers = { $vouchers } mit dem Tag „{ $tag }“ sperren, sodass keine Einlösung mehr möglich ist.
so_far = Bisher
discount_for = { $discount }, für { $products }
used = Eingelöst
used_of_most = { $used } von { $most }

## tools/vouchers/create

create_a_voucher = Gutschein anlegen
use_of_this_code = Verwendung dieses Codes
by_voucher_code = Gutscheincode
variation = Variante
uses_per_code = Einlösungen pro Code
holds_seats = Reserviert Plätze
create_one_voucher = 1 Gutschein für { $products } anlegen: { $discount }, { $uses }.
create_several_vouchers = { $count } Gutscheine für { $products } anlegen: { $discount }, je { $uses }.

## tools/vouchers/target

products_in_quota = Produkte im { $quota }

## velocity/alerts

no_such_alert = Diese Warnung gibt es nicht.
alert_muted = { $what } ist stummgeschaltet, Dauer in Tagen: { $days }.
no_longer_redeemable = { $what } lässt sich nicht mehr einlösen.

## velocity/scan

voucher_number = Gutschein #{ $id }
batch_tagged = Der Gutscheinsatz mit dem Tag „{ $tag }“
used_in_hour = { $count ->
    [one] { $count } Person hat ihn in der letzten Stunde eingelöst
   *[other] { $count } Personen haben ihn in der letzten Stunde eingelöst
}
used_in_day = { $count ->
    [one] { $count } Person hat ihn in den letzten 24 Stunden eingelöst
   *[other] { $count } Personen haben ihn in den letzten 24 Stunden eingelöst
}
used_in_three_days = { $count ->
    [one] { $count } Person hat ihn in den letzten drei Tagen eingelöst
   *[other] { $count } Personen haben ihn in den letzten drei Tagen eingelöst
}
allowed_for_new_code = { $count ->
    [one] Bei { $count } anderem Kauf in dieser Zeit sind für einen Code, der keine Woche alt ist, etwa { $expected } zulässig.
   *[other] Bei { $count } anderen Käufen in dieser Zeit sind für einen Code, der keine Woche alt ist, etwa { $expected } zulässig.
}
would_be_usual = { $count ->
    [one] Bei { $count } anderem Kauf in dieser Zeit wären etwa { $expected } üblich.
   *[other] Bei { $count } anderen Käufen in dieser Zeit wären etwa { $expected } üblich.
}
one_buyer_repeats = Eine Person hat ihn in den letzten 24 Stunden in { $repeats } Bestellungen eingelöst.
never_redeemed = Er wurde nie in einer echten Bestellung eingelöst, daher lässt sich nichts beurteilen.
not_remarkable = { $seen }, was nicht auffällig ist. { $yardstick }

## Batches and muting

alert_watched_again = { $what } wird wieder beobachtet.
batch_explained = Zum Satz gehören die Codes dieses Tags, die sich höchstens { $most }-mal einlösen lassen. Die übrigen Gutscheine des Tags werden einzeln beurteilt und gesperrt.
disable_this_batch = Diesen Satz sperren …
tagged_vouchers_spared = { $count ->
    [one] { $count } weiterer mit mehr Einlösungen bleibt gültig.
   *[other] { $count } weitere mit mehr Einlösungen bleiben gültig.
}
tag_has_only_larger_vouchers = Jeder nutzbare Gutschein mit dem Tag { $tag } erlaubt mehr Einlösungen.
