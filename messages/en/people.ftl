### The pages on which an admin manages operators.

## auth/people

last_admin_stays = { $name } is the only admin who can sign in, and so can be neither removed nor given another role. Make someone else an admin first.
no_own_reset = You cannot reset your own password here, because that would sign you out. Ask another admin, or run `pretix-mcp operator reset` on the server.
provider_keeps_account = { $name } signs in through another service, which sets the role at each sign-in. Change the role or the password there.
no_longer_admin = You are no longer an admin, so nothing was changed.
no_such_person = This account does not exist, or has been removed.

## web/people

people_page = People
back_to_people = Back to all people
person_is_you = you
person_role = Role
viewer_explained = Sees actions with their buyers' data, sales and the audit log.
approver_explained = Also approves, rejects and stops actions.
admin_explained = Also manages people and agents.
viewer_loses_approvals = If you make someone a viewer, their unused approvals are taken back, and running actions that they approved stop.
way_in_password = Signs in with a password.
way_in_pretix = Signs in with pretix, which sets the role for each event.
way_in_oidc = Signs in through your organisation, which sets the role.
way_in_link = Cannot sign in yet. The set-up link is valid until
way_in_nothing = Cannot sign in, and the set-up link has expired.
edit_entry = Edit
edit_named = Edit { $name }
invite_someone = Invite someone
invitation_explained = You get a link to pass on, with which they choose a password. No mail is sent.
make_invitation = Make a set-up link
copy_link_now = Copy this link now and give it only to { $name }; it is not shown again. It works once, within a day.
reset_offered = If the password, a passkey or the link is lost, make a new set-up link.
reset_person = Reset
reset_person_question = Reset the password of { $name }?
reset_ends_access = They are signed out everywhere. Their password, their passkeys and any earlier set-up link stop working.
reset_makes_link = You get a new link to pass on, with which they choose a password.
reset_keeps_rest = Their role, their approvals and the agents that they let in stay as they are.
yes_reset = Yes, reset
removal_offered = If they no longer need access, remove the account.
remove_person = Remove
remove_person_question = Remove { $name }?
removal_is_your_own = This is your own account.
removal_is_final = They are signed out everywhere, and cannot sign in again.
removal_is_not_final = They are signed out everywhere. They can sign in again for as long as the other service allows it, so take their access away there too.
removal_ends_approvals = Their unused approvals are taken back. Running actions that they approved stop, and so do actions that they proposed.
removal_revokes = The agents that they let in through OAuth are revoked: { $agents }.
removal_leaves = Tokens and set-up links that they made for others keep working, and nudges that they approved go on. The audit log keeps their name.
yes_remove = Yes, remove

## web/confirm

leave_as_it_is = No, go back
reset_is_outdated = The account of { $name } has changed since you were asked, perhaps because you have reset it already. Nothing was done.
