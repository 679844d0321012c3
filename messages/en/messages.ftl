### Announcements, mailed vouchers and scheduled mails.

## plan

buyer_of_order = Buyer of order { $code }
attendee_of_order = Attendee of order { $code }
letters_are_final = mail that has been sent cannot be called back
scheduled_mails_today = { $count ->
    [one] A scheduled mail, of which pretix would send { $count } copy with today's orders
   *[other] A scheduled mail, of which pretix would send { $count } copies with today's orders
}

## nudges/letters

letter_may_have_left = it may have been sent after the backup was made
letter_was_stopped = the mail was stopped first
letter_too_late = it could not be sent within three days
letter_opted_out = the recipient has unsubscribed
letter_card_not_on_record = it is not on record which gift card pretix made
letter_card_is_gone = the gift card no longer exists
letter_order_is_gone = the order no longer exists
letter_address_changed = the address has changed since the preview
letter_not_sent = A mail was not sent, or may not have been: { $reason }.
letters_stopped = Stopped the mail with { $unsent } unsent.
letters_retried = { $count ->
    [one] Queued { $count } unsent mail again.
   *[other] Queued { $count } unsent mails again.
}
no_letter_to_retry = This action has no mail that can be tried again.
test_address_invalid = That is not a valid email address.
too_many_tests = You can send { $most } tests an hour. Try again later.
test_asked_for = Asked for a test mail in the language { $language }.
test_failed = The test did not go through: { $cause }.

## tools/shared/letters

no_mail_server = This sends mail, and no mail server is set up.
order_has_no_address = Order { $code } has no valid email address, so its buyer cannot be told.

## tools/messages/announce

announce_to = { $count ->
    [one] Mail “{ $subject }” to { $count } person.
   *[other] Mail “{ $subject }” to { $count } people.
}
announced_to_buyers = Buyers
announced_to_attendees = Attendees
omitted_no_address = Has no email address
announcement_ignores_opt_outs = It also reaches people who have unsubscribed, so approve it only if it is not advertising.
mail_goes_to = Goes to
mail_to_attendees = Attendees, or the buyer for a ticket without an address
mail_to_both = Buyers and attendees
has_not_answered = Has not answered
by_announcement_audience = the audience of an announcement

## tools/messages/vouchers

mail_the_vouchers = { $count ->
    [one] Mail it to { $count } person.
   *[other] Mail one each to { $count } people.
}
no_text_in_their_language = { $count ->
    [one] There is no text in the language of row { $rows }, so that person gets the main text.
   *[other] There is no text in the languages of rows { $rows }, so those people get the main text.
}
voucher_comment_gains = Added to the comment
the_recipients_address = the recipient's address
usual_voucher_subject = Your voucher for { $event }
usual_voucher_message =
    Hello { $name },

    Here is your personal voucher for { $event }: { $code }

    You can redeem it here:
    { $link }

## tools/messages/schedule

kind_scheduled_mail = scheduled mail
schedule_a_mail = Schedule a mail
schedule_mail_for = Schedule the mail “{ $subject }”: { $when }.
switch_scheduled_mail_off = Switch off the scheduled mail “{ $subject }”.
mail_is_sent_at = Is sent
paid_or_valid = paid, or valid while pending
rule_before_start = { $count ->
    [one] { $count } day before the start, at { $time }
   *[other] { $count } days before the start, at { $time }
}
rule_after_start = { $count ->
    [one] { $count } day after the start, at { $time }
   *[other] { $count } days after the start, at { $time }
}
rule_before_end = { $count ->
    [one] { $count } day before the end, at { $time }
   *[other] { $count } days before the end, at { $time }
}
rule_after_end = { $count ->
    [one] { $count } day after the end, at { $time }
   *[other] { $count } days after the end, at { $time }
}
scheduled_mail_explained = pretix sends it to everyone who fits by then, even if they have unsubscribed here or changes are paused.
scheduled_mail_needs_live_shop = The shop is not live, and pretix sends scheduled mails only while it is.
scheduled_for_all_dates = It goes out once for each date that an order holds, even for dates that are over.
scheduled_for_each_date = It goes out for each date, also for those added later. Where its time passed in the last two days, it goes out at once.

## pages

record_mail_stopped = Mail stopped
record_mail_failed = Mail not sent
record_mail_retried = Mail tried again
record_test_mailed = Test mail
announcement_has_started = The announcement has gone to the outbox.
mail_so_far = Mail so far
letters_not_all_sent = Not everyone has got their mail.
letter_of_card = gift card #{ $id }
letter_may_have_arrived = It may have arrived, so it is not sent again.
stop_the_mail = Stop the mail
send_the_unsent = Try the unsent ones again
send_yourself_a_test = Send yourself a test
your_address_for_the_test = Your email address
version_to_test = Version
send_the_test = Send the test
test_explained = Its name, codes and personal links are made up.
test_was_sent = The test is on its way to { $to }.
nothing_to_test = This action has no mail that waits for a decision.
back_from_the_test = Back to the action
