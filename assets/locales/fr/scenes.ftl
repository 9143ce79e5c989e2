# Model-made translation. The English is in the scene files.

scene-playground =
    .name = Terrain de jeu
    .description = Glissez pour lancer une balle sur le trampoline, ou tracez votre rampe.

scene-gravity =
    .name = Gravité
    .description = Baissez K, et regardez les rebonds devenir de plus en plus petits.

scene-ten-seekers =
    .name = Dix poursuivants
    .description = Pointez n’importe où : dix balles vous poursuivent. Saurez-vous les éviter ?

scene-k-row =
    .name = K de 0 à 1
    .description = Chaque balle a son K. Relancez, et trouvez celle qui remonte à mi-hauteur.

scene-wheels =
    .name = Roue et chenille
    .description = Menez-les contre un mur. Un virage hors de l’éventail vert inverse leur rotation.

scene-half-pipe =
    .name = Rampe en U
    .description = La roue s’inverse à chaque bout. Et avec un angle d’inversion de 180° ?

scene-pool-break =
    .name = Un coup de billard parfait
    .description = Voyez le dessin en miroir. Puis relancez, et jetez une bille pour le gâcher.

scene-follow-and-draw =
    .name = Les effets au billard
    .description = Un même coup, trois effets. Relancez, et suivez chaque bille blanche.
    .label_1 = Effet vers l’avant
    .label_2 = Un peu de rétro
    .label_3 = Beaucoup de rétro

scene-backspin =
    .name = Le cerceau qui revient
    .description = Choisissez Rétro, et glissez pour lancer un cerceau. Reviendra-t-il ?

scene-cradle-on-strings =
    .name = Pendule de Newton
    .description = Écartez une bille avec l’outil Sélection, et lâchez-la. Et deux à la fois ?

scene-pendulum-wave =
    .name = Vague de pendules
    .description = Regardez le serpent se défaire. Au bout d’une minute, tous se réalignent.

scene-sorting-line =
    .name = Chaîne de tri
    .description = Sélectionnez le tapis du milieu, et penchez-le jusqu’à faire glisser les caisses.

scene-chain-reaction =
    .name = Réaction en chaîne
    .description = Chaque pièce déclenche la suivante. Sélectionnez la roue, et inversez son moteur.

scene-gas =
    .name = Un gaz
    .description = Baissez K à 0,7 : le gaz refroidit et se rassemble en paquets.

scene-galton =
    .name = Planche de Galton
    .description = Devinez quelle colonne se remplira le plus, et regardez naître une cloche.

scene-ball-pit =
    .name = Piscine à balles
    .description = Jetez une balle lourde dans le tas. Montez K au-dessus de 1, et recommencez.

scene-fountain =
    .name = Fontaine
    .description = Tracez un mur en travers du jet avec l’outil Ligne, pour le dévier.

scene-turning-ring =
    .name = Anneau tournant
    .description = Sélectionnez l’anneau et changez sa vitesse. Garderez-vous les balles dedans ?

scene-swarm =
    .name = Essaim
    .description = Pointez n’importe où : 100 000 balles vous suivent. Faites des cercles !

scene-lesson-vector =
    .name = Un vecteur
    .description = Une flèche qui a une longueur et une direction.
    .text =
        Un vecteur, ce sont deux nombres, $x$ et $y$, dessinés comme une flèche. Sa longueur est $√(x^2 + y^2)$. Pour additionner deux vecteurs, on additionne leurs $x$, puis leurs $y$. Diviser un vecteur par sa longueur le normalise : même direction, longueur 1.

        Il y a deux façons de donner une direction. En cours de maths, l’angle part de l’axe des $x$, dans le sens antihoraire : 27° pour A = (2 ; 1). Dans Scratch, la direction part du haut, dans le sens horaire : 63° pour la même flèche.
    .try = Choisissez Somme. Tirez ensuite les pointes de A et B, et trouvez une autre paire dont la somme arrive sur la balle.
    .question_1 = A = (2 ; 1) et B = (−1 ; 1,5). La balle va glisser jusqu’à la pointe de $A + B$. À quel $y$ s’arrêtera-t-elle ?
    .explanation_1 = Les $y$ s’additionnent : $1 + 1,5 = 2,5$. Les $x$ aussi : $2 − 1 = 1$.
    .question_2 = A mesure environ 2,2 m, et B environ 1,8 m. Combien mesure le trajet de la balle, $A + B$ ?
    .choice_2_1 = Moins de 4 m
    .choice_2_2 = 4 m
    .choice_2_3 = Plus de 4 m
    .explanation_2 = Il mesure $√(1^2 + 2,5^2) ≈ 2,7$ m. La somme est un raccourci. Les longueurs ne s’additionnent que si les deux flèches vont dans le même sens.

scene-lesson-velocity =
    .name = La vitesse et quatre murs
    .description = Comment une balle avance, et ce qu’un mur lui fait.
    .text =
        La vitesse est le vecteur qui dit de combien la balle avance en une seconde : $v_x$ vers la droite, et $v_y$ vers le haut. Un nombre négatif veut dire vers la gauche, ou vers le bas.

        Un jeu avance par petits pas de temps. Chaque pas ajoute vitesse × temps à la position de la balle. Un mur n’inverse que la partie de la vitesse qui est dirigée vers lui.
    .try = Regardez les courbes : laquelle saute quand la balle touche un mur de côté ? Glissez ensuite pour lancer votre propre balle.
    .question_1 = La balle part de $x = 0$, avec $v_x = 3$ m/s et $v_y = 2$ m/s. Elle touchera le plafond en chemin. Que vaut son $x$ après 1,2 s ?
    .explanation_1 = $3 × 1,2 = 3,6$. Le plafond a renvoyé la balle vers le bas, sans la freiner vers la droite.
    .question_2 = Elle part avec $v_y = 2$ m/s, touche le plafond, puis le mur de droite. Que vaut $v_y$ après ces deux rebonds ?
    .explanation_2 = Le plafond change le signe de $v_y$, de 2 à −2. Le mur de côté ne change que le signe de $v_x$.

