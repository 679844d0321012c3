### Passkeys: adding them, signing in with them, and confirming approvals.

## auth/passkeys

passkey_is_unknown = This passkey is not known here. It may have been removed, or the account may have been reset.
passkey_name_rule = Give the passkey a name of 1 to { $most } visible characters.
too_many_passkeys = An account can have at most { $most } passkeys. Remove one first.
passkey_is_added_already = This passkey has already been added.
no_such_passkey = You have no such passkey. It may have been removed already.
passkey_added = Added the passkey “{ $name }”.
passkey_removed = Removed the passkey “{ $name }”.
passkeys_reset = Removed the passkeys of { $name }.

## auth/challenges

passkeys_need_a_name = Browsers offer passkeys only at an https address with a host name, or on localhost. Ask your administrator to change the server's public address.
passkey_cannot_replace_provider = Your account signs in through another service. Your passkey only confirms approvals.
with_a_passkey = With a passkey.
you_have_no_passkey = You have no passkey yet.
passkey_was_refused = The passkey could not be verified. Try again, or use another one.
passkey_request_lapsed = The request for your passkey is no longer valid. Try again.
passkey_did_not_answer = Your device gave no passkey, so nothing was done. Perhaps you cancelled, or it has none for this site, or already has the one that you are adding. Passkeys also need JavaScript.

## actions

approval_lacks_passkey = The policy asks for a passkey for this approval. Approve it in a browser, with a passkey that you have added under More > My passkeys.
confirmed_with_passkey = (Confirmed with a passkey.)
policy_asks_passkey = The policy asks for a passkey.

## web/passkeys

my_passkeys = My passkeys
their_passkeys = Passkeys
has_passkeys = { $count ->
    [one] Has one passkey.
   *[other] Has { $count } passkeys.
}
passkey_explained = A passkey is a key on your phone or computer that you unlock with your fingerprint, face or PIN. The policy can ask for it when you approve something.
passkey_signs_in = You can also sign in with it.
passkey_only_confirms = You still sign in through the other service.
passkey_added_at = Added
passkey_used_at = last used
remove_named = Remove { $name }
add_a_passkey = Add a passkey
add_passkey = Add passkey
passkey_name = A name for it
passkey_name_example = My phone
prove_before_adding = First confirm that it is you.
go_on_to_proof = Continue
remove_passkey_question = Remove the passkey “{ $name }”?
removed_passkey_is_useless = It no longer signs you in or confirms approvals, and you are signed out on all other devices.
removed_passkey_stays_on_device = Your device keeps offering it until you delete it there too.
prove_heading = Confirm that it is you
proof_had_lapsed = Your last confirmation was more than ten minutes ago, so nothing was changed. Confirm again, and then repeat the change.
prove_with_passkey = Managing passkeys or people changes who can approve, so it takes one of your passkeys. The confirmation lasts ten minutes.
prove_by_signing_in = This changes who can approve. Until you have a passkey, you can do that only within ten minutes of signing in.
passkey_lost = If you have lost your passkeys, ask an admin to reset your account, or run `pretix-mcp operator reset` on the server.
sign_in_again = Sign in again
use_my_passkey = Use my passkey
use_a_passkey = Use a passkey
approving_takes_passkey = The policy asks you to confirm this approval with a passkey.
ruling_with_passkey = { $outcome }, with a passkey
passkey_reset_offered = If a device with a passkey is lost, remove their passkeys.
reset_passkeys_question = Remove the passkeys of { $name }?
reset_ends_passkeys = They are signed out everywhere, and their passkeys stop working. They can sign in again and add new ones.
policy_asks_no_passkey = The policy asks for no passkey.
