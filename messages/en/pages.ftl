### The pages and the notifications.

## cli/audit

count_record = { $count ->
    [one] { $count } record
   *[other] { $count } records
}

## cli/decide

count_open_action = { $count ->
    [one] { $count } open action
   *[other] { $count } open actions
}

## cli/doctor

count_problem = { $count ->
    [one] { $count } problem
   *[other] { $count } problems
}

## mirror/catalog

event_no_longer_shown = pretix no longer shows event { $slug }.

## mirror/current

still_being_read = pretix is still being read.
later_changes_missing = Later changes may be missing.
first_sync_not_done = The first sync is not done, so figures are too low; ask again shortly.

## mirror/event

no_such_allowed_event = There is no event { $slug }, or it is not on the allowlist.
event_is_gone = Event { $slug } is gone from pretix.

## notify/notice

changes_waiting = { $count ->
    [one] { $count } change waiting for approval
   *[other] { $count } changes waiting for approval
}
vouchers_may_have_leaked = { $count ->
    [one] { $count } voucher may have leaked
   *[other] { $count } vouchers may have leaked
}
more_lines = … and { $count } more.

## web/agents

bad_event_slugs = Events: a slug has up to 50 letters, digits, dots and dashes, with a letter or digit at each end.
tick_a_capability = Tick at least one capability.
tick_a_toolset = Tick at least one toolset.
tick_a_channel = Tick at least one channel. To allow no mail, leave only sms or push ticked, and untick nudges.
bad_agent_days = Days must be a whole number from 1 to 65535.

## web/alert

alert_event_not_mirrored = Its event is no longer mirrored.
buyers_in_day = 24 hours to { $end }: { $buyers }, expected up to { $band }
count_buyer = { $count ->
    [one] { $count } buyer
   *[other] { $count } buyers
}
buyers_chart = Buyers a day. { $latest }.
days_before = { $days } days before
last_24_hours = Last 24 hours
bad_mute_days = Days must be from 0 to 255.

## web/guard

form_from_other_site = This form was sent from another site.

## web/hooks/twilio

twilio_reported = Twilio reported { $code }

## web/lists

under_way = Under way
waiting_for_you = Waiting for you
check_these_in_pretix = Check these in pretix
halted = Halted

## web/login

too_many_attempts = Too many attempts. Try again in { $minutes }.
wrong_name_or_password = The name or the password is wrong.

## web/nudges

nudged = Nudged
nudge_event_not_mirrored = The event is no longer mirrored, so conversions are missing.

## web/oauth/consent

wrong_redirect_address = The redirect address is not one of this client's.
program_on_this_computer = a program on this computer
app_for_links = the app that opens { $app }:// links

## web/page

not_found = Not found
something_went_wrong = Something went wrong
that_did_not_work = That did not work
no_such_page = There is no such page.
request_not_understood = This address or form is not one that the server understands.

## web/policy

any_change = any change
with_no_effects_but = with no effects but { $effects }
with_any_effect_of = with any of the effects { $effects }
above_amount = above { $amount }
any_event = any event
by_any_agent = any agent
on_events_by_agents = on { $events } by { $agents }
ruling_run = Runs at once, within the budget
ruling_ask = One person approves
ruling_ask_two = Two different people approve
refused = Refused

## web/preferences

link_is_incomplete = This link is not complete. Copy all of it from the message.
choice_everything = Reminders, offers and invitations
choice_service_only = Only reminders about my orders
choice_nothing = Nothing

## web/sales/charts

week_of = Week of { $start }
best_period = The best was { $best_day }, with { $top_label }.
quota_closed = closed
seats_taken = { $taken } of { $size } taken
you_owe_buyers = You owe buyers
buyers_owe_you = Buyers owe you
open_refunds = Open refunds
sales_per_week = Sales per week
sales_per_day = Sales per day

## web/sales/downloads

file_would_be_incomplete = The first sync is not done, so the file would be incomplete.

## web/sales

by_day = By day
by_week = By week
by_product = By product
by_date = By date
by_tax_rate = By tax rate
by_sales_channel = By sales channel
by_payment_provider = By payment provider
by_voucher_tag = By voucher tag
overpaid = Overpaid
underpaid = Underpaid
refund_open = Refund open
paid_not_confirmed = Paid, not confirmed
no_such_event = There is no such event.

## web/session

needs_all_events = This concerns all events, and your access is to some of them.
pretix_permissions_lacking = Your permissions in pretix do not allow this for this event.
needs_other_role = This needs the role { $needed }; yours is { $own }.
form_is_incomplete = The form is incomplete or too large.
form_is_outdated = This form is out of date. Go back, reload and try again.

## web/wording

