### Previews of gift cards.

## tools/shared/gift_cards

create_card = Create a gift card of { $value }
card_value = Value of the gift card
card_valid_until = Gift card valid until
card_code_is_random = made up at random when the card is created

## tools/payments/gift_cards

card_conditions = Conditions
card_is_final = A gift card cannot be deleted, and what has been spent of it is gone.
by_card_code = gift card code
add_to_card = Add { $amount } to gift card #{ $id }
take_from_card = Take { $amount } off gift card #{ $id }
card_named = gift card #{ $id }
card_balance = Balance
card_has_expired = This gift card has expired, so nobody can pay with it.
card_is_for_tests = This gift card works only in test mode.
card_code_is_shown_later = The card is mailed to nobody. Once this has run, the approver can see its code on this page.

## The mails that carry a card

card_subject = Your gift card for { $event }
card_news = Hello, here is a gift card worth { $value } for { $event }.
refund_card_subject = Your refund for { $event }
refund_card_news = Hello, we have refunded { $amount } of your order { $code } for { $event } as a gift card.
card_directions = Its code is { $code }. Enter it when you pay in our ticket shop: { $link }
card_lasts_until = The gift card is valid until { $time }.