scene-lesson-acceleration =
    .name = L’accélération
    .description = Comment la gravité courbe le trajet d’une balle lancée.
    .text =
        L’accélération dit de combien la vitesse change en une seconde. La gravité pointe droit vers le bas : chaque seconde, elle retire 9,81 m/s à $v_y$.

        La flèche orange est l’accélération, et ne change jamais. La flèche bleue est la vitesse, et tourne sans cesse vers elle. La courbe que dessine la balle s’appelle une parabole.
    .try = Dans les réglages, ouvrez Monde, et réglez la gravité sur celle de la Lune, 1,62. Que devient la pente de $v_y$ sur la courbe ?
    .question_1 = La balle est lancée à l’horizontale, avec $v_y = 0$. Que vaut $v_y$ après une demi-seconde ? Vers le bas, c’est négatif.
    .explanation_1 = Une demi-seconde en retire moitié moins : $−9,81 × 0,5 ≈ −4,9$.
    .question_2 = Elle part de $x = −3$ m, avec $v_x = 2$ m/s. Elle va tomber et rebondir deux fois. Que vaut son $x$ après 3 s ?
    .explanation_2 = $−3 + 2 × 3 = 3$. La gravité et le sol ne changent que $v_y$ : la balle avance vers la droite à un rythme constant.

scene-lesson-seek =
    .name = Poursuivre une cible
    .description = Une balle toujours attirée vers un même point.
    .text =
        Pour qu’une balle poursuive une cible, prenez le vecteur $d$ qui va de la balle à la cible. Divisez-le par sa longueur, et multipliez-le par une intensité $s$. C’est l’accélération :
        $a = s d/(|d|)$
        L’attraction est donc aussi forte de près que de loin. Sur la cible même, la longueur vaut 0. Un programme doit prévoir ce cas, sinon il divise par zéro.
    .try = Déplacez la cible d’un clic droit. Ajoutez ensuite de la résistance de l’air, dans les réglages du Monde : la balle arrive-t-elle, cette fois ?
    .try_touch = Touchez à deux doigts pour déplacer la cible. Ajoutez ensuite de la résistance de l’air, dans les réglages du Monde : la balle arrive-t-elle, cette fois ?
    .question_1 = La balle part vers le haut, et la cible est à sa droite. Que va-t-elle faire ?
    .choice_1_1 = Filer vers la cible et s’y arrêter
    .choice_1_2 = S’en rapprocher en spirale
    .choice_1_3 = Tourner autour sans jamais arriver
    .explanation_1 = Une attraction change la vitesse, et rien ici ne freine la balle. Elle rate sans cesse la cible, comme la Lune rate sans cesse la Terre.
    .question_2 = Où la balle va-t-elle le plus vite ? Regardez la flèche bleue.
    .choice_2_1 = Au plus près de la cible
    .choice_2_2 = Au plus loin de la cible
    .choice_2_3 = Elle va toujours aussi vite
    .explanation_2 = Elle accélère en tombant vers la cible, et ralentit en s’en éloignant.

scene-lesson-particles =
    .name = Beaucoup de particules
    .description = Une seule règle, appliquée à chacune des 500 balles.
    .text =
        Chaque particule a sa propre position et sa propre vitesse. Les mêmes lignes de code s’exécutent pour toutes : une boucle en Python, ou des clones dans Scratch.

        Les particules s’ignorent entre elles. Chacune est attirée vers la cible, et l’air la freine un tout petit peu. Sa couleur indique sa vitesse.
    .try = Déplacez la cible d’un clic droit. Dans les réglages, cochez ensuite « Les corps se heurtent entre eux » : qu’est-ce qui change ?
    .try_touch = Touchez à deux doigts pour déplacer la cible. Dans les réglages, cochez ensuite « Les corps se heurtent entre eux » : qu’est-ce qui change ?
    .question_1 = Les 500 particules sont attirées vers le même point. Que verrez-vous après 5 s ?
    .choice_1_1 = Un seul point, sur la cible
    .choice_1_2 = Un grand nuage qui tourbillonne
    .choice_1_3 = Un anneau tout fin
    .explanation_1 = Chacune tourne autour de la cible sur son propre trajet, car chacune a eu un départ différent. Personne n’a programmé le nuage.

scene-lesson-restitution =
    .name = K : la force du rebond
    .description = Une balle est lâchée de 2 m. À quelle hauteur remonte-t-elle ?
    .text =
        K est la part de sa vitesse qu’une balle garde au rebond : tout à K = 1, et rien à K = 0. Une balle qui quitte le sol deux fois plus vite monte quatre fois plus haut.

        Une vraie balle ne perd que de la vitesse dirigée vers le mur, qu’on appelle la partie normale. Beaucoup de jeux Scratch multiplient plutôt toute la vitesse par K. Les deux règles sont au choix dans Monde.
    .try = Lancez une balle le long du sol. Puis, dans les réglages du Monde, mettez « K agit sur » sur « Tout », et recommencez. Laquelle va le plus loin ?
    .question_1 = La balle tombe de 2 m. Avec K = 0,5, elle garde la moitié de sa vitesse. À quelle hauteur rebondit-elle ?
    .explanation_1 = La moitié de la vitesse ne donne qu’un quart de la hauteur. Lâchée d’une hauteur $h$, la balle remonte à $K^2 h$.
    .question_2 = Maintenant K = 0,8. À quelle hauteur rebondit-elle, toujours lâchée de 2 m ?
    .explanation_2 = $0,8^2 × 2 = 1,28$. Chaque rebond fait de même : le suivant monte à 0,82 m.

