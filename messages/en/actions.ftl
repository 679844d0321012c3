### Why an action waits, stops or fails.

## actions/action

state_planning = planning
state_pending = pending
state_approved = approved
state_executing = executing
state_executed = executed
state_rejected = rejected
state_expired = expired
state_withdrawn = withdrawn
state_stale = stale
state_failed = failed
state_partial = partial
state_unknown = unknown
rejected_with_comment = A person rejected it: { $comment }
person_rejected = A person rejected it.
expired_before_running = It expired before it ran.
it_was_withdrawn = It was withdrawn.
action_is = Action { $id } is { $state }

## actions/binding

organizer_at = the organizer { $organizer } at { $address }
bound_elsewhere = The database has been bound to another shop since it was proposed.
rebound = From { $earlier } to { $shop }.
no_shop = no shop

## actions/decide

comment_too_long = A comment has at most { $max_comment_chars } characters.
not_the_plan_shown = This is not the plan that you were shown. Read it again.
action_is_already = This action is already { $state }.
nobody_has_approved = Nobody has approved it yet.
approved_already = You have approved it already; the second approval must be someone else's.
shell_does_not_count = It needs two different people, who approve in the browser; the shell does not count.

## actions/delivery

request_not_taken = pretix did not take the request: { $cause }.
person_must_check = A person must check in pretix whether it was applied.
still_at_work = pretix was still at work on it
answer_lost_for_good = pretix's answer is lost for good: { $cause }.
sent_with_earlier_token = It was sent with the earlier API token, and may still arrive.
yet_target_changed = Yet the target has changed.

## actions/ending

rest_never_sent = The rest was never sent.
only_some_steps = { $count ->
    [one] Only { $applied } of { $count } step went through.
   *[other] Only { $applied } of { $count } steps went through.
}
only_some_changes = { $count ->
    [one] Only { $done } of { $count } change went through.
   *[other] Only { $done } of { $count } changes went through.
}
only_some_changes_and_parts = { $count ->
    [one] Only { $done } of { $count } change went through, and { $half } more in part.
   *[other] Only { $done } of { $count } changes went through, and { $half } more in part.
}

## actions/executor/doubt

request_in_doubt = pretix has not said what became of a request: { $cause }.
asking_again_failed = pretix's answer was lost, and asking again has not helped: { $cause }.

## actions/executor/look_back

not_read_back = pretix could not be read afterwards, so the outcome was not compared with the preview.

## actions/executor/step

the_server_restarted = the server restarted
object_is_lacking = pretix lacks the object for: { $step }.

## actions/gate

stopped_approver_gone = It was stopped because someone who approved it no longer may.
stopped_asker_gone = It was stopped because whoever asked for it no longer may.
stopped_agent_revoked = It was stopped because its agent was revoked.

## actions/pause

all_changes_paused = All changes to pretix are paused.

## actions/planning

planning_too_long = Planning took more than an hour.
planning_abandoned = The server restarted or failed while it was planning.

## actions/progress

rest_held_back = pretix differs from the preview, so the rest was not sent.

## actions/purge

plans_removed = Removed the plans of { $actions }.
count_old_action = { $count ->
    [one] { $count } old action
   *[other] { $count } old actions
}

## actions/read_back

order_not_named = { $step }: pretix has not named the order.
accepted_without_change = { $step }: pretix has accepted it, but nothing has changed.
order_is_gone = Order { $code } no longer exists.
late_order_survived = Order { $code } got a ticket for this date after the preview. It was not cancelled or refunded.
same_holds_for = The same holds for { $orders }.
count_more_order = { $count ->
    [one] { $count } more order
   *[other] { $count } more orders
}

## actions/remainder

