### Nudges: their previews, reports and failures.

## channels/email

mail_not_confirmed = the mail server did not confirm the mail
mail_needs_ascii = the mail server takes ASCII addresses only
mail_server_unreachable = the mail server cannot be reached: { $error }
mail_server_silent = the mail server did not answer
mail_server_answered = the mail server answered { $code }
mail_answer_not_smtp = the mail server's answer was not SMTP
mail_connection_failed = the connection to the mail server failed: { $error }

## channels

cannot_be_reached = { $whom } cannot be reached
did_not_answer = { $whom } did not answer

## channels/push

push_subscription_unusable = the push subscription cannot be used
the_push_service = the push service
push_service_answered = the push service answered { $status }

## channels/sms

twilio_answered = Twilio answered { $code }

## nudges/contacts

push_service_unsupported = This browser's push service is not supported.

## nudges/discount

voucher_not_made = pretix did not make the voucher.

## nudges

channel_not_configured = The channel { $channel } is not configured.

## nudges/outbox

stopped_while_sending = the server stopped while sending

## nudges/permit

nudge_needs_more_approval = It now needs more approval than it got. { $reason } Stop it and propose it again.

## nudges/recheck

shop_is_offline = The shop is offline.

## nudges/report

conversion_paid = The order is paid.
conversion_checked_in = A ticket of the order was checked in.
conversion_offer_taken = The offer was taken, and the order is paid.
conversion_paid_after_all = The order is paid after all, or a new one within 14 days is.
conversion_new_order = The buyer placed an order within 14 days, and it is paid.

## nudges/send

email_address_invalid = the email address is not valid
mail_not_built = the mail could not be built
phone_number_invalid = the phone number is not valid
the_database_failed = the database failed
push_subscription_ended = the push subscription has ended
channel_is_missing = the channel is not configured

## nudges/store

stopped_with_unsent = Stopped the nudge with { $unsent } unsent.
no_such_nudge = There is no nudge { $id }.

## tools/nudges/criteria

channel_not_granted = Your token does not grant the channel { $channel }.
segment_has = has “{ $name }”
segment_language = ordered in { $language }
segment_spent_at_least = spent at least { $amount }
segment_spent_at_most = spent at most { $amount }
paid_for_at_least = { $count ->
    [one] paid for at least { $count } earlier event
   *[other] paid for at least { $count } earlier events
}
paid_for_at_most = { $count ->
    [one] paid for at most { $count } earlier event
   *[other] paid for at most { $count } earlier events
}
segment_paid_for = paid for { $slug }

## tools/nudges/follow

count_unsent_message = { $count ->
    [one] { $count } unsent message
   *[other] { $count } unsent messages
}

## tools/nudges/send

nudge_voucher_terms = { $count ->
    [one] { $percent } % off one ticket, at most { $most } each; single-use, valid for { $count } day
   *[other] { $percent } % off one ticket, at most { $most } each; single-use, valid for { $count } days
}

## tools/nudges/summary

nudge_now = { $count ->
    [one] Nudge { $count } customer { $whom }.
   *[other] Nudge { $count } customers { $whom }.
}
nudge_until = { $count ->
    [one] Until { $end }, nudge up to { $count } customer { $whom }.
   *[other] Until { $end }, nudge up to { $count } customers { $whom }.
}
channel_else = { $first }, else { $then }
nudge_is_service = Service message: needs no consent
nudge_is_marketing = Marketing: only with consent
trigger = Trigger
segment = Segment
channels = Channels
kind = Kind
share_held_out = { $percent } % get nothing, chosen at random
message_is_final = A message that has been sent cannot be called back.
links_need_live_shop = The shop is not live, so buyers cannot open its links.
standing_rule_explained = A standing rule: it sends without asking again, until it ends, reaches its cap or is stopped.
presale_has_ended = The presale has ended.
quiet_hours = Quiet hours
quiet_hours_explained = No SMS or push from { $quiet }, event time
no_consent_question = NUDGE_CONSENT_QUESTION is not set, so only those who opted in on their preferences page consent.
whose_payment_is_due = whose payment is due within { $hours }
whose_order_expired = whose order expired
whose_order_expired_lately = whose order expired in the last { $hours }
whose_offer_lapses = whose waiting-list offer lapses within { $hours }
whose_event_starts = whose event starts within { $hours }
who_did_not_show_up = who did not show up
who_did_not_show_up_lately = who did not show up in the last { $hours }
of_earlier_events = of earlier events with no ticket for this one
by_channel = By { $channel }
audience_so_far = Audience so far
audience = Audience
people = People
subject = Subject
message = Message
sms_cost = { $segments } each; about { $most } if all go by SMS
link_leads_away = A link leads away from the shop: { $link }

## When a nudge waits, and which date it names

omitted_too_early = Too soon for a reminder; gets it later
omitted_date_inactive = The date is inactive
nudge_waits_for_shop = The shop is not live. Messages wait until it is, for up to three days.
nudge_not_before = Not before
nudge_waits_a_day = A day after the order or offer, or halfway to its deadline if that is sooner
nudge_date_in_message = Date in the message
nudge_own_date = Each person gets their own. The sample shows the first, { $date }.

## web/nudges

stop_nudge_question = Stop this nudge?
stopping_which_nudge = It is “{ $what }” for { $event }.
stopping_drops_messages = { $count ->
    [one] { $count } message that still waits will not be sent.
   *[other] { $count } messages that still wait will not be sent.
}
stopping_ends_rule = The standing rule takes nobody else in.
stopping_nudge_is_final = It cannot be started again. To go on, an agent must propose a new one.
yes_stop_nudge = Yes, stop it

## web/nudge_orders

nudge_by_order = Who got the nudge
see_nudge_by_order = See it by order
nudged_waiting_entry = Waiting list #{ $id }
nudge_may_have_arrived = May have arrived
nudged_checked_in = Checked in
nudged_paid = Paid
nudged_missed = Skipped or failed
no_nudged_order_matches = No order matches
more_nudged_orders = More orders