scene-lesson-hitbox =
    .name = Zone de collision et recul
    .description = Deux étoiles : l’une dans un cercle, l’autre dans une boîte.
    .text =
        Un jeu garde deux formes pour chaque corps : l’image que vous voyez, et une forme simple pour les calculs, la zone de collision. Ici, ces zones sont entourées de jaune.

        Quand un déplacement finirait dans un mur, le jeu recule le corps jusqu’au dernier endroit où il était encore libre, en gris. Il rebondit de là, et ne reste donc jamais coincé.
    .try = Appuyez sur S pour le ralenti, et regardez quelques rebonds. Quelle zone de collision va le mieux à son étoile ?
    .try_touch = Baissez la vitesse de lecture dans le Labo, et regardez quelques rebonds. Quelle zone de collision va le mieux à son étoile ?
    .question_1 = L’étoile de droite descend vers la pente. Où est-elle au moment où elle rebondit ?
    .choice_1_1 = En partie dans la pente
    .choice_1_2 = Elle la touche d’une pointe
    .choice_1_3 = Elle ne la touche pas du tout
    .explanation_1 = Le coin de sa boîte arrive en premier. Seule la zone de collision compte : si elle est mal ajustée, le corps semble rebondir dans le vide.

scene-lesson-trampoline =
    .name = Trampolines et ressorts
    .description = Deux façons pour un mur de relancer une balle.
    .text =
        À gauche, un trampoline : un mur dont le K dépasse 1. À chaque rebond, il multiplie la vitesse de la balle par 1,1. À droite, un ressort, qui fixe la vitesse à 6 m/s.

        Tous deux donnent à la balle une énergie qu’elle n’avait pas. La page Bilan du Labo en fait le compte.
    .try = Lâchez une balle sur chacun, de tout près, puis de très haut. Pour lequel la hauteur de départ compte-t-elle ?
    .question_1 = Le ressort lance sa balle à 1,8 m : elle retombe donc bien plus fort la deuxième fois. À quelle hauteur monte le deuxième rebond ?
    .choice_1_1 = Moins haut
    .choice_1_2 = Encore à 1,8 m
    .choice_1_3 = Plus haut
    .explanation_1 = Pour un ressort, peu importe comment la balle arrive. Les mêmes 6 m/s donnent toujours la même hauteur.
    .question_2 = Le premier rebond du trampoline ne fait que 36 cm. Sa balle ira-t-elle un jour plus haut que celle du ressort ?
    .choice_2_1 = Oui, après 10 rebonds environ
    .choice_2_2 = Oui, après 100 rebonds environ
    .choice_2_3 = Non, jamais
    .explanation_2 = Chaque rebond est $1,1^2 = 1,21$ fois plus haut que le précédent : le gain grandit sans cesse. Le dixième atteint 2 m.

scene-lesson-reflection =
    .name = Rebondir sur une pente
    .description = Une seule formule, quel que soit l’angle du mur.
    .text =
        La normale $n$ est le vecteur de longueur 1 qui sort tout droit d’un mur. Le produit scalaire $v · n = v_x n_x + v_y n_y$ dit quelle part de la vitesse est dirigée selon $n$.

        Un rebond inverse cette part, et la multiplie par K. La part qui longe le mur ne change pas. La nouvelle vitesse est donc :
        $v′ = v − (1 + K)(v · n) n$
    .try = Remettez K à 1. Inclinez le mur avec l’outil Sélection, et relancez. Les deux angles du rebond sont-ils encore égaux ?
    .question_1 = La balle file vers la gauche à 3 m/s, sur un mur à 45°. K = 1. Que vaut son $v_y$ après le rebond ? Vers le haut, c’est positif.
    .explanation_1 = Elle part tout droit vers le haut, aussi vite qu’elle est venue. Comme la lumière sur un miroir, elle repart avec le même angle qu’à l’arrivée.
    .question_2 = Le même lancer avec K = 0, c’est-à-dire sans aucun rebond. Que fait la balle sur le mur ?
    .choice_2_1 = Elle s’arrête net
    .choice_2_2 = Elle glisse vers le haut du mur
    .choice_2_3 = Elle glisse vers le bas du mur
    .explanation_2 = K ne retire que la part de la vitesse dirigée vers le mur. La part qui longe le mur est toujours là.

scene-lesson-dot-product =
    .name = Produit scalaire et inversion
    .description = Comment une roue sait qu’elle a fait demi-tour.
    .text =
        Prenez les deux derniers déplacements d’une roue, $V_1$ et $V_2$. Pour leur produit scalaire, multipliez leurs $x$, multipliez leurs $y$, et additionnez. Il donne l’angle $θ$ dont le trajet a tourné :
        $cos θ = (V_1 · V_2)/(|V_1| |V_2|)$
        Cela fait 1 tout droit, 0 à angle droit, et −1 pour un demi-tour. Quand $θ$ dépasse l’angle d’inversion, la roue se met à tourner dans l’autre sens.
    .try = Trouvez un angle d’inversion pour lequel chaque rebond inverse la roue. Puis un autre pour lequel aucun ne l’inverse.
    .question_1 = Au plafond, la vitesse passe de (3 ; 1,5) à (3 ; −1,5). De combien le trajet tourne-t-il ?
    .choice_1_1 = De moins d’un angle droit
    .choice_1_2 = D’un angle droit exactement
    .choice_1_3 = De plus d’un angle droit
    .explanation_1 = Le produit scalaire est $3 × 3 − 1,5 × 1,5 = 6,75$. Il est positif, donc le virage fait moins de 90°. Ici $cos θ = 0,6$, et $θ ≈ 53°$.
    .question_2 = L’angle d’inversion est de 90°. La roue touche le plafond, puis le mur de droite. Lequel l’inverse ?
    .choice_2_1 = Les deux
    .choice_2_2 = Seulement le plafond
    .choice_2_3 = Seulement le mur de droite
    .choice_2_4 = Aucun des deux
    .explanation_2 = Elle ne fait que frôler le plafond, avec un virage de 53°. Elle heurte le mur presque de face, et tourne de 127° : la limite est dépassée.

