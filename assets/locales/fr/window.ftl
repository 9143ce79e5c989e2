# Model-made translation.

## Units

unit-length = m
unit-speed = m/s
unit-mass = kg
unit-time = s
unit-energy = J

## Tools

tool-spawn = Créer
    .tip = Cliquez pour créer  ·  glissez pour lancer  ·  maintenez pour verser  ·  clic droit pour attirer
    .touch = Touchez pour créer  ·  glissez pour lancer  ·  maintenez pour verser  ·  deux doigts pour attirer
tool-select = Sélection
    .tip = Cliquez pour choisir  ·  glissez pour déplacer ou lancer  ·  tirez un carré pour déformer  ·  entourez-en plusieurs
tool-line = Ligne
    .tip = Glissez pour tracer un mur droit  ·  Maj pour des pas de 15°
tool-freehand = Main levée
    .tip = Glissez pour tracer un mur de forme libre  ·  revenez au départ pour le fermer
tool-box = Boîte
    .tip = Glissez d’un coin à l’autre
tool-circle = Clou ou anneau
    .tip = Cliquez pour un clou  ·  glissez depuis le centre pour un anneau
tool-arc = Arc
    .tip = Glissez le long de la courbe, d’un bout à l’autre
tool-emitter = Source
    .tip = Cliquez pour placer une source de corps  ·  glissez pour l’orienter
tool-zone = Puits, but, danger ou gemme
    .tip = Tracez un rectangle qui agit sur chaque corps dont le centre y entre
tool-erase = Gomme
    .tip = Cliquez ou frottez pour effacer des murs et des corps
tool-tie = Fil
    .tip = Glissez d’un corps à son point d’attache  ·  cliquez sur un corps pour le détacher
tool-pan = Déplacer la vue
    .tip = Glissez pour déplacer la vue  ·  la molette zoome  ·  F montre tout
tool-ruler = Règle
    .tip = Glissez pour mesurer une longueur  ·  cliquez pour ranger la règle
tool-protractor = Rapporteur
    .tip = Glissez depuis le sommet d’un angle, puis ajustez ses côtés  ·  cliquez pour le ranger
snap-grid = Grille
    .tip = Aligne sur une grille, plus fine quand vous zoomez.
snap-angles = 15°
    .tip = Aligne les directions sur des multiples de 15°. La touche Maj fait l’inverse.
surface-plain = Simple
    .tip = Prend le K et le frottement du monde.
surface-trampoline = Trampoline
    .tip = Son K dépasse 1 : chaque rebond est plus haut que le précédent.
surface-spring = Ressort
    .tip = Relance un corps toujours à la même vitesse.
surface-damper = Amortisseur
    .tip = Son K est faible : un corps y rebondit à peine.
surface-rough = Rugueux
    .tip = A son propre frottement.
surface-belt = Tapis
    .tip = Sa surface défile dans le sens du tracé.

## Commands

play = Lecture
pause = Pause
command-pause = Pause ou lecture
command-step = Un pas en avant
command-step-back = Un pas en arrière
command-reset = Relancer
    .tip = Remet les corps à leur départ. Les murs et les réglages restent.
command-clear = Vider
    .tip = Retire tous les corps.
command-slow-motion = Ralenti
command-seek = Activer ou couper la poursuite
command-panel = Masquer ou montrer le panneau
command-help = Aide
command-fit = Montrer toute l’arène
command-undo = Annuler
    .tip = Revient à l’instant qui précède votre dernière modification.
command-redo = Rétablir
command-duplicate = Dupliquer
command-delete = Supprimer
command-deselect = Désélectionner
command-new = Nouvelle scène
command-open = Ouvrir…
command-save = Enregistrer
command-save-as = Enregistrer sous…
command-copy = Copier la scène en texte
command-paste = Coller une scène
command-copy-link = Copier le lien
    .tip = Une adresse qui ouvre cette scène. La scène est dans le lien lui-même.
