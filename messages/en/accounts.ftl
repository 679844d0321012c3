### Operators, agents and signing in.

## auth/agents

agent_name_taken = The agent name { $name } is taken.
agent_added = Added { $name }: { $limits }.
no_such_agent = There is no agent { $name }.
agent_revoked = Revoked { $name }.

## auth

name_rule = A name has up to 64 letters, digits, spaces and the signs . - _ @ +

## auth/oauth/clients

client_not_registered = This client is not registered. Remove the connection in it, and add it again.
bad_redirect_uris = redirect_uris must be 1 to 20 addresses without fragments: https, loopback http, or an app's own scheme.
too_many_clients = Too many clients wait for consent.

## auth/oauth/document

document_needs_https = must be at an https address with a path
document_not_public = is not at a public address
document_unreachable = could not be fetched
document_answered = answered { $status }
document_too_large = is too large
document_too_slow = took too long
document_not_json = is not JSON
document_of_other_client = names another client_id
document_lacks_method = does not offer the authentication method none
document_lacks_redirects = lacks redirect_uris
bad_client_document = The client's metadata document { $cause }.

## auth/operators

role_viewer = viewer
role_approver = approver
role_admin = admin
operator_added = Added { $name } as { $role }.
password_reset = Reset the password of { $name }.
role_changed = Made { $name } { $role }.
operator_removed = Removed { $name }.
setup_link_spent = This set-up link has been used or has expired. `pretix-mcp operator add` and `operator reset` make a new one.
password_set = Set a password through a set-up link.
name_has_other_account = Another account has your name; an administrator can remove it.
signed_in_as = As { $role }.
no_such_operator = There is no operator { $name }.
operator_name_taken = The operator name { $name } is taken.

## auth/password

password_length = A password has { $least } to { $most } characters.

## auth/sign_in

sign_in_not_started_here = This sign-in was not started in this browser, or took too long.
sign_in_refused = The sign-in was cancelled or refused.
sign_in_not_set_up = This way of signing in is not set up.
sign_in_provider_failed = The sign-in provider did not answer as expected; the server's log says more.

## auth/sign_in/oidc

identity_not_allowed = Neither your groups nor a verified address of yours is allowed here.

## auth/sign_in/pretix

account_reads_no_orders = Your pretix account may not read the orders of any event here.
