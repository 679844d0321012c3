### Operators, agents and signing in.

## auth/agents

agent_name_taken = Der Agentenname { $name } ist schon vergeben.
agent_added = { $name } wurde angelegt: { $limits }.
no_such_agent = Es gibt keinen Agenten { $name }.
agent_revoked = { $name } wurde widerrufen.

## auth

name_rule = Ein Name hat bis zu 64 Buchstaben, Ziffern, Leerzeichen und die Zeichen . - _ @ +

## auth/oauth/clients

client_not_registered = Dieser Client ist nicht registriert. Entfernen Sie dort die Verbindung, und fügen Sie sie neu hinzu.
bad_redirect_uris = redirect_uris muss 1 bis 20 Adressen ohne Fragment enthalten: https, http auf dem eigenen Rechner oder das Schema einer App.
too_many_clients = Zu viele Clients warten auf Zustimmung.

## auth/oauth/document

document_needs_https = muss unter einer https-Adresse mit Pfad liegen
document_not_public = liegt nicht unter einer öffentlichen Adresse
document_unreachable = ließ sich nicht abrufen
document_answered = antwortete mit { $status }
document_too_large = ist zu groß
document_too_slow = hat zu lange gebraucht
document_not_json = ist kein JSON
document_of_other_client = nennt eine andere client_id
document_lacks_method = bietet das Anmeldeverfahren „none“ nicht an
document_lacks_redirects = enthält keine redirect_uris
bad_client_document = Das Metadaten-Dokument des Clients { $cause }.

## auth/operators

role_viewer = Lesen
role_approver = Freigeben
role_admin = Verwalten
operator_added = { $name } wurde mit der Rolle „{ $role }“ angelegt.
password_reset = Das Passwort von { $name } wurde zurückgesetzt.
role_changed = { $name } hat jetzt die Rolle „{ $role }“.
operator_removed = { $name } wurde entfernt.
setup_link_spent = Dieser Einrichtungslink wurde schon benutzt oder ist abgelaufen. „pretix-mcp operator add“ und „operator reset“ erzeugen einen neuen.
password_set = Hat über einen Einrichtungslink ein Passwort gesetzt.
name_has_other_account = Ein anderes Konto hat Ihren Namen; die Administration kann es entfernen.
signed_in_as = Mit der Rolle „{ $role }“.
no_such_operator = Es gibt kein Konto { $name }.
operator_name_taken = Der Name { $name } ist schon vergeben.

## auth/password

password_length = Ein Passwort hat { $least } bis { $most } Zeichen.

## auth/sign_in

sign_in_not_started_here = Diese Anmeldung wurde nicht in diesem Browser begonnen oder hat zu lange gedauert.
sign_in_refused = Die Anmeldung wurde abgebrochen oder abgelehnt.
sign_in_not_set_up = Diese Art der Anmeldung ist nicht eingerichtet.
sign_in_provider_failed = Der Anmeldedienst hat nicht wie erwartet geantwortet; mehr steht im Log des Servers.

## auth/sign_in/oidc

identity_not_allowed = Weder Ihre Gruppen noch eine Ihrer bestätigten Adressen sind hier zugelassen.

## auth/sign_in/pretix

account_reads_no_orders = Ihr pretix-Konto darf hier die Bestellungen keiner Veranstaltung lesen.