command-screenshot = Enregistrer une capture
    .tip = Une image PNG du monde, sans le panneau.
command-clip = Enregistrer un GIF des dernières secondes
    .tip = Cinq secondes au plus. Une pause ne compte pas : vous pouvez mettre en pause d’abord.
share-screenshot = Capture
share-clip = GIF
share-link = Lien
command-quit = Quitter
key-space = Espace
key-right = Flèche droite
key-left = Flèche gauche
help-title = Souris et touches
hint-panel = P fait revenir le panneau
mouse-click = Clic
    .tip = Créer un corps
mouse-drag = Glisser
    .tip = En lancer un ; Échap annule
mouse-hold = Maintenir
    .tip = En verser
mouse-right = Clic droit
    .tip = Placer la cible
mouse-wheel = Molette
    .tip = Zoomer sur le curseur
mouse-two-fingers = Deux doigts
    .tip = Zoomer, déplacer ; taper vaut un clic droit
mouse-middle = Bouton du milieu
    .tip = Déplacer la vue

## Time

timeline = Glissez pour remonter le temps. Tout se répète ensuite, sauf si vous changez quelque chose.
timeline-short = { $seconds } s gardées
    .tip = Une minute entière de cette foule prendrait plus de 256 Mo.
timeline-ghosts = Les tracés gris montrent ce qui se passait avant votre modification. Cliquez pour les retirer.
playback-speed = Vitesse de lecture
    .tip = Vitesse de lecture. Sous 1, c’est le ralenti (S). Les rebonds restent les mêmes.
notice-set-aside = Ce que vous avez construit après cet instant est mis de côté. Annulez deux fois pour le retrouver.
notice-no-undo = Cette foule est trop grande pour pouvoir annuler cette modification.

## The panel

scene-picker = Choisir une scène
untitled = Scène sans titre
field-range = Glissez, ou cliquez pour saisir une valeur de { $least } à { $most }.
notice-not-a-number = Ce n’est pas un nombre, la valeur reste donc. Saisissez des chiffres, comme 1,5.
notice-out-of-range = « { $name } » va de { $least } à { $most } : la valeur ne change pas.
notice-fall-cut = Une chute à travers l’arène atteindrait maintenant { $speed } m/s. La vitesse limite la ramène à { $limit }, ce qui ôte de l’énergie.
restitution = K (restitution)
    .tip = La part de sa vitesse qu’un corps garde au rebond. À 0 il s’arrête net, à 1 il ne perd rien, au-delà il gagne.
own-k-nobody = Vaut pour tous les corps et tous les murs.
own-k-bodies = { $count ->
        [one] { $count } corps marqué a son propre K.
       *[other] { $count } corps marqués ont leur propre K.
    }
own-k-walls = { $count ->
        [one] { $count } mur étiqueté a son propre K.
       *[other] { $count } murs étiquetés ont leur propre K.
    }
own-k-both = { $count } corps et murs ont leur propre K.
reverse-angle = Angle d’inversion
    .tip = Le demi-angle du cône vert devant une roue. Un virage qui sort du cône inverse la roue.
reverse-never = Les roues ne s’inversent jamais.
reverse-past = Un virage de plus de { $angle }° inverse une roue.
collisions = Les corps se heurtent entre eux
    .tip = Sinon ils se traversent, et ne rencontrent que les murs.
bodies = Corps
    .tip = Ajoute ce que crée un clic, ou retire les plus récents.
bodies-count = { $count } corps
status = { $bodies }  ·  { $frames } im/s  ·  { $tick } ms par pas
status-slow = Plus lent que le temps réel : { $percent } %
    .tip = L’ordinateur ne suit pas. Chaque rebond reste le même.

section-world = Monde
law = K agit sur
law-normal = La normale
    .tip = Loi normale : K n’agit que sur le mouvement perpendiculaire au mur, comme pour une vraie balle.
