# Messages about a scene file, translated by a model. Their English is in each `cause!` of the code.
# Keys, headers and numbers stay as a file spells them.

cause-error = erreur
cause-warning = avertissement
cause-line = { $file }, ligne { $line }
cause-then = { $subject } : { $detail }
cause-both = { $first } ; { $second }
cause-sentences = { $first } { $second }
cause-nearest = Vouliez-vous dire "{ $best }" ?
cause-choices = Choisissez parmi : { $all }.

## The file

cause-unreadable = lecture impossible
cause-folder = c’est un dossier. Nommez l’un de ses fichiers.
cause-denied = l’accès est refusé.
cause-bad-name = aucun fichier ne peut porter ce nom.
cause-no-file = aucun fichier ni aucune scène intégrée ne porte ce nom.
cause-added-txt = Il existe "{ $name }" : le Bloc-notes ajoute .txt, et Windows le masque. Ouvrez ce fichier, ou renommez-le.
cause-encoding = ce n’est pas du texte en UTF-8 ou en UTF-16. Enregistrez le fichier en UTF-8.
cause-empty = le fichier est vide ou ne contient que des commentaires, l’arène est donc vide. A-t-il été enregistré ?
cause-newer-format = le format { $newer } vient d’une version plus récente de Rebond ; celle-ci lit jusqu’au format { $known }
cause-format = doit être le nombre { $known }, sans guillemets, ou être omis

## Limits

cause-file-size = le fichier dépasse la limite de { $limit } Mio
cause-tokens = les clés et les valeurs du fichier, avec les signes et les espaces de cette liste, dépassent la limite de { $limit } éléments
cause-keys = une table a plus de { $limit } clés, ce qui n’arrive dans aucune scène. Est-ce bien un fichier de scène ?
cause-bodies = son count porte la scène à plus de { $limit } corps
cause-memory = la scène dépasse la limite de mémoire de { $limit } parts. Un corps d’essaim en prend 1 et une [[ball]] 2, ou le double pour une roue ou une chenille
cause-swarms = porte la scène à plus de { $limit } essaims
cause-segments = ses points portent la scène à plus de { $limit } segments de mur
cause-long-label = dépasse { $limit } caractères
cause-entered = demande un nombre par case. Omettez-le pour partir de zéro.
cause-line-fit = les corps ne tiennent pas sur une ligne. Prenez-en moins ou de plus petits, ou élargissez l’arène.
cause-needs-lesson = demande une table [lesson]
cause-predictions = porte la leçon à plus de { $limit } questions
cause-choice-count = doit proposer de 2 à { $limit } réponses
cause-answer = doit être le numéro d’un des choix (choices), à partir de 1. Pour une question à réponse chiffrée, donnez plutôt measure.
cause-unknown-body = aucune [[ball]] ne porte le nom « { $name } ». { $advice }
cause-missing-part = sa clé { $key } porte sur ce qui manque à la scène : { $part }
cause-no-counter = la scène n’a aucun [[counter]], il n’y a donc aucune ligne
cause-zones = porte la scène à plus de { $limit } sources, zones, compteurs, étiquettes, portails et interrupteurs
cause-no-room = il n’y a pas la place à cet endroit. Déplacez la balle, ou réduisez radius ou box.
cause-displaced = plus de { $limit } balles sont posées sur d’autres. Donnez à chacune sa place, ou utilisez un [[swarm]].
cause-swarm-fit = un essaim de { $count } corps ne tient pas dans sa région. Réduisez count ou radius, ou élargissez region.

## Typing mistakes