scene-lesson-true-wheel =
    .name = Une vraie roue
    .description = En haut, une vraie roue. En bas, une roue qui suit l’angle d’inversion.
    .text =
        L’angle d’inversion est une astuce de jeu vidéo : on fait tourner l’image quand la roue avance, et on change de sens après un virage serré. C’est ce que fait la roue du bas.

        La roue du haut est une vraie roue. Sa rotation est un mouvement à part entière, que seul le frottement sur le sol peut changer. Ici, les murs sont parfaitement glissants.
    .try = Relancez, regardez le mur au ralenti (S), et trouvez le patinage sur la courbe. Puis lâchez une roue de haut : l’astuce la fait tourner même en l’air.
    .try_touch = Relancez, baissez la vitesse de lecture dans le Labo, et trouvez le patinage sur la courbe. Puis lâchez une roue de haut : l’astuce la fait tourner même en l’air.
    .question_1 = La vraie roue arrive sur le mur de droite en tournant dans le sens horaire. Comment tourne-t-elle juste après le rebond ?
    .choice_1_1 = Toujours dans le sens horaire
    .choice_1_2 = Dans le sens antihoraire
    .choice_1_3 = Elle ne tourne plus
    .explanation_1 = Le mur renvoie la roue, mais ne touche pas à sa rotation. Elle patine donc, jusqu’à ce que le frottement l’inverse. Sur ce point, l’astuce se trompe.
    .question_2 = La vraie roue heurte le mur à environ 3 m/s, avec K = 1. À quelle vitesse roule-t-elle une fois le patinage fini ?
    .choice_2_1 = Tout aussi vite
    .choice_2_2 = Un peu moins vite
    .choice_2_3 = Plus de deux fois moins vite
    .explanation_2 = Le frottement qui inverse la rotation freine aussi la roue. Celle-ci ne garde que $3/7$ de sa vitesse. La roue du bas ne perd rien.

scene-lesson-race =
    .name = Course en roulant
    .description = De haut en bas : une boule, un disque et un anneau, de même taille et de même masse.
    .text =
        Dans une descente, un corps doit gagner à la fois de la vitesse et de la rotation, et la même chute paie les deux. Le nombre $κ$ (kappa) dit s’il est dur à faire tourner : $2/5$ pour une boule, $1/2$ pour un disque, et 1 pour un anneau, dont toute la masse est au bord.

        Avec une gravité $g$, sur une pente d’angle $θ$, il roule avec cette accélération :
        $a = (g sin θ)/(1 + κ)$
    .try = Dans les réglages du Monde, mettez le frottement à 0, et relancez. Qui gagne sur la glace, où rien n’a besoin de tourner ?
    .question_1 = Les trois partent ensemble. Qui gagne ?
    .choice_1_1 = La boule
    .choice_1_2 = Le disque
    .choice_1_3 = L’anneau
    .choice_1_4 = Ils arrivent ensemble
    .explanation_1 = La boule est la plus facile à faire tourner : c’est à elle qu’il reste le plus pour la vitesse.
    .question_2 = La dernière fois, l’anneau a atteint 2,4 m/s. Il est maintenant dix fois plus lourd. Quelle vitesse atteint-il ?
    .explanation_2 = Exactement la même. La gravité le tire dix fois plus fort, mais il est aussi dix fois plus dur à entraîner. La masse n’est pas dans la formule.

scene-lesson-loop =
    .name = Le looping
    .description = Deux boules roulent vers un looping, depuis deux hauteurs.
    .text =
        Plus une boule part de haut, plus elle va vite. Elle ralentit ensuite en montant dans le looping. Au sommet, elle ne reste sur la piste que si sa vitesse $v$ est assez grande :
        $v^2 ≥ g R$
        Ici, $g$ est la gravité, et $R$ le rayon du cercle que suit le centre de la boule : 0,9 m.
    .try = Cliquez sur la rampe pour lâcher d’autres boules, et trouvez le départ le plus bas qui fait le tour. Posez-les bien sur la rampe, car une chute gaspille de l’énergie.
    .try_touch = Touchez la rampe pour lâcher d’autres boules, et trouvez le départ le plus bas qui fait le tour. Posez-les bien sur la rampe, car une chute gaspille de l’énergie.
    .question_1 = Dans le looping, une boule doit monter de 1,8 m. La verte part de 2,7 m, et la rose de 1,9 m. Laquelle fait le tour sans quitter la piste ?
    .choice_1_1 = Les deux
    .choice_1_2 = Seulement la verte
    .choice_1_3 = Aucune
    .explanation_1 = Atteindre le sommet ne suffit pas : il faut encore y aller vite. Une boule qui roule doit partir d’une hauteur de $2,7 R$, soit ici 2,43 m.

scene-lesson-superball =
    .name = La balle rebondissante
    .description = Une balle qui accroche très fort est lancée sous une table.
    .text =
        Une balle rebondissante est faite d’un caoutchouc qui accroche tout ce qu’il touche. Un rebond peut donc changer une partie de sa vitesse en rotation, ou de sa rotation en vitesse.

        Le glissement est la vitesse à laquelle le bord de la balle frotte sur la surface. Avec une accroche de 1, chaque rebond inverse le glissement, sans perdre d’énergie.
    .try = Relancez, et faites une pause sur chacun des trois premiers rebonds (E) pour suivre le glissement. Puis mettez l’accroche à 0, dans les réglages du Monde, et relancez.
    .try_touch = Relancez, et suivez le glissement sur trois rebonds avec « Pause au prochain rebond », dans le Labo. Puis mettez l’accroche à 0, dans les réglages du Monde, et relancez.
    .question_1 = La balle file vers la droite à 6 m/s. Elle touche le sol, puis le dessous de la table. Où va-t-elle ensuite ?
    .choice_1_1 = Vers la droite, jusqu’au pied de la table
    .choice_1_2 = Elle rebondit sur place
    .choice_1_3 = Elle ressort par où elle est entrée
    .explanation_1 = Le sol la fait tourner, et le haut de la balle file vers l’avant. La table l’accroche par là, et la renvoie en arrière. Elle ressort presque aussi vite qu’elle est entrée.

