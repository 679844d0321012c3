### Sales figures.

## Figures

admissions = Admissions
count_admission = { $count ->
    [one] { $count } admission
   *[other] { $count } admissions
}
tickets_that_admit = tickets that let a person in
orders_awaiting_approval = Awaiting approval
admissions_not_read = The products have not been read since the upgrade, so admissions and capacity are missing; ask again shortly.
further_products = { $count ->
    [one] { $count } more product
   *[other] { $count } more products
}
all_values = All values

## Dates

share_sold = { $sold } of { $size } sold ({ $share } %)
no_room_in_quotas = no capacity
capacity_not_read = pretix did not tell the quotas, so the capacity is missing.
dates_not_read = The dates could not be read again, so the newest may be missing.
earlier_dates = Earlier dates
later_dates = Later dates

## Across events

against_the_year_before = Against the year before
some_events_not_read = Not every event has been read yet, so these figures may be too low.
revenue_by_event = Revenue by event
nothing_sold_in_either_period = Nothing was sold in this period, or in the same days a year before.
choose_the_period = Choose the period
count_by = Count by
day_of_the_order = Day of the order
day_of_the_event = Day of the event
compare_periods = Compare
each_event = Events
period_ends_before_it_begins = The period ends before it begins.
period_needs_days = Give the period as days, such as 2027-01-31.