being_prepared = Being prepared
waiting_for_approval = Waiting for approval
approved_not_run_yet = Approved, not run yet
running = Running
executed = Executed
rejected = Rejected
expired = Expired
withdrawn = Withdrawn
stale = Stale
failed = Failed
partly_executed = Partly executed
outcome_unknown = Outcome unknown
stopping = Stopping
paused = Paused
meaning_restored = It has not run since the database was restored.
meaning_stopping = It sends nothing more, and ends once it is known what became of the last request.
meaning_paused = Changes are paused. It goes on when an admin resumes them.
meaning_halted = It is halted, and goes on by itself if the cause below is mended within six hours. An administrator can check the connection and the token with “pretix-mcp doctor”.
meaning_planning = The server is still reading pretix to work out this change.
meaning_approved = It runs when the agent executes it. Until then you can take the approval back.
meaning_executing = It is being applied in pretix now.
meaning_executed = It was applied in pretix as shown.
nothing_was_changed = Nothing was changed.
meaning_expired = Its time ran out. Nothing was changed.
meaning_withdrawn = It is no longer asked for. Nothing was changed.
meaning_stale = This preview no longer held when it was to run, so nothing was changed.
meaning_partial = Some of it was applied and some was not.
meaning_unknown = It may or may not have been applied. It will not be sent again.
done = Done
half_done = Half done
skipped = Skipped
unknown = Unknown
never_started = Never started
not_run = Not run
agent_named = agent { $name }
the_shell = the shell
the_server = the server
record_proposed = Proposed
record_first_approval = First approval
record_approved = Approved
record_approval_taken_back = Approval taken back
record_rejected = Rejected
record_withdrawn = Withdrawn
record_expired = Expired
record_executing = Executing
record_postponed = Postponed
record_halted = Halted
record_stopped = Stopped
record_executed = Executed
record_stale = Stale
record_failed = Failed
record_partial = Partial
record_unknown = Unknown
record_settled = Settled
record_differences_seen = Differences seen
record_restored = Restored
record_rebound = Rebound
record_purged = Purged
record_refused = Refused
record_searched = Searched
record_alerted = Alerted
record_alert_closed = Alert closed
record_muted = Muted
record_nudge_stopped = Nudge stopped
record_paused = Paused
record_resumed = Resumed
record_signed_in = Signed in
record_sign_in_failed = Sign in failed
record_operator_changed = Operator changed
record_agent_changed = Agent changed
under_a_minute_left = under a minute left
minutes_left = { $minutes } min left
hours_left = { $hours } h left
parts_done = { $count } done
parts_running = { $count } running
parts_half_done = { $count } half done
parts_skipped = { $count } skipped
parts_failed = { $count } failed
parts_unknown = { $count } unknown
parts_never_started = { $count } never started
nudge_sending = sending
nudge_standing = standing
nudge_finished = finished
nudge_stopped = stopped

## templates/action.html

nothing_was_done = Nothing was done.
asked_by_agent = asked by agent “{ $name }”
asked_by_person = asked by { $name }
the_nudge_has_started = The nudge has started.
see_what_it_has_sent = See what it has sent
applied_but_differs = Every request was applied, but the outcome is not the one that was shown.
agent_was_told = The agent was told:
done_of_all = { $done } of { $all } done
rejected_by = Rejected by { $who }
approved_by = Approved by { $who }
comment_to_the_agent = Comment to the agent
rest_of_earlier_action = This is the rest of an earlier action.
stop = Stop
stop_explained = It ends after the request in flight. What has been applied stays.
differs_heading = pretix differs from the preview
no_further_step = No further step was sent after that.
i_have_seen_this = I have seen this
details_removed = Its details were removed at the end of the retention period.
two_must_approve = Two different people must approve this.
has_approved = { $who } has.
what_was_planned = What was planned
what_is_planned_in_all = What is planned in all
money_heading = Money
no_payment_or_refund = No payment or refund
mail = Mail
result = Result
possibly_also = Possibly also, depending on settings that pretix does not reveal
cannot_be_undone = Cannot be undone
note = Note
the_changes = The { $count } changes
who_gets_it = Who gets it
the_change = The change
pages_of_changes = Pages of changes
previous = Previous
page_of_pages = Page { $page } of { $pages }
next = Next
technical_details = Technical details
exact_requests_to_pretix = Exact requests to pretix
orders_and_waiting_list_entries = Orders and waiting-list entries
what_the_agent_asked_for = What the agent asked for
action = Action
plan_digest = plan digest
timeline = Timeline
by_whom = by { $who }
show_in_the_audit_log = Show in the audit log
undo_this_change = Undo this change
more_in_inbox = { $count } more in the inbox

## templates/aftermath.html

what_happened = What happened
as_it_ended = This is how things stood when the action ended. Later changes are not shown here.
rest_is_proposed = The rest has been proposed as a new action.
finish_the_rest = Finish the rest
finish_explained = This makes a new proposal, with a preview of its own.
missing = Missing:
others_marked_below = The other { $count } are marked in the list of changes below.