law-whole = Tout
    .tip = Loi globale : K agit sur toute la vitesse, comme dans bien des jeux Scratch.
gravity-down = Gravité vers le bas
    .tip = 9,81 sur Terre et 1,62 sur la Lune. Sous zéro, elle tire vers le haut.
gravity-right = Gravité vers la droite
    .tip = Penche le monde. Sous zéro, elle tire vers la gauche.
drag = Résistance de l’air
    .tip = À 1, un corps libre garde 37 % de sa vitesse après chaque seconde.
friction = Frottement
    .tip = Freine le mouvement le long d’un mur, au rebond comme en glissant. 0 pour la glace, 1 pour le caoutchouc.
inertia = Vraie rotation
    .tip = La répartition de sa masse. Plus elle est loin du centre, plus la balle est dure à faire tourner.
inertia-none = Non
    .tip = Elle ne tourne pas. Une roue suit alors l’angle d’inversion.
inertia-sphere = Boule
    .tip = Une boule pleine : κ = 2/5.
inertia-disc = Disque
    .tip = Un disque ou un cylindre plein : κ = 1/2.
inertia-shell = Coque
    .tip = Une balle creuse : κ = 2/3.
inertia-hoop = Anneau
    .tip = Un cerceau mince : κ = 1.
spin = Rotation
    .tip = Dans le sens antihoraire. Sous zéro, dans le sens horaire.
spin-needs-friction = La rotation agit par le frottement. Augmentez-le dans Monde.
grip = Accroche
    .tip = À 0, une balle qui tourne repart du rebond en roulant. À 1, son glissement s’inverse, comme pour une balle rebondissante.
rolling-resistance = Résistance au roulement
    .tip = Arrête une balle qui roule. Environ 0,01 sur du drap, et 0,1 sur l’herbe.
max-speed = Vitesse limite
    .tip = Aucun corps ne va plus vite, quoi qu’ajoute K.
arena = Arène
    .tip = La largeur et la hauteur de l’arène.
name = Nom
description = Description

section-seek = Poursuite
seek-switch = Attirer les corps vers une cible
seek-off = Un clic droit dans l’arène en place une.
seek-strength = Intensité
    .tip = L’attraction vers la cible. Elle est la même à toute distance.
follow = Suit
follow-click = Le clic droit
    .tip = La cible reste là où vous faites un clic droit.
follow-cursor = Le curseur
    .tip = La cible suit le curseur.
tethers = Liens
    .tip = Un trait de chaque corps à la cible.

section-click = Ce que crée un clic
click-count = Combien
    .tip = Le nombre de corps par clic, par lancer et par goutte versée.
throw-plain = Sans effet
    .tip = La balle garde la rotation réglée dans « Ce que crée un clic ».
throw-topspin = Lifté
    .tip = La balle lancée tourne vers l’avant, et fuse au rebond.
throw-backspin = Rétro
    .tip = La balle lancée tourne vers l’arrière, et peut revenir.
click-speed = Vitesse de départ
    .tip = Dans une direction au hasard. Un lancer a sa propre vitesse.

section-overlays = Repères
overlay-hitboxes = Zones de collision
    .tip = Le contour qui heurte, quelle que soit l’apparence du corps.
overlay-velocity = Flèches de vitesse
    .tip = En bleu. Aussi longues que le trajet d’un quart de seconde.
overlay-acceleration = Flèches d’accélération
    .tip = En orange. Gravité, poursuite et air réunis.
overlay-trails = Traces
    .tip = Là où chaque corps vient de passer.
overlay-contact = Dernier contact
    .tip = La normale du dernier rebond, et l’endroit où le corps a reculé.
overlay-wheels = Test des roues
    .tip = Les trois dernières positions d’une roue, agrandies, avec son cône et son virage.
overlay-counts = Nombre de rebonds
    .tip = Le nombre de chocs de chaque corps.
overlay-sleep = Corps endormis
    .tip = En gris-bleu. Un corps s’endort une fois tout à fait immobile, tant que rien ne le dérange.
overlay-budgets = Dans une foule, { $trails } corps ont une trace, et { $others } les autres repères.
color-by = Couleur selon
color-by-body = Le corps
    .tip = Chaque corps a sa couleur.
color-by-speed = La vitesse
    .tip = Du bleu pour les plus lents à l’or pour les plus rapides.
label-friction = frottement { $friction }
label-reversed = { $angle }° > { $limit }° : inversée

## The inspector

inspector-body = Corps { $id }
inspector-wall = Mur
inspector-several = { $count } éléments
position = Position
    .tip = Les x et y de son centre, depuis le milieu de l’arène, y vers le haut.
height = Hauteur depuis le sol
    .tip = Du sol de l’arène au bas de la zone de collision.
velocity = vx, vy
    .tip = Le vecteur vitesse.
heading = Direction
    .tip = La direction, comme dans Scratch : 0° vers le haut, 90° vers la droite.
speed = Vitesse
    .tip = La vitesse dans cette direction.
look-ball = Balle
    .tip = Dessiné comme un disque.
look-block = Bloc
    .tip = Dessiné comme un rectangle.
look-star = Étoile
    .tip = Dessiné comme une étoile : on voit que seule la zone de collision compte.
look-wheel = Roue
    .tip = Tourne en avançant, et s’inverse dans un virage serré.
look-track = Chenille
    .tip = Une chenille, qui s’inverse comme une roue.
hitbox = Collision
hitbox-circle = Cercle
    .tip = Heurte comme un cercle.
hitbox-box = Boîte
    .tip = Heurte comme une boîte droite.
radius = Rayon
size = Taille
    .tip = Largeur et hauteur.
mass = Masse
    .tip = Elle ne compte que si les corps se heurtent entre eux.
own-k = K propre
    .tip = Le K du mur passe d’abord, puis celui du corps, puis celui du monde.
color = Couleur
color-any = La couleur suivante de la palette
color-other = Une autre couleur
wall-angle = Angle
    .tip = Depuis la droite, dans le sens inverse des aiguilles d’une montre.
wall-length = Longueur
wall-sweep = Part du cercle
    .tip = Moins de 360° laisse une ouverture.
own-friction = Frottement propre
    .tip = Sur ce mur, il remplace celui du monde.
rope-string = Fil
    .tip = Il tire quand il est tendu, et ne pousse jamais.
rope-rod = Tige
    .tip = Elle garde sa longueur dans les deux sens.
rope-untie = Détacher
rope-anchor = Attache
    .tip = Là où son autre bout est fixé.
rope-k = K du fil
    .tip = Le rebond du corps quand le fil se tend d’un coup.
notice-tie-a-body = Glissez entre un corps et son point d’attache. Mettez en pause s’il va trop vite.
own-grip = Accroche propre
    .tip = Elle remplace celle du monde sur ce mur.
own-rolling = Roulement propre
    .tip = Remplace sur ce mur la résistance au roulement du monde.
belt-speed = Vitesse du tapis
    .tip = Vers le dernier point du mur, ou dans le sens antihoraire. Sous zéro, il recule.
launch-vx = Fixe vx à
    .tip = La vitesse horizontale que donne le ressort.
launch-vy = Fixe vy à
    .tip = La vitesse vers le haut que donne le ressort.
wall-spins = Tourne
    .tip = Il tourne autour d’un axe, que l’outil Sélection peut déplacer.
wall-spin = Vitesse de rotation
    .tip = Sous zéro, il tourne dans le sens des aiguilles d’une montre.
wall-slides = Coulisse
    .tip = Il va et vient en douceur.
wall-slide = Course
    .tip = Jusqu’où il va, en x et en y.
wall-period = Aller et retour en
emitter-rate = Débit
    .tip = Corps par seconde. Elle saute ceux qui n’ont pas la place de sortir.
emitter-spread = Dispersion
    .tip = La largeur totale de l’éventail.
emitter-limit = S’arrête à
    .tip = Elle attend tant que la scène a ce nombre de corps.

## Edits that are refused

refusal-no-room = Il n’y a pas la place ici. Essayez plus petit, ou ailleurs.
refusal-too-crowded = Ces corps ne tiennent pas côte à côte, ils ne peuvent donc pas se heurter. Retirez-en d’abord.
refusal-no-room-for-all = Il n’en tient pas autant dans l’arène. Demandez-en moins, ou réduisez ce que crée un clic.
refusal-no-room-to-restart = Les corps de départ ne tiennent plus entre ces murs.
refusal-too-many-bodies = Une scène contient au plus { $limit } corps.
refusal-too-many-fixtures = Une scène contient au plus { $segments } segments de mur, et { $others } sources et zones.
refusal-squeezes = Un corps n’aurait plus de place.
refusal-too-much-to-push = C’est trop loin pour pousser tant de corps d’un coup. Avancez petit à petit.
refusal-out-of-range = C’est trop petit, ou trop loin de l’arène.

## Files

menu-file = Fichier
menu-recent = Fichiers récents
scene-files = Scènes
default-file-name = ma-scene
pasted-text = le texte collé
notice-saved = Enregistré : { $file }
notice-saved-rewound = Cet instant est enregistré dans { $file }. Ce que vous avez fait ensuite n’y est pas.
notice-copied = La scène est dans le presse-papiers, en texte.
question-save-first = Enregistrer d’abord vos modifications de « { $name } » ?
question-reload = Le fichier a changé sur le disque, et vous avez ici des modifications non enregistrées.
question-save-start = Cette foule ne tient pas dans un fichier de { $limit } Mio. Enregistrer les murs et les réglages, avec les corps du départ ?
question-recover = Rebond ne s’est pas fermé normalement, et du travail n’a pas été enregistré.
question-recover-page = Un travail de votre dernière visite n’a pas été enregistré.
answer-discard = Abandonner
answer-keep-mine = Garder mes modifications
answer-reload = Recharger le fichier
answer-save-start = Enregistrer la scène de départ
answer-recover = Le récupérer
answer-later = Plus tard
cancel = Annuler
dismiss = Fermer
error-not-opened = Impossible d’ouvrir la scène. La scène actuelle reste ouverte. { $cause }
error-not-saved = { $file } n’a pas pu être enregistré, et reste intact : { $cause }
error-too-large = Cette scène dépasse la limite de { $limit } Mio.
error-nothing-to-paste = Le presse-papiers ne contient pas de scène.
error-not-copied = Le presse-papiers est inaccessible : rien n’a été copié.
linked-text = le lien
notice-link = Le lien est dans le presse-papiers et dans la barre d’adresse.
notice-link-to-start = Cette foule ne tient pas dans un lien. Celui du presse-papiers contient les corps tels qu’au début de la scène.
notice-making-clip = Création du GIF : { $percent } %
notice-making-clip-to-quit = Le GIF se termine avant de quitter : { $percent } %
notice-no-clip = Il n’y a encore rien à mettre dans un GIF, ou la foule est trop grande pour être filmée.
error-no-link = Cette scène est trop grande pour un lien. Enregistrez-la et envoyez le fichier.
error-link-damaged = Ce lien est abîmé ou tronqué : sa scène n’a pas été ouverte. Redemandez-le.
error-link-too-large = Ce lien est trop grand : sa scène n’a pas été ouverte. Demandez le fichier de la scène.
error-link-unknown = Ce lien nomme une scène que cette version de Rebond n’a pas.
error-link-newer = Ce lien vient d’une version plus récente de Rebond : sa scène n’a pas été ouverte.
error-no-picture = L’image n’a pas pu être créée : { $cause }
error-no-recovery = Impossible de garder une copie de secours : { $cause }
error-set-aside = Un fichier abîmé a été mis de côté sous le nom { $file }, et un nouveau le remplace.
error-newer-file = { $file } vient d’une version plus récente de Rebond. Il reste intact : les changements ne seront pas retenus.
error-unreadable-file = { $file } est illisible, les changements ne seront donc pas retenus : { $cause }
browser-open = Ouvrir
browser-overwrite = Remplacer
browser-places = Emplacements
browser-drives = Disques
browser-removable = Disques amovibles
browser-home = Dossier personnel
browser-desktop = Bureau
browser-documents = Documents
browser-downloads = Téléchargements
browser-music = Musique
browser-pictures = Images
browser-videos = Vidéos
browser-file = Fichier :
browser-all-files = Tous les fichiers
browser-exists = existe déjà. Le remplacer ?
browser-no-name = Saisissez un nom.
browser-name-taken = Ce nom est déjà pris.