rest_proposed_already = The rest of action { $id } has been proposed already, as action { $finisher }.
finishes_stopped_action = This finishes action { $id }. { $cause }
rest_may_have_run = The database was restored from a backup, so this rest may have run already. Check in pretix.
asker_sees_rest_first = Whoever asks for the rest of an action sees its preview first.
cannot_be_finished = Action { $id } cannot be finished: { $cause }.
is_not_partial = it is { $state }, not partial
progress_not_in_backup = the restored database does not know how far it came
made_for_another_shop = it was made for another shop
rest_has_changed = all that is left has changed in pretix since the preview ({ $named })
rest_leaves_out = { $count ->
    [one] This leaves out { $count } change whose target has changed in pretix, which must be proposed afresh: { $named }.
   *[other] This leaves out { $count } changes whose target has changed in pretix, which must be proposed afresh: { $named }.
}
finish_changes = Finish the { $changes } that an earlier action left undone.
count_change = { $count ->
    [one] { $count } change
   *[other] { $count } changes
}
basis_not_on_record = It is not on record what “{ $step }” builds on.
done_already = Done already: { $steps }.

## actions/restore

started_from_a_backup = Started from a backup.

## actions/settle

found_applied = applied
found_partly = applied in part
found_not_applied = not applied
person_found = A person looked in pretix: it was { $finding }.
settled_already = This has been settled already.
the_whole_action = The whole action
step_is_not_partly = One step is applied or not.
step_numbered = Step { $part }.{ $step } ({ $title })
settled_as = { $what } was { $finding }; the state is now { $state }.

## actions/stop

has_ended_already = It has ended, so there is nothing to withdraw or stop.
its_agent = its agent
an_administrator = an administrator
was_stopped_by = It was stopped by { $who }.
approval_lapsed = The approval of { $who } no longer counts.

## actions/store

has_no_plan = It has no plan, or is too old to have one.
no_such_action = There is no action { $id }.

## actions/submit

agent_is_revoked = This agent has been revoked.
same_call_is_unknown = The same call was made as action { $id }, whose outcome is unknown.
preparing = Preparing { $tool }.
proposed_afresh = pretix changed, and the agent proposed it afresh.
too_many_open_actions = You already have { $most_open } open actions.

## actions/transition

action_has_moved_on = Action { $id } is no longer { $from }.

## actions/undo

cannot_be_undone_because = Action { $id } cannot be undone: { $cause }.
is_not_executed = it is { $state }, not executed
# Stored actions refer to this.
undo_prefix = Reverse this earlier change:
stored_values_unknown = it is not on record what pretix stored
since_it_ran = since it ran, { $drift }
target_of_step = the target of “{ $step }”

## actions/verify

policy_asks_two = The policy asks two people.
now_needs_approval = It now needs approval. { $reason }
since_the_preview = Since the preview, { $changes }.

## policy/judge

rule_refuses = The policy rule “{ $name }” refuses this.
no_risk_class = This change has no risk class.
rule_asks_two = The policy rule “{ $name }” asks two different people.
rule_asks_one = The policy rule “{ $name }” asks a person.
tool_is_high_risk = { $tool } is high-risk, so it always waits.
event_is_real = “{ $event }” is a real event: it is out of test mode or holds real orders.
gives_something_away = It gives something away on a real event: { $gifts }.
mail_budget = The agent may send { $mails } mails to buyers in 24 hours unasked.
resend_budget = An order's link may be resent { $resends_a_day } times in 24 hours unasked.
refund_budget = The agent may refund { $amount } in 24 hours unasked.
give_away_budget = The agent may give away { $amount } in 24 hours unasked.

## policy

this_server = this server
tool_switched_off = { $tool } is switched off on this server.
your_token = your token
event_not_allowed = Event { $slug } is not on the allowlist.
organizer_not_allowed = This change belongs to the whole organizer, and only some of its events are allowed.

## toolkit/call

pretix_too_slow = pretix took too long to answer.

## toolkit/context

nearest_is = The nearest is { $meant }.
no_such_event_for_token = There is no event { $slug }, or the token may not see it.

## toolkit/search

searched_by = Searched by { $by }.
searched_after_unrecorded = Searched by { $by }, after { $unrecorded } searches that could not be recorded.
search_limit = An agent may search by a person or a code { $searches_an_hour } times an hour.

## tools/approvals/combine

make_changes_together = Make { $count } changes together.
