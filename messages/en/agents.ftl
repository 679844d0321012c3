### Editing, revoking and replacing agents.

## auth/agents

agent_is_gone = This agent does not exist, or has been revoked.
agent_limits_changed = Changed the limits of { $name } from “{ $before }” to “{ $after }”.
agent_expires_in = { $days ->
    [one] { $name } now expires in one day.
   *[other] { $name } now expires in { $days } days.
}
agent_never_expires = { $name } no longer expires.
limits_changed_meanwhile = The limits of your token were changed during this call, and no longer allow it.

## actions/stop

stopped_agent_limited = It was stopped because its agent's limits no longer allow it.

## web/agents

events_to_pick = Events
events_to_pick_explained = If you neither tick nor type an event, the agent may work on all events, including future ones.
events_not_read = The list of events could not be read from pretix. You can type their slugs below.
further_event_slugs = Further events, by slug
back_to_agents = Back to all agents
editing_explained = The agent keeps its token, and the new limits hold from its next call. Any of its actions and nudges that they no longer allow are withdrawn or stopped, even if they have been approved.
revoke_agent_question = Revoke { $name }?
revoking_ends_token = Its token stops working at once, and cannot be brought back.
revoking_ends_actions = Its waiting actions are withdrawn, even approved ones. Its running actions, nudges and unsent mail stop.
yes_revoke = Yes, revoke

## web/reads

reads_link = Reads
reads_of = What { $name } has read
reads_explained = These are its latest reads since the server started, up to { $count }. Its changes are in the history. Its searches for a person and its refused calls stay in the audit log.
no_reads_yet = It has read nothing since the server started.
read_failed = Failed

## web/oauth/consent

takes_the_place = This connection takes the place of { $name }. The same policy rules apply, and what that agent has used of its allowances still counts.
old_connection_ends = The old connection stops working, its waiting actions are withdrawn, and its running actions and nudges stop.
not_the_same_client = This is not the client that was connected before, or it has registered anew. Go on only if you know that it is yours.
connected_before = Was it connected before?
choose_otherwise = Choose something else
replacing_explained = A connection can take the place of an earlier agent, so that its policy rules keep applying. You see its limits before you allow it.
add_as_new_agent = Add it as a new agent
replace_agent = Replace { $name }
replace_revoked = Replace { $name } (revoked)
replaced_agent_changed = The agent that you chose has been replaced in the meantime. Please choose again.
agent_replaced = A new connection took the place of { $name }.
agent_changed_meanwhile = Someone has changed this agent since you opened the page, so nothing was saved. These are its limits now.
event_is_not_in_pretix = Not in pretix yet:
