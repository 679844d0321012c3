## Trying a policy

try_a_policy = Richtlinie ausprobieren
trial_field = Der Text einer Richtliniendatei
trial_explained = Sie sehen, was diese Regeln anstelle der geltenden mit den Aktionen der letzten { $days } Tage getan hätten. Nichts wird gespeichert oder geändert.
trial_button = Diese Regeln ausprobieren
trial_mistake = Mit diesen Regeln würde der Server nicht starten. Seine Meldung wäre: { $mistake }
trial_has_no_actions = Diese Regeln sind fehlerfrei, aber aus den letzten { $days } Tagen gibt es keine Aktionen, an denen sie sich ausprobieren ließen.
trial_result = { $count ->
    [0] Diese Regeln hätten jede Aktion so behandelt wie damals. Geprüfte Aktionen: { $all }.
   *[other] Diese Regeln hätten { $count } von { $all } Aktionen anders behandelt.
}
trial_is_cut = Nur die neuesten { $count } Aktionen wurden geprüft.
trial_see_which = Zur Liste
trial_outcome = Ergebnis
trial_was = Damals
trial_would_be = Mit diesen Regeln
trial_run = Läuft sofort
trial_leaves_out_refused = Ein Aufruf, der damals verweigert wurde, hat keine Aktion hinterlassen und zählt hier nicht mit.
trial_differing = Aktionen mit anderem Ergebnis
trial_newest = die neuesten { $count }
