"""The patterns of `phrases` in French, German and Spanish, and the commonest in a few more languages."""

ABSENT_HEADLINES = (
    r"(cette |la )?(page|fichier|document|objet)( demandée?)? "
    r"((est )?introuvable|non trouv.e?|inexistante?|n'existe (pas|plus))",
    r"(die |diese )?(seite|datei|dokument|objekt) (wurde |konnte )?(leider )?nicht gefunden( werden)?",
    r"no se (ha podido encontrar|ha encontrado|encontró|encuentra) (la|esa|esta) página",
    r"p.gina (no encontrada|n.o encontrada|non trovata|niet gevonden)|страница не найдена",
    r"nie znaleziono strony|sidan (kunde inte hittas|hittades inte)|ページが見つかりません|页面不存在",
)
ABSENT_SENTENCES = (
    r"(page|url) (que vous|demandée)~(n'existe|introuvable|pas (pu être|été) trouvée)",
    r"(angeforderte|gesuchte|gewünschte|aufgerufene|diese) (seite|url)~(nicht gefunden|existiert~nicht)",
    r"p.gina (que|solicitada)~(no|n.o) (existe|se|foi)",
    r"\bno se~encontr\w+ la página (que|solicitada)",
)

ERROR_HEADLINES = (
    r"une erreur (est survenue|s'est produite)|erreur interne du serveur|site en maintenance",
    r"(service|site) (temporairement |momentanément )?indisponible",
    r"(es ist )?ein fehler (ist )?aufgetreten|(interner )?serverfehler|wartungsmodus|dienst nicht verfügbar",
    r"(se ha producido|ha ocurrido) un error|error interno del servidor|sitio (web )?en mantenimiento",
    r"servicio (temporalmente )?no disponible",
)
ERROR_SENTENCES = (
    r"(erreur|indisponible|maintenance)\b.{0,120}(réessayer|essayer (de|à) nouveau)",
    r"(fehler|wartung|nicht (verfügbar|erreichbar)).{0,120}versuchen sie es~(später|erneut|noch einmal)",
    r"\b(diese|unsere) (web)?(seite|site)~(wartungsarbeiten|gewartet|nicht erreichbar)",
    r"(error|no disponible|mantenimiento)\b.{0,120}(int[eé]nt\w+ (de nuevo|más tarde)|vuelva a intentarlo)",
)

CHALLENGE_SENTENCES = (
    r"(vérifi|confirm|prouv)\w+ que vous (êtes (un )?humain|n'êtes pas un robot)",
    r"vous n'(êtes|avez) pas (autorisé|la permission|l'autorisation|les droits)~accéder à cette page",
    r"(dass|ob) sie (ein mensch|kein (roboter|bot)) sind",
    r"sie haben keine (zugriffs)?berechtigung~diese seite",
    r"(verifi|confirm|comprob|demuestr)\w+ que (usted |tú )?(no )?(es|eres) (un )?(ser )?(humano|robot)",
    r"\bno (tienes?|estás?) (permisos?|autorizad[oa])~(acceder|ver|visitar)~esta página",
)

WALL_SENTENCES = (
    r"(vous devez (être connecté|vous connecter)|connectez-vous)~pour (accéder|continuer|lire|voir)",
    r"melden sie sich an, um|sie müssen (angemeldet sein|sich anmelden), um (diese|den inhalt|fort)",
    r"(inici(e|a|ar) sesión)~para (continuar|acceder|ver|leer)",
)

NEEDS_SCRIPTS = (r"\b(aktivieren sie|activez|activer|active|activa|habilite|habilita) (le )?javascript",)
