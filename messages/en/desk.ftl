### The approver's desk: deciding, approving for later, editing and planning again.

## Deciding

agent_may_run_it = The agent may now run it.
server_will_run_it = The server runs it at that time.
waits_for_second_person = It waits for a second person.
yours_is_one_of_two = Your approval is { $number } of 2.
one_of_two_approvals = 1 of 2 approvals
comment_from = Comment from { $who }:
your_unsent_comment = Your comment was not sent:
session_had_ended = Your session had ended, so nothing was done. Sign in and try again.
your_subject = An administrator can admit you as subject:{ $subject }
this_language = English

## Approving for later

approve_for_later = Approve for later
approve_for_that_time = Approve for that time
run_at_time_in = When to run it, in { $zone } time
later_explained = The server then checks that this preview still holds, and runs it. You can take your approval back until then.
approved_to_run_later = Approved for later
meaning_later = Nothing has changed yet. If this preview no longer holds at its time, nothing is applied and the action returns to the inbox.
runs = Runs
runs_at = It runs on { $time }.
approved_for_later = It is approved for { $time }, and cannot run earlier.
first_approver_chooses_time = Somebody has approved it already, and only the first approver can choose a time.
time_has_passed = That time has passed.
time_too_far_ahead = The time can be at most { $days } days ahead.
time_is_not_valid = That is not a valid time, or the clocks skip or repeat it that night.
scheduled_changes_failed = { $count ->
    [one] { $count } change that was approved for later has gone wrong
   *[other] { $count } changes that were approved for later have gone wrong
}

## Editing

edit_before_approving = Edit before approving
edit_explained = Nothing runs yet. You get a new preview to approve, earlier approvals no longer count, and the agent is told what you changed.
edit_time_hint = Write it like 2027-03-25 19:00, in { $zone } time.
show_the_new_preview = Show the new preview
leave_it_as_it_is = Leave it as it is
untick_orders = Untick the orders to leave alone
edit_percent = Discount in percent
edit_admission = Admission
edit_sale_starts = Start of sale
edit_sale_ends = End of sale
edit_valid_from = Valid from
edit_send_at = Time to send
edit_location = Location
edit_is_empty = “{ $label }” must not be empty.
nothing_was_edited = You have not changed anything.
no_order_is_left = No order is left. To leave all of them alone, reject the action.
orders_are_left_out = { $count ->
    [one] An approver has taken { $count } of these orders out.
   *[other] An approver has taken { $count } of these orders out.
}
edited_by_an_approver = An approver has edited what the agent asked for.
edited_text = “{ $label }” was rewritten.
edited_figure = “{ $label }” was changed from { $before } to { $after }.
edited_orders = { $count ->
    [one] { $count } order was taken out: { $orders }.
   *[other] { $count } orders were taken out: { $orders }.
}
edit_record = { $changes } Before: { $before }
edit_record_after = After: { $after }
record_edited = Edited
reason_edited = An approver has edited it, so somebody must see the new preview.
call_is_not_stored = What was asked for is not stored, so it cannot be planned again.
call_is_for_another_shop = It was made for another shop.

## Planning again, and undoing

approved_but_not_run = Approved, but could not run
plan_it_again = Plan it again
plan_again_explained = You then see a new preview, made from pretix as it is now.
clear_from_the_inbox = Clear from the inbox
planned_again_already = It has been planned again already, as action { $id }.
reason_planned_again = A person has had it planned again, and must see the new preview.
repeats_earlier_action = This plans an earlier action again, which did not run.
see_it_planned_again = It has been planned again. See the new action.
undoes_earlier_action = This undoes an earlier change. See that change.
see_its_undo = A later action undoes this change. See that action.
undo_several = Reverse { $count } earlier changes.
undo_added_line = Remove the line that this step added: { $step }

## Rights from pretix

event_unknown_at_sign_in = When you signed in, pretix gave you no rights to this event. If the event or your rights are newer than that, ask pretix again.
ask_pretix_again = Ask pretix again

## Limits of approving for later

chosen_time_is_long_past = The time that the first approver chose is long past. They can take their approval back and choose another.
later_keeps_recipients = It goes to today's recipients: not to those who order later, and also to those who cancel meanwhile.

## Long tables

some_of_the_rows = These are the first { $shown } of { $all } rows.
see_all_rows = See all rows
pages_of_the_table = Pages of the table