cause-write = { $mistake }. Écrivez { $right }
cause-needless-quotes = il ne faut pas de guillemets
cause-dash = "{ $dash }" n’est pas le signe moins du clavier, "-"
cause-percent = un pourcentage se met entre guillemets
cause-unit = un nombre ne prend pas d’unité telle que "{ $unit }" : tout est en mètres, kilogrammes, secondes et degrés
cause-arithmetic = une fraction ou une formule n’est pas calculée : donnez son résultat
cause-thousands = les milliers ne prennent pas de séparateur
cause-either-mark = la virgule peut signifier { $decimal } ou { $thousands } : les décimales prennent un point, et les milliers aucun séparateur
cause-bare-point = il faut un chiffre de chaque côté du point
cause-leading-zero = un nombre ne commence pas par un zéro inutile
cause-sign-gap = il ne faut pas d’espace après le signe
cause-decimal-comma = les décimales prennent un point, et non une virgule
cause-brackets = une liste se met entre crochets
cause-separator = une virgule, et une seule, sépare les éléments d’une liste
cause-list-twice = il y a plusieurs { $name }, il faut donc à chacun des crochets doubles. Écrivez [[{ $name }]]
cause-table-twice = { $name } est donné deux fois. Mettez toutes ses clés sous un seul [{ $name }]
cause-key-twice = { $name } est donné deux fois dans une même table. N’en gardez qu’un, ou commencez la table suivante par son en-tête, comme [[ball]]
cause-fence = retirez les lignes d’accents graves qui entourent la scène.
cause-rich-text = c’est du texte enrichi. Enregistrez le fichier en texte brut.
cause-line-ends = une ligne finit par CR seul. Enregistrez le fichier avec LF ou CRLF.
cause-comment = un commentaire commence par #
cause-invisible = cette ligne contient une espace insécable ou un autre caractère invisible ({ $code })
cause-header = un en-tête est un seul nom entre crochets, seul sur sa ligne
cause-stray-line = une ligne est clé = valeur, un [en-tête], ou un commentaire, qui commence par #
cause-key = une clé est un seul mot, sans espace ni signe
cause-not-latin = les clés sont des mots anglais en lettres latines sans accent, et "{ $letter }" dans "{ $key }" n’en est pas une.
cause-equals = un seul signe = sépare une clé de sa valeur
cause-one-key = il faut une ligne par clé.
cause-no-value = une valeur doit suivre le signe =, sur la même ligne.
cause-quotes = un texte se met entre guillemets droits
cause-curly = { $quote } n’est pas un guillemet droit
cause-inner-quote = un guillemet à l’intérieur du texte le termine trop tôt
cause-backslash = entre guillemets doubles, une barre oblique inverse s’écrit deux fois
cause-left-open = un crochet ou un guillemet ouvert ici n’est pas refermé
cause-stray-mark = "{ $mark }" est de trop après la valeur
cause-boolean = un interrupteur vaut true ou false
cause-nesting = des listes ou des tables sont imbriquées trop profondément.
cause-no-kind = "{ $near }" n’est ni un nombre, ni true, ni false, ni un texte entre guillemets.
cause-syntax = ce n’est pas du TOML valide, près de "{ $near }"
cause-point-for-thousands = { $written } est lu comme { $read }, car le point marque les décimales. Pour des milliers, écrivez { $meant }
cause-comma-for-decimals = [{ $x },{ $y }] est lu comme deux nombres, { $x } et { $y }. Si c’est voulu, mettez une espace après la virgule. Les décimales prennent un point, comme dans { $meant }

## Keys and tables

cause-unknown-key = la clé "{ $key }" est inconnue ici. { $advice }
cause-home = Sa place est sous { $header }.
cause-home-top = Sa place est en haut du fichier, avant toute table.
cause-home-body = Sa place est sous [[ball]] ou [[swarm]].
cause-required = il manque { $key }, comme dans { $key } = { $example }
cause-rivals = ne va pas avec { $key }. Gardez l’un des deux.
cause-one-table = doit être une seule table, sous l’en-tête [{ $name }]
cause-many-tables = donnez à chacun l’en-tête [[{ $name }]], entre crochets doubles
cause-set-key = nommez une clé de cette table, comme dans ball.0.mass
cause-set-index = la scène n’a pas ce { $name } ; ils se comptent à partir de 0

## Values