## Modes and settings

mode-sandbox = Bac à sable
    .tip = Construisez et jouez librement.
mode-learn = Apprendre
    .tip = De courtes leçons sur le mouvement et les rebonds.
section-preferences = Langue et apparence
theme = Thème
theme-dark = Sombre
theme-light = Clair
    .tip = Pour les vidéoprojecteurs.
scale = Taille, %
scale-too-large = Le panneau ne tiendrait pas dans cette fenêtre.

## Lessons

lesson-count = Leçon { $number } sur { $count }
lesson-try = À vous : { $task }
next = Suivant
label-ghost = fantôme
vector-measure = Mesurer
vector-sum = Somme
vector-difference = De A à B
vector-scale = Multiplier
vector-normalise = Normaliser
vector-factor = Le nombre par lequel A est multiplié

## The lab

command-lab = Labo
    .tip = Explique un rebond, trace le mouvement et fait le bilan de l’énergie.
copy = Copier
lab-bounce = Rebond
lab-wheel = Roue
lab-plots = Courbes
lab-ledger = Bilan
lab-next-bounce = Pause au prochain rebond
    .tip = Celui du corps sélectionné, s’il y en a un. Vous pouvez aussi cliquer sur une marque jaune dans l’arène.
lab-next-reversal = Pause à la prochaine inversion
    .tip = Celle de la roue sélectionnée, s’il y en a une. Vous pouvez aussi cliquer sur une marque jaune dans l’arène.
lab-earlier = Précédent
lab-later = Suivant
lab-no-bounce = Le prochain rebond sera expliqué ici.
lab-no-turn = Aucune roue n’a encore viré. Choisissez Roue dans « Ce que crée un clic », et lancez-en une sur un mur.
label-along = le long { $speed }
label-across = en travers { $speed }
k-from-world = K = { $k }, celui du monde
k-from-body = K = { $k }, celui du corps
k-from-wall = K = { $k }, celui du mur
k-from-rope = K = { $k }, celui du fil
k-from-both = K = { $k }, la moyenne de { $own } et { $other }, ceux des deux corps
before-and-after = { $before } avant, { $after } après
heading-none = aucune
step-given = Arrive avec
step-dot = Produit scalaire
step-relative = Vu de l’obstacle
step-absolute = Vu de l’arène
step-friction = ôte le long du mur jusqu’à { $friction } × l’écart en travers = { $grip }
step-slip = Glissement
step-impulse = Impulsion le long, par kg
step-traction = Frottement sur la surface qui tourne
step-capped = donne au plus { $limit }, ce qui limite l’impulsion : la balle dérape
step-gripped = donne jusqu’à { $limit }, ce qui suffit : la balle accroche
step-together = Plusieurs contacts ont eu lieu à cet instant, et sont résolus ensemble
step-rest = Se pose
step-share = Sa part, selon la masse
step-share-formula = v avant + la part de masse de l’autre × l’écart
step-spring = fixe la vitesse
step-other = Il est coincé, ou reposait sur un trampoline
turn-in = Arrivée
turn-out = Départ
turn-cosine = Cosinus
turn-verdict = Verdict
turn-reverses = { $angle }° dépasse { $limit }° : la roue s’inverse
turn-keeps = { $angle }° ne dépasse pas { $limit }° : elle garde son sens
code-dot-first = Avec les ANCIENS vx et vy
code-normalise = Diviser par les deux longueurs
code-clamp = Un arrondi peut dépasser 1
scratch-set = mettre [{ $name }] à ({ $value })
scratch-if = si <{ $condition }> alors
scratch-sqrt = racine de
scratch-acos = acos de
notice-code-copied = Le code est dans le presse-papiers.
notice-table-copied = Le tableau est dans le presse-papiers. Collez-le dans un tableur.
plot-height = Hauteur
    .tip = Du sol de l’arène au bas du corps sélectionné.
