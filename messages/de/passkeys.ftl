### Passkeys: adding them, signing in with them, and confirming approvals.

## auth/passkeys

passkey_is_unknown = Dieser Passkey ist hier nicht bekannt. Vielleicht wurde er entfernt oder das Konto zurückgesetzt.
passkey_name_rule = Geben Sie dem Passkey einen Namen aus 1 bis { $most } sichtbaren Zeichen.
too_many_passkeys = Ein Konto kann höchstens { $most } Passkeys haben. Entfernen Sie zuerst einen.
passkey_is_added_already = Dieser Passkey wurde bereits hinzugefügt.
no_such_passkey = Diesen Passkey haben Sie nicht. Vielleicht wurde er schon entfernt.
passkey_added = Passkey „{ $name }“ hinzugefügt.
passkey_removed = Passkey „{ $name }“ entfernt.
passkeys_reset = Passkeys von { $name } entfernt.

## auth/challenges

passkeys_need_a_name = Browser bieten Passkeys nur unter einer https-Adresse mit Hostnamen oder auf localhost an. Bitten Sie die Administration, die öffentliche Adresse des Servers zu ändern.
passkey_cannot_replace_provider = Ihr Konto meldet sich über einen anderen Dienst an. Ihr Passkey bestätigt nur Freigaben.
with_a_passkey = Mit einem Passkey.
you_have_no_passkey = Sie haben noch keinen Passkey.
passkey_was_refused = Der Passkey konnte nicht geprüft werden. Versuchen Sie es noch einmal oder nehmen Sie einen anderen.
passkey_request_lapsed = Die Anfrage an Ihren Passkey gilt nicht mehr. Versuchen Sie es noch einmal.
passkey_did_not_answer = Ihr Gerät hat keinen Passkey geliefert, deshalb ist nichts geschehen. Vielleicht haben Sie abgebrochen, oder es hat keinen für diese Seite, oder es hat den neuen bereits. Passkeys brauchen außerdem JavaScript.

## actions

approval_lacks_passkey = Die Richtlinie verlangt für diese Freigabe einen Passkey. Freigeben können Sie nur im Browser, mit einem Passkey, den Sie unter Mehr > Meine Passkeys hinzugefügt haben.
confirmed_with_passkey = (Mit einem Passkey bestätigt.)
policy_asks_passkey = Die Richtlinie verlangt einen Passkey.

## web/passkeys

my_passkeys = Meine Passkeys
their_passkeys = Passkeys
has_passkeys = { $count ->
    [one] Hat einen Passkey.
   *[other] Hat { $count } Passkeys.
}
passkey_explained = Ein Passkey ist ein Schlüssel auf Ihrem Telefon oder Computer, den Sie mit Fingerabdruck, Gesicht oder PIN entsperren. Die Richtlinie kann ihn verlangen, wenn Sie etwas freigeben.
passkey_signs_in = Sie können sich damit auch anmelden.
passkey_only_confirms = Sie melden sich weiterhin über den anderen Dienst an.
passkey_added_at = Hinzugefügt
passkey_used_at = zuletzt benutzt
remove_named = { $name } entfernen
add_a_passkey = Einen Passkey hinzufügen
add_passkey = Passkey hinzufügen
passkey_name = Ein Name dafür
passkey_name_example = Mein Telefon
prove_before_adding = Bestätigen Sie zuerst, dass Sie es sind.
go_on_to_proof = Weiter
remove_passkey_question = Den Passkey „{ $name }“ entfernen?
removed_passkey_is_useless = Er meldet Sie nicht mehr an und bestätigt keine Freigaben mehr. Auf allen anderen Geräten werden Sie abgemeldet.
removed_passkey_stays_on_device = Ihr Gerät bietet ihn weiter an, bis Sie ihn auch dort löschen.
prove_heading = Bestätigen Sie, dass Sie es sind
proof_had_lapsed = Ihre letzte Bestätigung ist über zehn Minuten her, deshalb wurde nichts geändert. Bestätigen Sie erneut und wiederholen Sie dann die Änderung.
prove_with_passkey = Wer Passkeys oder Personen verwaltet, ändert, wer freigeben kann. Dafür brauchen Sie einen Ihrer Passkeys. Die Bestätigung gilt zehn Minuten.
prove_by_signing_in = Damit ändern Sie, wer freigeben kann. Solange Sie keinen Passkey haben, geht das nur innerhalb von zehn Minuten nach der Anmeldung.
passkey_lost = Wenn Sie Ihre Passkeys verloren haben, bitten Sie jemanden aus der Verwaltung, Ihr Konto zurückzusetzen, oder führen Sie auf dem Server `pretix-mcp operator reset` aus.
sign_in_again = Erneut anmelden
use_my_passkey = Meinen Passkey benutzen
use_a_passkey = Passkey benutzen
approving_takes_passkey = Die Richtlinie verlangt, dass Sie diese Freigabe mit einem Passkey bestätigen.
ruling_with_passkey = { $outcome }, mit Passkey
passkey_reset_offered = Wenn ein Gerät mit einem Passkey verloren ist, entfernen Sie die Passkeys.
reset_passkeys_question = Die Passkeys von { $name } entfernen?
reset_ends_passkeys = Die Person wird überall abgemeldet, und ihre Passkeys gelten nicht mehr. Sie kann sich wieder anmelden und neue hinzufügen.
policy_asks_no_passkey = Die Richtlinie verlangt keinen Passkey.
