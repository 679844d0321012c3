## Searching the history

search_field = Search
search_examples = Order, name, email, voucher …
first_day = From (UTC)
last_day = Until (UTC)
search_explained = An action must hold every word that you typed. The start of a word is enough, from three letters on.
search_forgets_buyers = Once the retention period has passed, an action can be found only by its summary.
search_is_incomplete = Older actions are still being added to the search, so some may be missing here. Try again in a few minutes.
is_not_a_day = “{ $typed }” is not a date. Write it like 2031-06-01.
days_are_reversed = The first day is after the last day.