scene-lesson-mistake-sinking =
    .name = Erreur : rebondir trop tard
    .description = Le fantôme rouge fait demi-tour dès qu’il est sous le sol.
    .text =
        Le fantôme rouge suit un programme qui contient une erreur courante. Il avance d’abord. Puis, s’il est sous le sol, il inverse sa vitesse, qu’il monte ou qu’il descende. La balle bleue, elle, fait les choses bien.

        Le remède : remettre la balle là où elle a touché le sol, et ne rebondir que si elle descend.
    .try = Augmentez la vitesse de lecture, près de la ligne de temps, et attendez 88 s. Que devient le fantôme ?
    .try_touch = Augmentez la vitesse de lecture dans le Labo, et attendez 88 s. Que devient le fantôme ?
    .question_1 = K = 1 : la balle bleue remonte toujours à la même hauteur. Où monte le fantôme après deux rebonds ?
    .choice_1_1 = Un peu plus haut
    .choice_1_2 = Tout aussi haut
    .choice_1_3 = Un peu moins haut
    .explanation_1 = Il fait demi-tour sous le sol, et chaque montée a un pas de moins que la chute. Un jour, un seul pas ne suffira plus à le sortir. Il fera encore demi-tour, et s’enfoncera.

scene-lesson-mistake-tunnelling =
    .name = Erreur : de trop longs pas
    .description = Le fantôme rouge ne cherche les murs qu’à la fin de chaque pas.
    .text =
        Le fantôme rouge saute de point en point. À chaque point, il se demande : est-ce que je touche un mur ? Il ne regarde jamais ce qu’il y a entre deux points. La balle bleue, si.

        Le remède : tester tout le trajet de l’ancienne position à la nouvelle, ou avancer par pas plus petits que la balle.
    .try = Mettez en pause, relancez, et avancez avec la flèche droite quand ils arrivent au mur.
    .try_touch = Mettez en pause, relancez, et avancez avec le bouton pas à pas du Labo quand ils arrivent au mur.
    .question_1 = Le fantôme mesure 24 cm de large, et fait des sauts de 50 cm. L’un d’eux finit 25 cm avant le mur fin. Que se passe-t-il ensuite ?
    .choice_1_1 = Il rebondit, comme la balle
    .choice_1_2 = Il traverse le mur
    .choice_1_3 = Il reste coincé dans le mur
    .explanation_1 = Le point suivant est 25 cm après le mur. Le fantôme ne touche le mur à aucun des deux points, et ne le remarque donc jamais. On appelle cela l’effet tunnel.

scene-lesson-mistake-new-vx =
    .name = Erreur : changer vx trop tôt
    .description = Le fantôme rouge calcule son nouveau vy avec son nouveau vx.
    .text =
        Un rebond doit calculer $v_x$ et $v_y$ à partir de l’ancienne vitesse. Le fantôme rouge change d’abord $v_x$, puis se sert de cette nouvelle valeur pour trouver $v_y$. Sur un mur vertical, cela marche par chance : l’erreur passe donc facilement inaperçue.

        Le remède : calculer le produit scalaire une seule fois, le garder dans une variable, et seulement ensuite changer les deux.
    .try = Inclinez le mur avec l’outil Sélection, et relancez. Y a-t-il un angle pour lequel le fantôme ne se trompe pas ?
    .question_1 = Tous deux reviennent du mur de droite, et heurtent la pente à 45°. La balle part tout droit vers le haut. Que fait le fantôme ?
    .choice_1_1 = Il s’arrête net
    .choice_1_2 = Il monte aussi
    .choice_1_3 = Il repart vers la droite
    .explanation_1 = La première ligne donne $v_x = 0$, ce qui est juste. La deuxième voit alors une balle immobile, et laisse $v_y = 0$.

scene-lesson-mistake-acos =
    .name = Erreur : oublier de diviser
    .description = Le fantôme rouge donne à acos le produit scalaire tel quel.
    .text =
        La fonction acos retrouve un angle à partir de son cosinus. Elle n’accepte que les nombres de −1 à 1. Le fantôme rouge mesure ses déplacements en pixels, et calcule $acos(V_1 · V_2)$. Il s’inverse quand cet angle dépasse 45°.

        Le remède : diviser d’abord le produit scalaire par les deux longueurs, pour que la vitesse ne compte plus.
    .try = Relancez, et regardez le nombre sous le fantôme. Quand NaN devient-il un angle pour la première fois ?
    .question_1 = Au mur de droite, le fantôme fait demi-tour, et $V_1 · V_2 ≈ −24$. Se met-il à tourner dans l’autre sens ?
    .choice_1_1 = Oui, comme la roue bleue
    .choice_1_2 = Non, il rate le virage
    .explanation_1 = Aucun angle n’a un cosinus de −24 : acos donne NaN, « pas un nombre ». NaN ne dépasse jamais 45°, donc rien ne se passe.
    .question_2 = L’air freine le fantôme, jusqu’à ce que $V_1 · V_2 ≈ 0,5$ en ligne droite. Comment tourne-t-il alors ?
    .choice_2_1 = Régulièrement, comme la roue bleue
    .choice_2_2 = De plus en plus vite
    .choice_2_3 = Il s’inverse à chaque pas, et semble bloqué
    .explanation_2 = $acos(0,5) = 60°$ : le fantôme voit un virage serré à chaque pas, alors qu’il va tout droit.