## templates/agents.html

agents = Agents
copy_token_now = Copy the token now; it is not shown again. The agent sends it as a bearer token to this address:
set_by = Set by
activity = Activity
no_agent_has_a_token_yet = No agent has a token yet
add_one_below = Add one below.
last_used = Last used
never_used = Never used
revoke_agent = Revoke { $name }
revoke = Revoke
add_an_agent = Add an agent
add_agent = Add agent

## templates/alert.html

may_have_leaked = { $what } may have leaked
stopped = Stopped
muted_until = Muted until
over = Over
alert = Alert
code_may_have_leaked = Voucher { $code } may have leaked
when_it_was_raised = When it was raised:
given_away_so_far = Given away so far
on_tickets = { $count ->
    [one] on { $count } ticket
   *[other] on { $count } tickets
}
still_at_risk = Still at risk
uses_left = { $count ->
    [one] { $count } use left
   *[other] { $count } uses left
}
buyers_a_day = Buyers a day
grey_explained = grey is the range that the shop's sales explain
orders = Orders
latest_of = the latest { $count } of
count_in_days = { $count } in { $days } days
placed = Placed
unpaid = unpaid
your_decision = Your decision
watch_it_again = Watch it again
how_long_to_mute = How long to mute
mute_it_is_planned = Mute: it is planned
disable_all_with_this_tag = Disable all with this tag…
disable_the_voucher = Disable the voucher…

## templates/alerts.html

vouchers_that_spike = Vouchers that spike

## templates/audit.html

audit_log = Audit log
filter_the_audit_log = Filter the audit log
what = What
any = Any
who = Who
event_slug = Event slug
tool = Tool
no_recent_record_matches = No recent record matches
no_record_matches = No record matches
names_must_match_in_full = Names must match in full.
details = Details
older = Older

## templates/bits.html

filter = Filter
clear = Clear

## templates/charts.html

first_sync_progress = First sync: { $read } of { $total } orders read
first_sync_starts = The first sync is about to start

## templates/consent.html

connect_an_agent = Connect an agent
connect_an_agent_question = Connect an agent?
access_goes_to = Access to your shop goes to
it_calls_itself = It calls itself
allow_only_your_own = Allow it only if you have just started this connection yourself.
allow = Allow
deny = Deny

## templates/dashboard.html

sales_of_event = Sales of { $name }
as_of = as of
without_test_orders = without test orders
paid = Paid
pending = Pending
paid_and_pending = paid and pending
money_kept = Money kept
refunded = refunded
may_be_missing_since = Without a webhook, refunds and partial payments made in pretix after this time may be missing:
read_all_orders_again = Read all orders again
orders_being_read = All orders are being read again.
reload = Reload
nothing_has_been_sold_yet = Nothing has been sold yet
charts_appear = Charts appear with the first order.
quotas_of_the_next_dates = Quotas of the next dates
with_carts = with carts and reserved vouchers
there_is_none = There is none.
pretix_not_asked = pretix could not be asked just now.
open_balances = Open balances
no_open_balances = No order is overpaid or underpaid, and no refund is open.
state = State
amount = Amount
all_as_csv = All { $count } as CSV
download_as_csv = Download as CSV

## templates/decision.html

take_back_approval = Take back approval
run_now = Run now
comment_to_the_agent_optional = Comment to the agent (optional)
reject = Reject
approve = Approve
approve_and_run_now = Approve and run now

## templates/entry.html

differs_from_the_preview = Differs from the preview
count_mail = { $count ->
    [one] { $count } mail
   *[other] { $count } mails
}
decided_by = decided by { $who }

## templates/error.html

go_to_the_inbox = Go to the inbox

## templates/frame.html

skip_to_content = Skip to content
main_navigation = Main
inbox = Inbox
waiting = waiting
nudges = Nudges
history = History
more = More
audit = Audit
policy = Policy
sign_out = Sign out
server_unreachable = The server cannot be reached, so this page may be out of date.
paused_by = All changes to pretix are paused, by { $who }.
resume = Resume

## templates/history.html

filter_the_history = Filter the history
agent = Agent
no_recent_action_matches = No recent action matches
older_ones_may = Older ones may.
no_action_matches = No action matches
no_actions_yet = No actions yet
history_explained = Every change that an agent makes or proposes is kept here.

## templates/inbox.html

pause_all_changes = Pause all changes
count_waiting_for_you = { $count } waiting for you
nothing_is_waiting_for_you = Nothing is waiting for you
inbox_explained = When an agent proposes a risky change, it appears here by itself.
agents_connect_to = Agents connect to

## templates/limits.html

capabilities = Capabilities
toolsets = Toolsets
channels_for_nudges = Channels for nudges
event_slugs = Event slugs
all_events_placeholder = All events
days_until_it_expires = Days until it expires
never = Never
server_allows_at_most = The server itself allows at most:

## templates/login.html

sign_in = Sign in
login_explained = Decide what your agents may change in pretix.
nobody_has_an_account = Nobody has an account yet. Open the set-up link that the server printed when it started.
password = Password
sign_in_with_pretix = Sign in with pretix
sign_in_with_your_organisation = Sign in with your organisation

## templates/messages.html

the_message = The message
with_a_made_up_recipient = with a made-up recipient
from_sender = from { $sender }

## templates/nudge.html

nudge = Nudge
what_was_approved = What was approved
started = started
people_until = up to { $count } people until { $end }
stopped_by = stopped by { $who }
held_up_and_tried_again = Held up, and tried again:
sent = Sent
sent_by_channel = { $count } by { $channel }
to_go = To go
and_unknown = and { $count } unknown
and_held_out = and { $count } held out
effect = Effect
converted = Converted
revenue = Revenue
some_of_all = { $some } of { $all }
lift_points = Lift: { $points } points
lift_interval = with a 95 % interval from { $low } to { $high }.
that_could_be_chance = That could be chance.
nobody_held_out = Nobody was held out, so it is not known how many would have converted anyway.
a_conversion = A conversion:
vouchers_redeemed = Vouchers redeemed: { $count }, for { $amount }.
unsubscribed_since = Unsubscribed since: { $count }.
who_did_not_get_it = Who did not get it
failed_or_unknown = Failed or unknown:
stop_this_nudge = Stop this nudge

## templates/nudges.html

held_up = Held up:
count_sent = { $count } sent
count_to_go = { $count } to go
no_nudge_has_been_sent = No nudge has been sent
nudges_explained = An agent can propose reminders and offers to buyers. Once approved, they appear here with their effect.

## templates/onward.html

back_to_the_client = Back to the client
go_on_by_hand = If nothing happens, go on by hand.
go_on = Continue

## templates/part.html

field = Field
before = Before
after = After
open_in_pretix = Open in pretix

## templates/policy.html

rules = Rules
rules_explained = the first that matches decides, and a rule on effects can tighten that
no_rules = There are none. An administrator can add some in POLICY_FILE.
then = Then
without_a_rule = Without a rule
these_run_at_once = These run at once:
default_high_risk = Refunds, cancellations, deletions and publishing wait for approval.
default_guarded = Most other changes run at once on a draft, and wait on a real event.
default_refused = Changes to where money or mail goes are refused, under any rule.
budgets = Budgets
budgets_explained = per agent, unasked, in 24 hours
any_agent = Any agent
in_refunds = in refunds
in_give_aways = in give-aways
default_budget = Where none is set: 50 mails, and no voucher that gives something away.
ceiling_heading = The most that any agent may do
only = only

## templates/preferences.html

your_messages = Your messages
you_are_unsubscribed = You are unsubscribed.
saved = Saved.
unsubscribe_from_all = Unsubscribe from all
which_messages = Which messages do you want?
save = Save
turn_push_on = Get notifications in this browser
push_not_allowed = This browser did not allow notifications.
turn_push_off = Turn notifications off in all browsers
shop_mails_unaffected = Tickets, invoices and other mails from the shop itself are not affected.

## templates/reasons.html

the_agent_words = The agent’s words
not_checked = not checked
it_gave_no_reason = It gave no reason.
why_it_needs_approval = Why it needs approval
why_it_needed_no_approval = Why it needed no approval
policy_lets_it_run = Policy lets this change run at once.
rule_named = rule “{ $rule }”
no_rule_matched = no rule matched, so the defaults applied

## templates/sales.html

live = Live
no_event_is_known_yet = No event is known yet
events_appear = Events appear here once pretix can be read.

## templates/settle.html

it_was_applied = It was applied
in_part = In part
it_was_not_applied = It was not applied
record_this_for_good = Record this for good
what_does_pretix_show = What does pretix show?
answer_only_recorded = your answer is only recorded; nothing is sent
look_in_pretix = Look in pretix

## templates/setup.html

set_up_your_account = Set up your account
setup_explained = This link works once. Your password approves refunds, so never give it to an agent.
at_least_characters = At least { $count } characters.
save_and_sign_in = Save and sign in

## templates/buyer_error.html

link_does_not_work = This link does not work
link_cut_or_old = Sorry about that. It may have been cut short, or it is no longer valid. Nothing has been changed.
link_what_to_do = To unsubscribe or to choose your messages, open the link at the end of our latest message. If you copy it, copy all of it.
buyer_try_again = Nothing has been changed. Please go back and choose again.
buyer_try_later = Sorry, the fault is ours. Please try again in a few minutes.
back_to_your_messages = Back to your messages
buyer_write_to_us = If that does not help, write to us:
