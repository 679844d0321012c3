### Why a typed time, amount or number cannot be read.

## domain/time: each follows the time as it was typed

time_is_malformed = is not a valid time; write it like 2027-03-25 19:00, with or without an offset
time_order_is_unclear = could be day first or month first; write YYYY-MM-DD
time_has_other_weekday = names a weekday on which that date does not fall
time_could_be_range = looks like a range of times; give one time, and write an offset like 2027-03-25T19:00-04:00
time_is_out_of_range = is not between 1970 and 2200
time_is_in_other_zone = names another zone than { $zone }, which holds for the event then; leave the name out, or give an offset
time_is_skipped = does not exist in { $zone }: the clocks skip it
time_happens_twice = happens twice in { $zone } as the clocks go back; add the offset { $before } or { $after }
the_events_time_zone = the event's time zone

## domain/money: each follows the amount as it was typed

amount_has_other_unit = is not in { $currency }, the event's currency, or has words around it
amount_is_no_percentage = is not a percentage
amount_is_over_hundred = is more than 100 %
amount_is_negative = is negative
amount_is_malformed = is not an amount; write it like 19.50
amount_is_unclear = is ambiguous; write it like 19.50
amount_mark_is_unclear = is ambiguous: the mark could stand for thousands or for decimals; write it like 1234.00 or 1.23
amount_has_more_decimals = has more than { $places } decimals; nothing is rounded
amount_is_too_large = is too large

## tools/approvals/edit

edit_needs_whole_number = Type a whole number.
