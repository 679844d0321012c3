## Trying a policy

try_a_policy = Try a policy
trial_field = The text of a policy file
trial_explained = You see what these rules would have done with the actions of the last { $days } days, in place of the rules in force. Nothing is stored or changed.
trial_button = Try these rules
trial_mistake = The server would not start with these rules. It would say: { $mistake }
trial_has_no_actions = These rules have no mistake, but there are no actions from the last { $days } days to try them on.
trial_result = { $count ->
    [0] These rules would have treated every action as it was treated. Actions tried: { $all }.
   *[other] These rules would have treated { $count } of { $all } actions differently.
}
trial_is_cut = Only the newest { $count } actions were tried.
trial_see_which = See which
trial_outcome = Outcome
trial_was = At the time
trial_would_be = With these rules
trial_run = Runs at once
trial_leaves_out_refused = A call that was refused at the time left no action, so it is not counted here.
trial_differing = Actions with a different outcome
trial_newest = the newest { $count }