scene-level-bank-1 =
    .name = Par le plafond
    .description = Faites passer la balle par-dessus le mur, jusqu’au but vert.
    .hint = Visez le plafond au-dessus du mur. Les points montrent où elle ira.

scene-level-bank-2 =
    .name = Miroirs
    .description = Rebondissez sur les deux murs inclinés pour contourner la zone rouge.
    .hint = Un mur à 45° fait tourner la balle d’un angle droit. Partez presque tout droit vers le haut.

scene-level-bank-3 =
    .name = Atterrissage en douceur
    .description = Atterrissez sur le mur mou, pour que la balle passe sous l’obstacle.
    .hint = Un mur mou étouffe le rebond, mais la balle continue le long du mur.

scene-level-bank-4 =
    .name = Trampoline
    .description = Atteignez le but perché avec l’aide du trampoline.
    .hint = Le tir est trop faible pour y arriver seul. Envoyez-le sur le trampoline.

scene-level-bank-5 =
    .name = Ascenseur à ressort
    .description = Prenez le ressort pour monter au but, derrière vous.
    .hint = Un ressort lance toujours la balle de la même façon. Seul compte l’endroit où elle tombe.

scene-level-bank-6 =
    .name = Le moulin
    .description = Rebondissez au plafond pour éviter la pale qui tourne.
    .hint = La pale démarre avec votre tir : la même visée donne toujours le même résultat.

scene-level-bank-7 =
    .name = Cible mouvante
    .description = Rebondissez sur la raquette mobile, puis sur le mur incliné.
    .hint = Visez là où sera la raquette, pas là où elle est.

scene-level-engineer-1 =
    .name = Première rampe
    .description = Tracez un mur qui envoie dans le but la balle qui tombe.
    .hint = Mettez un mur sur son chemin, penché vers le but. Les points montrent ce qui va se passer.

scene-level-engineer-2 =
    .name = Juste assez de rebond
    .description = Choisissez K pour que la balle saute de corniche en corniche, jusqu’au but.
    .hint = Chaque saut est K fois aussi long que le précédent.

scene-level-engineer-3 =
    .name = Aller et retour
    .description = Contournez la corniche avec deux murs.
    .hint = Le premier mur envoie la balle au-delà de la corniche. Le second la ramène par-dessous.

scene-level-engineer-4 =
    .name = Plus haut que sa chute
    .description = Votre mur est un trampoline. Faites passer la balle par-dessus la barrière.
    .hint = Plus elle tombe d’abord, plus elle monte ensuite.

scene-level-engineer-5 =
    .name = À toute allure
    .description = Placez un mur et choisissez K pour faire passer une balle rapide dans l’ouverture.
    .hint = Réglez d’abord la direction avec le mur. Ajustez ensuite la portée avec K.

scene-level-shepherd-1 =
    .name = Autour de la mare
    .description = Pointez pour mener 10 des 14 balles au but, en contournant la zone rouge.
    .hint = Elles dérapent dans les virages. Pointez toujours juste devant elles.

scene-level-shepherd-2 =
    .name = Slalom
    .description = Menez 12 des 16 balles à travers les portes.
    .hint = Pour les ralentir avant un virage, pointez tout près d’elles.

scene-level-shepherd-3 =
    .name = À travers le moulin
    .description = Faites passer 14 des 20 balles au-delà de la pale qui tourne.
    .hint = La pale est sans danger. Contournez-la dans le sens où elle tourne.

scene-level-shepherd-4 =
    .name = La ruée
    .description = Ces balles sont rapides. Menez-en 18 sur 24 le long de la spirale.
    .hint = Les murs sont sans danger. Gardez les balles contre eux, loin des zones rouges.

scene-level-wheels-1 =
    .name = Dans quel sens ?
    .description = Réglez l’angle d’inversion pour que la roue arrive en tournant comme la flèche du but.
    .hint = Elle part dans le sens horaire. Chaque virage plus grand que l’angle d’inversion la fait changer de sens.

scene-level-wheels-2 =
    .name = Trois virages
    .description = Atteignez le but et chaque gemme avec la roue qui tourne comme leur flèche.
    .hint = Suivez le trajet. À chaque virage, demandez-vous si la roue doit changer de sens pour la flèche suivante.

scene-level-wheels-3 =
    .name = Quatre virages
    .description = Trouvez un angle d’inversion qui convient aux flèches du but et des deux gemmes.
    .hint = Classez les virages par taille. La réponse se trouve entre deux d’entre eux.

scene-level-wheels-4 =
    .name = À vue d’œil
    .description = Les derniers virages sont cachés. Devinez leurs angles, ou faites un essai pour voir.
    .hint = Frôler un mur, c’est un petit virage. Le heurter de face, c’est un virage de 180°.

scene-rally =
    .name = Échange
    .description = Gardez la balle hors de la fosse, et dirigez-la vers les gemmes. Chaque manche va plus vite.

scene-welcome =
    .name = Rebonds et virages
    .description = Réglez K pour les rebonds, et l’angle d’inversion pour trier les roues.

scene-welcome-upright =
    .name = Rebonds et virages
    .description = Réglez K pour les rebonds, et l’angle d’inversion pour trier les roues.

scene-pinball =
    .name = Flipper
    .description = Gardez la bille en jeu, et abattez toutes les cibles. Celle du haut la divise en trois.

scene-breakout =
    .name = Casse-briques
    .description = Cassez toutes les briques. Le bord de la raquette renvoie de côté, et certaines briques divisent la balle.

scene-cascade =
    .name = Cascade
    .description = Cassez toutes les cibles cerclées avec les tirs que vous avez. Huit tableaux, et un bonus après chacun.