cause-a-date = une date
cause-a-list = une liste
cause-a-table = une table
cause-out-of-range = { $number } est hors limites : donnez un nombre de { $least } à { $most }
cause-not-a-number = doit être un nombre de { $least } à { $most }, et non { $value }
cause-not-whole = doit être un nombre entier de 0 à { $most }, et non { $value }
cause-not-a-k = { $value } n’est pas un K de 0 à 10 (ou de "0%" à "1000%")
cause-percent-example = { $cause }. Pour { $meant } pour cent, écrivez { $k } ou "{ $meant }%", avec un point décimal et sans virgule.
cause-count = il faut { $needed } nombres, { $form }, et non { $count }
cause-not-text = doit être un texte entre guillemets, et non { $value }
cause-unknown-word = cette valeur est inconnue : { $value }. { $advice }
cause-not-a-color = doit être une couleur comme "#ff8fa3", et non { $value }
cause-not-a-list = doit être une liste entre crochets, comme { $example }, et non { $value }
cause-item-form = chaque élément doit être { $form }
cause-ids-rise = doit valoir { $next_id } ou plus, car les id croissent au fil du fichier
cause-box-spin = une boîte ne tourne jamais : son inertia et son spin sont sans effet
cause-needs-inertia = son spin est sans effet sans inertie, comme inertia = "disc"
cause-in-braces = s’écrit entre accolades, comme { $key } = { $example }
cause-rope-length = la balle est à { $distance } m du point d’attache, ce qu’une longueur de { $length } ne permet pas. Déplacez la balle, ou omettez length.
cause-needs-wheel = demande look = "wheel" ou "track"
cause-outside = { $position } est hors de l’arène, où x va de -{ $x } à { $x } et y de -{ $y } à { $y } mètres
cause-region-outside = n’est pas à l’intérieur de l’arène, [-{ $x }, -{ $y }, { $x }, { $y }]
cause-region-order = doit être [gauche, bas, droite, haut], les plus petites valeurs d’abord
cause-needs-shape = demande points = [[x, y], [x, y]], ou bien center et radius
cause-needs-motion = demande un mur mobile, par slide = [x, y] ou spin = 30
cause-two-points = demande au moins deux points différents, comme [[-1, 0], [1, 0]]
cause-empty-arc = commence et finit au même angle. Pour un cercle entier, omettez-le.
cause-speed-cut = sa vitesse de { $speed } m/s est ramenée à world.max_speed, qui vaut { $limit }
cause-file-fit = { $bodies } corps ne tiennent pas dans un fichier de { $limit } Mio
cause-attachments = un fichier ne peut pas contenir ces composants : { $components }. Pour les omettre, appelez Scene::without_attachments.
cause-missing-rows = des rebonds n’ont pas de ligne, car leurs pas en comptaient trop : { $missing }

## Lessons and levels

cause-lesson-in-game = n’est pas affichée, car [{ $game }] fait de la scène un jeu. Pour la leçon, retirez [{ $game }].
cause-needs-level = demande une table [level]
cause-needs-ball = demande une [[ball]] d’où son fantôme puisse partir
cause-needed = doit valoir 1 ou plus, sinon le niveau se gagne tout seul
cause-smaller-first = doit être [minimum, maximum], le plus petit d’abord
cause-shot-and-walls = ne va pas avec walls, car tous deux se jouent en glissant. Gardez l’un des deux.
cause-time-order = doit suivre l’ordre du temps
cause-no-solution = le niveau n’a pas de [solution]. Gagnez-le depuis le bac à sable pour en enregistrer une.
cause-forbidden = solution.{ $key } dépasse ce que [level] permet au joueur
cause-lost = sa solution ne gagne pas
cause-lost-bodies = trop de corps sont perdus
cause-lost-way = une roue arrive en tournant dans le mauvais sens
cause-lost-stopped = tout s’arrête avant le but
cause-lost-time = le temps est écoulé
cause-no-length = n’a pas de longueur : ses deux bouts sont un même point
cause-two-ends = demande deux bouts, comme { $example }
cause-limits = sont des degrés depuis la position dessinée du mur : le premier vaut donc 0 ou moins et le second 0 ou plus, comme [-20, 20]
cause-no-name = est vide. Donnez un nom à l’interrupteur.
cause-needs-gate = demande une porte, par opens_at, closes_at ou opened_by
cause-gate-times = la porte s’ouvrirait et se fermerait au même instant. Donnez deux instants à opens_at et closes_at.
cause-gate-period = doit dépasser le nombre de secondes entre l’ouverture et la fermeture
cause-no-switch = aucun [[switch]] n’a name = "{ $name }"
cause-long-name = « { $name } » dépasse { $limit } caractères
cause-no-marbles = « { $name } » n’a aucune bille. Donnez-lui-en 1 ou plus.
cause-few-racers = il faut au moins 2 billes pour une course, et il y en a { $count }
cause-many-racers = il y a plus de billes que la limite de { $limit }
cause-long-list = c’est trop long pour être une liste de noms
cause-changed-k = chaque K doit aller de 0 à 10
cause-nobody-to-follow = aucune balle ne s’appelle « { $name } » : la caméra n’a rien à suivre
cause-finish-outside = l’arrivée est hors de l’arène : personne ne peut l’atteindre
cause-start-fit = il n’y a pas de place pour { $count } billes. Agrandissez-le, dans l’arène et hors des murs.
cause-no-course = ce n’est pas un parcours de course : il faut une table [race], avec start et finish
cause-no-names = il n’y a pas de noms. Donnez une liste avec --names FICHIER.
cause-new-seed = graine : { $seed }
cause-altered = K est modifié dans cette course, selon ses restitution_changes
cause-unfinished = après { $seconds } s, billes coincées : { $stuck }, perdues : { $lost }. Elles sont classées par distance parcourue, et la plus avancée a fini en { $place }.
