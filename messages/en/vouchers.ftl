### Previews of changes to vouchers, and alerts about them.

## tools/shared/quotas

variations = Variations

## tools/shared/vouchers

stop_voucher = Stop { $voucher } from being redeemed.
its_usable_vouchers = its usable vouchers
its_vouchers = its vouchers
vouchers_disabled_first = Its vouchers are disabled first, because pretix would make them valid for every product.
vouchers_to_disable = Vouchers to disable
code = Code

## tools/vouchers/batch

create_vouchers = Create { $vouchers }
count_voucher = { $count ->
    [one] { $count } voucher
   *[other] { $count } vouchers
}

## tools/vouchers/change

count_time = { $count ->
    [one] { $count } time
   *[other] { $count } times
}
uses = Uses
tag = Tag
voucher_lapsed_already = The { $voucher } has lapsed already.
no_voucher_has_tag = No usable voucher has the tag { $tag }.
stop_tagged_vouchers = Stop { $vouchers } tagged “{ $tag }” from being redeemed.
so_far = So far
discount_for = { $discount }, for { $products }
used = Used
used_of_most = { $used } of { $most }

## tools/vouchers/create

create_a_voucher = Create a voucher
use_of_this_code = the use of this code
by_voucher_code = voucher code
variation = Variation
uses_per_code = Uses per code
holds_seats = Holds seats
create_one_voucher = Create 1 voucher for { $products }: { $discount }, { $uses }.
create_several_vouchers = Create { $count } vouchers for { $products }: { $discount }, { $uses } each.

## tools/vouchers/target

products_in_quota = products in { $quota }

## velocity/alerts

no_such_alert = There is no such alert.
alert_muted = { $what } is muted for { $days } days.
no_longer_redeemable = { $what } can no longer be redeemed.

## velocity/scan

voucher_number = Voucher #{ $id }
batch_tagged = The batch tagged “{ $tag }”
used_in_hour = { $count ->
    [one] { $count } buyer used it in the last hour
   *[other] { $count } buyers used it in the last hour
}
used_in_day = { $count ->
    [one] { $count } buyer used it in the last 24 hours
   *[other] { $count } buyers used it in the last 24 hours
}
used_in_three_days = { $count ->
    [one] { $count } buyer used it in the last three days
   *[other] { $count } buyers used it in the last three days
}
allowed_for_new_code = { $count ->
    [one] With { $count } other buyer in that time, about { $expected } is allowed for a code with under a week of history.
   *[other] With { $count } other buyers in that time, about { $expected } is allowed for a code with under a week of history.
}
would_be_usual = { $count ->
    [one] With { $count } other buyer in that time, about { $expected } would be usual.
   *[other] With { $count } other buyers in that time, about { $expected } would be usual.
}
one_buyer_repeats = One buyer used it in { $repeats } orders in the last 24 hours.
never_redeemed = It has never been redeemed in a real order, so there is no history to judge.
not_remarkable = { $seen }, which is not remarkable. { $yardstick }

## Batches and muting

alert_watched_again = { $what } is watched again.
batch_explained = The batch is the codes of this tag that allow at most { $most } uses each. The tag's other vouchers are judged and disabled one by one.
disable_this_batch = Disable this batch…
tagged_vouchers_spared = { $count ->
    [one] { $count } other with more uses stays valid.
   *[other] { $count } others with more uses stay valid.
}
tag_has_only_larger_vouchers = Every usable voucher with the tag { $tag } allows more uses than that.