scene-lesson-collisions =
    .name = Chocs élastiques et inélastiques
    .description = Deux balles se heurtent. Que garde chacune ?
    .text =
        Un corps de masse $m$ et de vitesse $v$ a une quantité de mouvement $p = m v$. Il a aussi une énergie de mouvement, ou énergie cinétique, $E = (m v^2)/2$.

        Dans un choc, l’un gagne exactement la quantité de mouvement que l’autre perd. Ils s’écartent K fois aussi vite qu’ils se sont approchés. Ce n’est qu’à K = 1 qu’ils gardent toute leur énergie cinétique.
    .try = Mettez en pause, réglez K sur 0, et relancez. Sur la page Corps du Labo, saisissez d’autres masses et vitesses. Pouvez-vous les arrêter net tous les deux ?
    .question_1 = Chacun fait 1 kg. A heurte B à 2 m/s, avec K = 1. À quelle vitesse va A ensuite ?
    .explanation_1 = A s’arrête : B prend toute sa quantité de mouvement et toute son énergie. Le choc est élastique.
    .question_2 = De même avec K = 0 : ils restent collés. À quelle vitesse continuent-ils ?
    .explanation_2 = La même quantité de mouvement entraîne une masse double : la vitesse est divisée par deux. Le choc est parfaitement inélastique.
    .question_3 = A part avec 2 J. À K = 0, quelle énergie cinétique reste-t-il aux deux ?
    .explanation_3 = Chacun fait 1 kg et va à 1 m/s, soit 0,5 J. Dans de vrais corps, l’énergie qui manque devient de la chaleur.
    .question_4 = Avec K = 0,5, ils s’écartent à 1 m/s. À quelle vitesse va B ?
    .explanation_4 = Leurs vitesses ont pour somme 2 m/s et pour différence 1 m/s : elles valent 0,5 et 1,5.

scene-lesson-masses =
    .name = Léger contre lourd
    .description = Deux blocs et un mur cachent un nombre célèbre.
    .text =
        Le bloc B, de masse $M$, arrive à la vitesse $v$. Il heurte le bloc A, de masse $m$, qui est immobile. Avec K = 1, ils repartent à :
        $v_A = (2 M)/(M + m) v$
        $v_B = (M − m)/(M + m) v$
        Un résultat négatif veut dire en arrière. Le nombre au-dessus d’un bloc compte ses chocs.
    .try = Mettez en pause et relancez. Sous Corps, donnez à B 400 kg, puis 900 kg. Comment le compte croît-il avec la masse ?
    .question_1 = B, de 3 kg, heurte A, de 1 kg, à 1 m/s. À quelle vitesse part A, en valeur absolue ?
    .explanation_1 = $(2 × 3)/(3 + 1) = 1,5$ : plus vite que B n’est venu. Mais même si B est très lourd, A n’atteint jamais le double de sa vitesse.
    .question_2 = Maintenant B fait 1 kg, et A 3 kg. Que fait B après le choc ?
    .choice_2_1 = Il continue, moins vite
    .choice_2_2 = Il s’arrête
    .choice_2_3 = Il rebondit en arrière
    .explanation_2 = $M − m$ est négatif : B repart en arrière, comme une balle sur un mur.
    .question_3 = Chacun fait 1 kg. Combien de chocs A subit-il, contre B et contre le mur ?
    .explanation_3 = B s’arrête et lance A. Le mur renvoie A. Puis A s’arrête et lance B.
    .question_4 = B fait 100 kg. Combien de chocs A subit-il maintenant ?
    .explanation_4 = Chaque choc ne prend à B qu’un peu de sa quantité de mouvement. D’abord 3, puis 31 : ces chiffres vous disent-ils quelque chose ?
    .question_5 = B fait 10 000 kg. Combien de chocs ?
    .explanation_5 = 3, 31, 314 : les chiffres de $π$ ! Sur un graphique des deux vitesses, les chocs font le tour d’un cercle à pas égaux. Voilà d’où vient $π$.

scene-lesson-center-of-mass =
    .name = Le centre de masse
    .description = Suivez le point d’équilibre de deux balles qui se heurtent.
    .text =
        Imaginez les deux balles reliées par une tige légère. Le point où elle tiendrait en équilibre est leur centre de masse, la marque à damier. Il est plus près de la balle la plus lourde.

        Sa vitesse est la quantité de mouvement totale divisée par la masse totale :
        $v = (m_A v_A + m_B v_B)/(m_A + m_B)$
    .try = Cochez « Le suivre » dans le Labo, et relancez. Vous voyagez maintenant avec le centre. Que remarquez-vous sur les deux flèches de quantité de mouvement ?
    .question_1 = Le centre part de $x = −2$ m, vers la droite à 0,5 m/s. A et B vont se heurter. Que vaut son $x$ après 4 s ?
    .explanation_1 = $−2 + 0,5 × 4 = 0$. Les deux balles ont dévié, mais leur centre a continué comme si de rien n’était.
    .question_2 = Avec K = 0, le choc prend l’essentiel de l’énergie. Que devient la vitesse du centre ?
    .choice_2_1 = Elle diminue
    .choice_2_2 = Elle ne change pas
    .choice_2_3 = Elle augmente
    .explanation_2 = Un choc ne change jamais la quantité de mouvement totale. Seule une action extérieure, comme un mur, peut freiner le centre.
    .question_3 = Maintenant, A a 1 kg et $v_x = 1$ m/s, et B a 3 kg et $v_x = −1$ m/s. Que vaut le $v_x$ du centre après le choc ?
    .explanation_3 = $(1 × 1 − 3 × 1)/4 = −0,5$, avant le choc comme après.