plot-speed = Vitesse
plot-velocity = vx, vy
plot-spin = Rotation
    .tip = Dans le sens antihoraire, pour une balle qui tourne vraiment.
plot-energy = Énergie
    .tip = De tous les corps réunis.
plot-momentum = Quantité de mouvement
    .tip = De tous les corps réunis.
plot-all-bodies = Tous les corps
plot-empty = Il n’y a encore rien à tracer. Créez ou sélectionnez un corps, et lancez la lecture.
plot-export = Export CSV…
    .tip = Enregistre les nombres de cette courbe.
plot-copy = Copie les nombres, à coller dans un tableur.
energy-kinetic = Cinétique
    .tip = La moitié de la masse fois le carré de la vitesse, plus la rotation.
energy-rotation = dont rotation
    .tip = κ m (ω r)² / 2, pour chaque balle qui tourne vraiment.
energy-potential = Potentielle
    .tip = Le poids fois la hauteur depuis le sol.
energy-total = Totale
    .tip = Cinétique plus potentielle, maintenant.
ledger-held = L’énergie des corps
ledger-opening = Au départ
    .tip = Le total au début du bilan.
ledger-added = Ce que chaque cause a ajouté depuis { $time } s
ledger-bounces = Rebonds
    .tip = Chocs, trampolines, ressorts et murs mobiles.
ledger-drag = Résistance de l’air
    .tip = La vitesse limite compte ici aussi.
ledger-edits = Modifications
    .tip = Vos changements, et les corps qui arrivent ou disparaissent.
ledger-error = Inexpliqué
    .tip = La variation du total que les lignes du dessus ne couvrent pas. Seuls les tas en laissent vraiment.

## Sound

section-sound = Son et effets
volume = Volume
command-mute = Couper le son
play-scale = Jouer une gamme
    .tip = Une note par rebond.
reduce-motion = Animations réduites
    .tip = Ni étincelles, ni ondes, ni écrasement, ni flexion.
silence-not-built = Cette version n’a pas de son. Lancez Rebond avec scripts/play, ou compilez-le avec --features sound.
silence-no-device = Il n’y a pas de son, car aucun périphérique audio n’a été trouvé.
silence-lost = La sortie audio s’est arrêtée. Relancez Rebond pour retrouver le son.

## The game

mode-play = Jouer
    .tip = Des niveaux, et l’Échange sans fin.
chapter-bank = Par la bande
chapter-engineer = Ingénieur
chapter-shepherd = Berger
chapter-wheels = Roues
role-drain = Puits
    .tip = Fait disparaître les corps qui y entrent.
role-goal = But
    .tip = Là où doivent aller les corps d’un niveau.
role-hazard = Danger
    .tip = Un corps qui y entre est perdu.
role-gem = Gemme
    .tip = Une victoire donne une étoile, et les gemmes les deux autres.
sense-any = Tout corps
sense-clockwise = Horaire
    .tip = Ne compte que pour une roue qui tourne dans le sens horaire.
sense-counter-clockwise = Antihoraire
    .tip = Ne compte que pour une roue qui tourne dans le sens antihoraire.
