### The pages on which an admin manages operators.

## auth/people

last_admin_stays = { $name } ist das einzige Konto mit der Rolle „Verwalten“, das sich anmelden kann. Es lässt sich daher weder entfernen noch herabstufen. Geben Sie diese Rolle zuerst einer weiteren Person.
no_own_reset = Ihr eigenes Passwort können Sie hier nicht zurücksetzen, weil Sie dabei abgemeldet würden. Bitten Sie eine andere Person mit der Rolle „Verwalten“ darum, oder führen Sie auf dem Server „pretix-mcp operator reset“ aus.
provider_keeps_account = { $name } meldet sich über einen anderen Dienst an, der die Rolle bei jeder Anmeldung festlegt. Ändern Sie die Rolle oder das Passwort dort.
no_longer_admin = Sie haben die Rolle „Verwalten“ nicht mehr, daher wurde nichts geändert.
no_such_person = Dieses Konto gibt es nicht, oder es wurde entfernt.

## web/people

people_page = Personen
back_to_people = Zurück zu allen Personen
person_is_you = Sie
person_role = Rolle
viewer_explained = Sieht Aktionen samt Kundendaten, Verkäufe und das Protokoll.
approver_explained = Kann Aktionen außerdem freigeben, ablehnen und stoppen.
admin_explained = Verwaltet außerdem Personen und Agenten.
viewer_loses_approvals = Wer nur noch lesen darf, verliert die ungenutzten Freigaben, und laufende Aktionen mit einer solchen Freigabe werden gestoppt.
way_in_password = Meldet sich mit einem Passwort an.
way_in_pretix = Meldet sich mit pretix an, das die Rolle je Veranstaltung festlegt.
way_in_oidc = Meldet sich über Ihre Organisation an, die die Rolle festlegt.
way_in_link = Kann sich noch nicht anmelden. Der Einrichtungslink gilt bis
way_in_nothing = Kann sich nicht anmelden, und der Einrichtungslink ist abgelaufen.
edit_entry = Bearbeiten
edit_named = { $name } bearbeiten
invite_someone = Jemanden einladen
invitation_explained = Sie erhalten einen Link zum Weitergeben, mit dem die Person ein Passwort wählt. Es wird keine E-Mail verschickt.
make_invitation = Einrichtungslink erzeugen
copy_link_now = Kopieren Sie diesen Link jetzt, und geben Sie ihn nur an { $name } weiter; er wird nicht noch einmal angezeigt. Er gilt einen Tag lang und nur einmal.
reset_offered = Ist das Passwort, ein Passkey oder der Link verloren, erzeugen Sie einen neuen Einrichtungslink.
reset_person = Zurücksetzen
reset_person_question = Das Passwort von { $name } zurücksetzen?
reset_ends_access = Die Person wird überall abgemeldet. Ihr Passwort, ihre Passkeys und frühere Einrichtungslinks gelten nicht mehr.
reset_makes_link = Sie erhalten einen neuen Link zum Weitergeben, mit dem die Person ein Passwort wählt.
reset_keeps_rest = Die Rolle, die Freigaben und die von ihr zugelassenen Agenten bleiben, wie sie sind.
yes_reset = Zurücksetzen
removal_offered = Braucht die Person keinen Zugang mehr, entfernen Sie das Konto.
remove_person = Entfernen
remove_person_question = { $name } entfernen?
removal_is_your_own = Das ist Ihr eigenes Konto.
removal_is_final = Die Person wird überall abgemeldet und kann sich nicht mehr anmelden.
removal_is_not_final = Die Person wird überall abgemeldet. Sie kann sich wieder anmelden, solange der andere Dienst es erlaubt; entziehen Sie ihr den Zugang also auch dort.
removal_ends_approvals = Ihre ungenutzten Freigaben werden zurückgenommen. Laufende Aktionen, die sie freigegeben hat, werden gestoppt, ebenso Aktionen, die sie vorgeschlagen hat.
removal_revokes = Die Agenten, die sie über OAuth zugelassen hat, werden widerrufen: { $agents }.
removal_leaves = Tokens und Einrichtungslinks, die sie für andere erzeugt hat, gelten weiter, und von ihr freigegebene Erinnerungen laufen weiter. Ihr Name bleibt im Protokoll.
yes_remove = Ja, entfernen

## web/confirm

leave_as_it_is = Nein, zurück
reset_is_outdated = Das Konto von { $name } hat sich seit der Rückfrage geändert, vielleicht weil Sie es schon zurückgesetzt haben. Es wurde nichts getan.