scene-lesson-speeds =
    .name = Les vitesses dans un gaz
    .description = 6 000 disques partent à la même vitesse.
    .text =
        Un gaz est une foule de tout petits corps qui rebondissent les uns sur les autres sans perdre d’énergie. Sa température, notée $kT$, est l’énergie cinétique moyenne de l’un d’eux. Ici, elle se mesure donc en joules.

        Dans le Labo, chaque barre compte les disques qui ont une même vitesse. Les tirets sont une courbe que Maxwell et Boltzmann ont trouvée par le calcul.
    .try = Trouvez la vitesse qui a la plus haute barre. Chauffez ensuite le gaz jusqu’à environ 2 J, soit quatre fois plus. Quelle est cette vitesse, maintenant ?
    .question_1 = Chaque disque part à 1 m/s, et K = 1. Quelles sont leurs vitesses après 4 s ?
    .choice_1_1 = Toutes encore 1 m/s
    .choice_1_2 = Également réparties de 0 à 2 m/s
    .choice_1_3 = Surtout moyennes, et quelques très grandes
    .explanation_1 = Un choc de côté accélère un disque et ralentit l’autre. Quel que soit son départ, un gaz finit sur la courbe en tirets.
    .question_2 = La température part de 0,5 J. Que vaut-elle une fois les vitesses réparties ?
    .explanation_2 = Les chocs ne font que partager l’énergie : sa moyenne reste.
    .question_3 = L’énergie moyenne ne change pas. La vitesse moyenne part de 1 m/s. Que devient-elle ?
    .explanation_3 = L’énergie croît comme $v^2$ : quelques disques rapides en gardent beaucoup, et la plupart vont à moins de 1 m/s. La théorie donne $√π/2 ≈ 0,886$.

scene-lesson-boyle =
    .name = La loi de Boyle-Mariotte
    .description = 10 000 disques tambourinent sur un piston.
    .text =
        Chaque disque qui heurte une paroi la pousse un tout petit peu. La pression $P$ est la force de toutes ces poussées sur un mètre de paroi.

        Ce gaz est plat : il a une aire $A$ au lieu d’un volume, 60 m² au départ. La paroi de droite est un piston, qui peut le comprimer. La température est maintenue constante.
    .try = Décochez « Température fixe », puis poussez et tirez le piston. La page Bilan montre son travail.
    .question_1 = La pression est proche de 100 N/m. Le piston va réduire l’aire de moitié, à température constante. Que vaudra la pression ?
    .explanation_1 = Deux fois plus serrés, les disques frappent deux fois plus souvent : $P × A$ ne change pas. On trouve un peu plus, car les disques prennent eux-mêmes de la place.
    .question_2 = Et au quart de l’aire, 15 m² ?
    .explanation_2 = La loi prévoit 400 N/m, et on trouve environ un dixième de plus. Plus un gaz est tassé, plus la taille de ses disques compte.
    .question_3 = Maintenant, la moitié de l’aire et le double de la température. Que vaudra la pression ?
    .explanation_3 = La moitié de l’aire la double, et le double de la température la double encore. Pour $N$ disques, c’est la loi des gaz : $P × A = N × kT$.

scene-lesson-diffusion =
    .name = La diffusion
    .description = Combien de temps faut-il à deux gaz pour se mélanger ?
    .text =
        Rien ne pousse deux gaz à se mélanger. Chaque disque se promène au hasard, et change de direction à chaque choc. Ce mélange s’appelle la diffusion.

        Le nombre à droite compte les disques jaunes de cette moitié. Les barres comptent les disques jaunes proches du sol.
    .try = Relancez. Dans les réglages, décochez « Les corps se heurtent entre eux », et retirez la cloison. Combien de temps prend le mélange ?
    .question_1 = La cloison disparaît. En 2 s, un disque parcourt environ 18 m. Combien des 1 000 jaunes sont alors à droite ?
    .explanation_1 = Un disque est dévié tous les 30 cm environ. Avec un tel zigzag, il faut quatre fois plus de temps pour aller deux fois plus loin.
    .question_2 = Et après 25 s ?
    .explanation_2 = Environ la moitié. Des disques traversent toujours, mais autant reviennent. Ils ne se trient plus jamais.

scene-gas-lab =
    .name = Deux gaz
    .description = Ouvrez Gaz dans le Labo, et retirez la cloison entre le chaud et le froid.
    .label_1 = Léger et chaud
    .label_2 = Lourd et froid

scene-clip-rings =
    .name = Sortir des anneaux
    .description = Devinez pour chaque anneau : la balle trouvera-t-elle le trou, ou cassera-t-elle tout ?
    .label_1 = Va-t-elle sortir ?

scene-clip-growth =
    .name = Elle grossit à chaque note
    .description = Mettez le son, et écoutez l’air accélérer à mesure que la balle grossit.
    .label_1 = Chaque rebond la fait grossir

scene-clip-race =
    .name = Course de billes
    .description = Choisissez votre couleur. Pour une autre course, changez K et relancez.
    .name_1 = Rouge
    .name_2 = Orange
    .name_3 = Jaune
    .name_4 = Vert
    .name_5 = Bleu
    .name_6 = Violet

scene-clip-splits =
    .name = Divisions en chaîne
    .description = Chaque rebond dédouble la balle. Devinez combien arriveront en bas.
    .label_1 = Au début, une seule

scene-race-pegs =
    .name = Clous
    .description = Une longue chute entre clous et bumpers, jusqu’à un bol à une seule issue.

scene-race-slalom =
    .name = Slalom
    .description = Des rampes en lacets, dont les trappes offrent des raccourcis.

scene-race-windmills =
    .name = Moulins
    .description = Des ailes qui tournent lancent les billes en avant, ou les renvoient.

scene-race-seesaws =
    .name = Bascules
    .description = Chaque bille fait pencher les planches pour celles qui suivent.

scene-race-portals =
    .name = Portails
    .description = Un portail fait gagner du terrain. Un autre renvoie les premiers en arrière.

scene-race-locks =
    .name = Écluses
    .description = Des portes retiennent les premiers, puis lâchent tout le monde à la fois.

scene-race-random =
    .name = Surprise
    .description = Un nouveau parcours à chaque course, fait des pièces de l’éditeur.