game-go = Partez
    .tip = Espace
game-retry = Réessayer
    .tip = R
game-edit = Ouvrir dans le bac à sable
game-back-to-editing = Revenir à l’édition
game-time-left = Temps restant
game-saved = Les corps arrivés au but, et le nombre requis
game-walls-left = Murs restants : { $left } sur { $count }, de { $length } m au plus
how-shoot = Visez avec le pointeur, et relâchez pour tirer  ·  ou utilisez les flèches et Espace
    .touch = Glissez pour viser, et levez le doigt pour tirer
how-build = Glissez pour tracer un mur  ·  tirez un bout pour le bouger  ·  cliquez pour l’ôter  ·  Espace lance
    .touch = Glissez pour tracer un mur  ·  touchez-le pour l’ôter  ·  puis lancez depuis le panneau
how-choose = Réglez le curseur, puis appuyez sur Espace
    .touch = Réglez le curseur, puis lancez depuis le panneau
how-start-lead = Cliquez pour commencer, et guidez-les avec le pointeur
    .touch = Guidez-les du doigt
how-lead = Ils suivent le pointeur  ·  R pour réessayer
    .touch = Ils suivent votre doigt
how-retry = R pour réessayer
    .touch = Pour recommencer, utilisez le bouton du panneau
how-start-rally = Cliquez pour servir, puis glissez pour tracer des murs
    .touch = Touchez pour servir, puis glissez pour tracer des murs
how-rally = Glissez pour tracer un mur  ·  deux à la fois, et ils s’effacent
how-paused = En pause  ·  Espace ou un clic pour reprendre
    .touch = En pause  ·  touchez pour reprendre
outcome-won = Bravo !
outcome-more-stars = Passez par les gemmes pour plus d’étoiles.
outcome-hazard = Perdu dans un danger
outcome-wrong-way = Elle tournait à l’envers
outcome-stopped = Arrêt avant le but
outcome-out-of-time = Temps écoulé
outcome-rally-over = Fin de l’échange
outcome-record = Nouveau record !
rally-stage = Manche { $stage }  ·  gemmes restantes : { $left }
rally-best = Record : { $score }

## Making a level

section-level = Créer un niveau
level-switch = Cette scène est un niveau
    .tip = Tracez un but, des dangers et des gemmes avec l’outil 9. Le niveau part de la scène telle qu’elle est.
level-try = Essayer le niveau
level-needs-body = Il lui faut un corps. Placez-en un avec l’outil 1.
level-needs-goal = Il lui faut un but. Choisissez l’outil 9, puis But.
keys-go = Lâcher, mettre en pause, ou passer au niveau suivant
keys-turn-aim = Tourner la visée d’un demi-degré
keys-remove-wall = Retirer le dernier mur
level-no-solution = Gagnez avec trois étoiles pour enregistrer sa solution.
level-has-solution = Il a une solution, rejouée après chaque changement.
level-solution-defeated = La solution du niveau ne gagne plus et ne sera pas enregistrée. Annulez, ou gagnez à nouveau.
notice-solution-left-out = La solution du niveau ne gagne plus : elle est omise.
notice-solution-recorded = Cette victoire est désormais la solution du niveau.
level-aim = Objectif
level-hint = Indice
level-seconds = Temps accordé
level-needed = Corps requis
    .tip = Combien doivent atteindre un but. Sinon, il les faut tous.
level-means = Ce que le joueur peut faire
level-shot = Viser un tir à
    .tip = Le joueur oriente le premier corps, qui part à cette vitesse.
level-preview = Voir à l’avance
    .tip = La part du trajet du premier corps qui est montrée.
level-walls = Placer des murs
level-wall-length = Longs au plus de
level-wall-k = Avec leur propre K
level-choose-k = Choisir K
level-k-range = De, à
level-choose-angle = Choisir l’angle d’inversion
level-lead = Guider les corps au pointeur
