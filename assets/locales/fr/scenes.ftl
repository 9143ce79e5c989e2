# Model-made translation. The English is in the scene files.

scene-playground =
    .name = Terrain de jeu
    .description = Des rampes, des clous, un trampoline et une roue. Des ressorts relancent le tout.

scene-four-walls =
    .name = Quatre murs
    .description = Une balle et aucune force. Chaque mur retourne une composante de sa vitesse.

scene-gravity =
    .name = Gravité
    .description = À K = 1, chaque sommet est aussi haut que le précédent. Baissez K pour les voir diminuer.

scene-seeker =
    .name = Un poursuivant
    .description = Une attraction constante vers la cible, à toute distance.

scene-ten-seekers =
    .name = Dix poursuivants
    .description = Dix balles au bout d’un lien vont là où vous pointez.

scene-k-row =
    .name = K de 0 à 1
    .description = La même chute pour chaque K. Un sommet vaut K au carré fois le précédent.

scene-trampoline =
    .name = Trampoline et ressort
    .description = Un trampoline multiplie la vitesse. Un ressort la fixe, quelle que soit l’arrivée.

scene-slanted-walls =
    .name = Murs inclinés
    .description = Un rebond réfléchit la vitesse par rapport à la normale du mur, quelle que soit sa pente.

scene-hitbox =
    .name = Apparence et collision
    .description = Seul le contour heurte. L’apparence n’est qu’un dessin.

scene-wheels =
    .name = Roue et chenille
    .description = Guidez-les. Un virage qui sort du cône vert les inverse.

scene-half-pipe =
    .name = Rampe en U
    .description = Glisser ne coûte rien : la roue se balance sans fin, et s’inverse à chaque bout.

scene-cradle =
    .name = Pendule de Newton
    .description = Des balles égales se passent le choc, et seule la dernière s’en va.

scene-billiards =
    .name = Casse de billard
    .description = Un seul coup disperse le triangle. Glissez pour lancer une bille, ou relancez pour recommencer.

scene-pool-break =
    .name = Casse parfaite
    .description = Les billes se touchent et le coup est bien droit : chaque moitié de la table est le reflet de l’autre.

scene-follow-and-draw =
    .name = Coulé, carreau et rétro
    .description = Le billard vu de côté. Frappée haut, la bille suit ; un peu bas, elle s’arrête ; plus bas, elle recule.

scene-backspin =
    .name = Le cerceau qui revient
    .description = Le rétro dure plus que le lancer. Choisissez Rétro en haut, et glissez pour lancer le vôtre.

scene-cradle-on-strings =
    .name = Pendule de Newton sur fils
    .description = Une bille frappe, une bille part. Pendant la lecture, tirez une bille avec l’outil Sélection pour en lever deux ou trois.

scene-pendulum-wave =
    .name = Vague de pendules
    .description = Chacun fait par minute une oscillation de plus que celui du dessous, puis tous se retrouvent. Changez la gravité.

scene-sorting-line =
    .name = Chaîne de tri
    .description = Les caisses montent le tapis du milieu, les balles le dévalent. Sélectionnez ce tapis, et changez sa vitesse ou son angle.

scene-gas =
    .name = Gaz
    .description = Les balles rapides partagent leur vitesse avec les lentes, et l’énergie totale ne change jamais.

scene-galton =
    .name = Planche de Galton
    .description = Chaque clou envoie une balle à gauche ou à droite. Tous ces choix dessinent une cloche.

scene-ball-pit =
    .name = Piscine à balles
    .description = Le tas se tasse puis s’immobilise. Lancez-y une balle lourde, ou montez K au-dessus de 1.

scene-fountain =
    .name = Fontaine
    .description = Une source, un moulin, une raquette et deux puits. Elle coule sans fin.

scene-turning-ring =
    .name = Anneau tournant
    .description = Un anneau rugueux et ouvert. Chaque rebond se calcule avec la vitesse par rapport au mur.

scene-pi =
    .name = Des blocs qui comptent pi
    .description = Avec des masses de 1 et 10 000 kg, le petit bloc rebondit 314 fois.

scene-swarm =
    .name = Essaim
    .description = Tous vont là où vous pointez. Le réglage Corps monte jusqu’à un million.

scene-lesson-vector =
    .name = Un vecteur
    .description = Une flèche qui a une longueur et une direction.
    .text = Un vecteur, ce sont deux nombres, x et y, dessinés en flèche. Sa longueur est √(x² + y²). Pour une somme, on ajoute les x et les y. Le diviser par sa longueur le normalise : même direction, longueur 1.
    .try = Choisissez Somme. Tirez ensuite les pointes de A et B pour que leur somme pointe droit vers le haut.

scene-lesson-velocity =
    .name = La vitesse et quatre murs
    .description = La position change selon la vitesse, et un mur en retourne une composante.
    .text = La vitesse est le vecteur qui dit de combien la balle avance en une seconde. Chaque pas ajoute vitesse × temps à sa position. Un mur de côté change le signe de vx, le sol ou le plafond celui de vy. L’autre composante ne bouge pas.
    .try = Regardez les courbes : laquelle saute sur un mur de côté ? Lancez ensuite votre propre balle.

scene-lesson-acceleration =
    .name = L’accélération
    .description = La vitesse change selon l’accélération.
    .text = L’accélération est à la vitesse ce que la vitesse est à la position. La gravité retire 9,81 m/s à vy chaque seconde, sans toucher à vx. La flèche orange ne change donc jamais, la bleue tourne sans cesse vers elle, et le trajet est une parabole.
    .try = Ouvrez Monde, et réglez la gravité sur celle de la Lune, 1,62. Que devient la pente de vy ?

scene-lesson-seek =
    .name = Poursuivre une cible
    .description = L’accélération pointe vers la cible.
    .text = Prenez le vecteur de la balle à la cible, normalisez-le, et multipliez-le par une intensité. C’est l’accélération. La balle dépasse la cible, car une attraction change sa vitesse et non sa place. Sur la cible même, il n’y a pas de direction : testez ce cas, sinon vous divisez par zéro.
    .try = Gardez le curseur immobile, et mettez la balle en orbite autour. Ajoutez ensuite la résistance de l’air, dans Monde.
    .try_touch = Touchez à deux doigts pour déplacer la cible, et mettez la balle en orbite autour. Ajoutez ensuite la résistance de l’air, dans Monde.

scene-lesson-particles =
    .name = Beaucoup de particules
    .description = Une seule règle, appliquée à chacun des 500 corps.
    .text = Rien de nouveau ici. Chaque particule a sa position et sa vitesse, et les mêmes lignes s’exécutent pour toutes : une boucle en Python, des clones dans Scratch. Elles s’ignorent entre elles. Le tourbillon ne vient que de leurs départs différents.
    .try = Guidez-les avec le curseur. Cochez ensuite « Les corps se heurtent entre eux ».
    .try_touch = Guidez-les du doigt. Cochez ensuite « Les corps se heurtent entre eux ».

scene-lesson-restitution =
    .name = K et ses deux lois
    .description = Une balle lâchée de 2 m, avec K = 0,8.
    .text = K est la part de sa vitesse qu’une balle garde au rebond. La hauteur suit le carré de la vitesse : chaque sommet vaut K² fois le précédent, soit 2 m, 1,28 m, 0,82 m. La loi normale n’agit qu’en travers du mur, comme pour une vraie balle. La loi globale, courante dans Scratch, agit sur tout.
    .try = Mettez K à 0,5, devinez le premier sommet, et relancez. Lancez ensuite une balle le long du sol avec chaque loi (Monde, K agit sur).

scene-lesson-hitbox =
    .name = Zone de collision et recul
    .description = Seul le contour jaune heurte.
    .text = L’image n’est qu’un dessin. Ce qui heurte, c’est la zone de collision : un cercle ou une boîte droite. Un déplacement qui finirait dans un mur recule jusqu’à la dernière position sans contact, en gris. Le rebond a lieu là, et le corps ne reste jamais coincé dans le mur.
    .try = Appuyez sur S pour le ralenti. Quelle étoile rebondit avant de sembler toucher ?
    .try_touch = Baissez la vitesse de lecture, dans le Labo. Quelle étoile rebondit avant de sembler toucher ?

scene-lesson-trampoline =
    .name = Trampolines et ressorts
    .description = L’un multiplie la vitesse, l’autre la fixe.
    .text = Un trampoline est un mur dont le K dépasse 1. Il multiplie la vitesse, et le gain grandit à chaque rebond. Un ressort fixe la vitesse à une seule valeur : chaque rebond est aussi haut que le précédent. Tous deux ajoutent de l’énergie, comme le montre le bilan.
    .try = Lâchez une balle juste au-dessus de chacun. Pour lequel la hauteur de départ compte-t-elle ?

scene-lesson-reflection =
    .name = Réflexion et normale
    .description = Une seule formule, quel que soit l’angle du mur.
    .text = La normale n est le vecteur de longueur 1 qui sort tout droit du mur. Le produit scalaire v·n est la vitesse en travers du mur. Retirez deux fois cette part : elle se retourne, et la part le long du mur reste. C’est v − 2 (v·n) n, et les deux angles sont égaux.
    .try = Faites une pause au prochain rebond, et comparez le code au vôtre. Inclinez ensuite le mur avec l’outil Sélection, et relancez.

scene-lesson-dot-product =
    .name = Produit scalaire et inversion
    .description = Comment une roue sait qu’elle a fait demi-tour.
    .text = Prenez trois positions de suite, F0, F1 et F2, et les deux déplacements entre elles, V1 et V2. Leur produit scalaire, divisé par les deux longueurs, est le cosinus du virage : 1 tout droit, 0 à angle droit, −1 en demi-tour. La roue s’inverse quand le virage dépasse l’angle d’inversion.
    .try = Trouvez un angle d’inversion pour lequel seuls les murs de côté inversent la roue.

scene-lesson-true-wheel =
    .name = Une vraie roue
    .description = En haut, une roue avec une inertie. En bas, une roue qui suit l’angle d’inversion.
    .text = L’angle d’inversion est une règle économique : tourner avec la distance, et s’inverser à un virage serré. Elle est juste tant que la roue roule, et quand elle s’arrête sur la rampe puis redescend. Elle est fausse au mur : une vraie roue rebondit en tournant encore vers l’avant, et patine jusqu’à ce que le frottement l’inverse. Elle y perd de la vitesse, ce que la règle ignore.
    .try = Regardez le mur au ralenti (S), et trouvez le patinage sur la courbe. Puis lâchez une roue de haut : la règle la fait tourner en l’air.
    .try_touch = Baissez la vitesse de lecture dans le Labo, regardez le mur, et trouvez le patinage sur la courbe. Puis lâchez une roue de haut : la règle la fait tourner en l’air.

scene-lesson-race =
    .name = Course en roulant
    .description = De haut en bas : une boule, un disque et un anneau, de même taille et de même masse.
    .text = Une balle qui roule doit prendre de la vitesse et de la rotation, et la même chute paie les deux. Plus sa masse est loin du centre, plus son κ est grand, et plus la rotation en prend : 2/5 pour une boule, 1/2 pour un disque, 1 pour un anneau. Chacun roule avec a = g sin θ / (1 + κ). Ni la masse ni la taille ne comptent.
    .try = Mettez en pause et relancez. Sélectionnez l’anneau, alourdissez-le ou réduisez-le, puis lancez la lecture : va-t-il plus vite ? Mettez ensuite le frottement à 0 (Monde) : qui gagne sur la glace ?

scene-lesson-loop =
    .name = Le looping
    .description = Deux boules partent de deux hauteurs. Une seule fait le tour.
    .text = Au sommet du looping, une balle ne reste sur la piste que si v² vaut au moins g R. En glissant sur la glace, il lui faut partir de 2,5 R. Une boule qui roule garde aussi 2/7 de son énergie en rotation, et doit partir de 2,7 R. Ici R vaut 0,9 m, pour le centre de la balle.
    .try = Cliquez sur la rampe pour lâcher d’autres balles, et trouvez le départ le plus bas qui fait le tour. Chacune doit la toucher, car une chute perd de l’énergie. Essayez ensuite un anneau (Ce que crée un clic).
    .try_touch = Touchez la rampe pour lâcher d’autres balles, et trouvez le départ le plus bas qui fait le tour. Chacune doit y être posée, car une chute perd de l’énergie. Essayez ensuite un anneau (Ce que crée un clic).

scene-lesson-superball =
    .name = La balle rebondissante
    .description = Lancée sous une table, elle en ressort.
    .text = Le sol accroche le bas de la balle, et la fait tourner vers l’avant. Cette rotation rencontre ensuite le dessous de la table, où le haut de la balle file vers l’avant, et l’accroche la renvoie en arrière. Avec une accroche de 1, chaque rebond inverse le glissement, sans perdre d’énergie.
    .try = Relancez, et faites une pause sur chacun des trois premiers rebonds (E) pour suivre le glissement. Puis mettez l’accroche à 0 (Monde) et relancez.
    .try_touch = Relancez, et suivez le glissement sur trois rebonds avec « Pause au prochain rebond », dans le Labo. Puis mettez l’accroche à 0 (Monde) et relancez.

scene-lesson-mistake-sinking =
    .name = Erreur : la balle qui coule
    .description = Le fantôme rouge retourne sa vitesse dès qu’il est dehors.
    .text = Le défaut : le fantôme fait v += a, puis p += v, et retourne v quand il est dehors. Il le fait trop tard, sous le sol, et chaque sommet est un peu plus bas. Vers 88 s, un pas ne suffit plus à le sortir : il se retourne encore, et coule. Le remède : reculer jusqu’au contact, et ne rebondir qu’en allant vers le mur.
    .try = Augmentez la vitesse de lecture (1,00×, près de la ligne de temps), et attendez 88 s.
    .try_touch = Augmentez la vitesse de lecture (1,00×, dans le Labo), et attendez 88 s.

scene-lesson-mistake-tunnelling =
    .name = Erreur : à travers le mur
    .description = Le fantôme rouge ne cherche un chevauchement qu’après s’être déplacé.
    .text = Le défaut : le fantôme saute de point en point, et regarde à chacun s’il chevauche un mur. Un saut plus long que la balle peut franchir un mur mince sans le toucher. Le remède : tester tout le trajet de l’ancienne position à la nouvelle, ou avancer par pas plus petits que la balle.
    .try = Relancez, mettez en pause, et avancez avec la flèche droite quand ils arrivent au mur.
    .try_touch = Relancez, mettez en pause, et avancez avec le bouton pas à pas du Labo quand ils arrivent au mur.

scene-lesson-mistake-new-vx =
    .name = Erreur : faux à 45 degrés
    .description = Le fantôme rouge calcule son nouveau vy avec son nouveau vx.
    .text = Le défaut : le fantôme change d’abord vx, puis se sert de ce nouveau vx pour trouver vy. Sur un mur droit, cela marche par chance. À 45°, (−5 ; 0) devient (0 ; 0) au lieu de (0 ; 5), et il s’arrête net. Le remède : calculer le produit scalaire une seule fois, avec l’ancienne vitesse, puis changer les deux.
    .try = Comparez le code du Labo au vôtre. Votre produit scalaire est-il gardé dans une variable ?

scene-lesson-mistake-acos =
    .name = Erreur : acos sans normaliser
    .description = Le fantôme rouge donne à acos un produit scalaire brut.
    .text = Le défaut : le fantôme calcule acos(V1·V2), en pixels par image. Tant qu’il est rapide, le produit dépasse 1, acos donne NaN, et il rate tous les vrais virages. Une fois lent, le produit est proche de 0, soit 90°, et il s’inverse en ligne droite. Le remède : diviser d’abord par les deux longueurs.
    .try = Regardez la roue rouge au premier mur, puis quand elle a ralenti.

scene-level-bank-1 =
    .name = Par le plafond
    .description = Faites passer la balle par-dessus le mur, jusqu’au but vert.
    .hint = Visez le plafond au-dessus du mur. Les points montrent où elle ira.

scene-level-bank-2 =
    .name = Miroirs
    .description = Contournez le danger par les deux murs inclinés.
    .hint = Un mur à 45° fait tourner la balle d’un angle droit. Partez presque tout droit vers le haut.

scene-level-bank-3 =
    .name = Atterrissage en douceur
    .description = Servez-vous de l’amortisseur pour passer à plat sous l’obstacle.
    .hint = Un amortisseur prend la vitesse en travers, et laisse la vitesse le long.

scene-level-bank-4 =
    .name = Trampoline
    .description = Atteignez le but perché avec l’aide du trampoline.
    .hint = Le tir est trop faible pour y arriver seul. Envoyez-le sur le trampoline.

scene-level-bank-5 =
    .name = Ascenseur à ressort
    .description = Prenez le ressort pour monter au but, derrière vous.
    .hint = Un ressort relance toujours pareil, quelle que soit l’arrivée. Seul l’endroit compte.

scene-level-bank-6 =
    .name = Le moulin
    .description = Évitez la pale qui tourne, en passant par le plafond.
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
    .hint = Le premier mur l’éloigne, et le second la ramène par-dessous.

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
    .description = Menez 10 des 14 balles au but, en contournant le danger.
    .hint = Elles virent large. Gardez le pointeur juste devant elles.

scene-level-shepherd-2 =
    .name = Slalom
    .description = Menez 12 des 16 balles à travers les portes.
    .hint = Ralentissez avant chaque virage, en gardant le pointeur près d’elles.

scene-level-shepherd-3 =
    .name = À travers le moulin
    .description = Faites passer 14 des 20 balles au-delà de la pale qui tourne.
    .hint = La pale ne fait que pousser. Contournez-la dans le sens où elle tourne.

scene-level-shepherd-4 =
    .name = La ruée
    .description = Elles sont rapides, maintenant. Menez-en 18 sur 24 le long de la spirale.
    .hint = Gardez-les contre les murs, qui sont sans danger, et loin des dents.

scene-level-wheels-1 =
    .name = Dans quel sens ?
    .description = Réglez l’angle d’inversion pour que la roue arrive en tournant comme le montre le but.
    .hint = Elle part dans le sens horaire, et s’inverse à chaque virage plus grand que l’angle.

scene-level-wheels-2 =
    .name = Trois virages
    .description = Arrivez en tournant dans le bon sens. Les gemmes ont aussi des flèches.
    .hint = Cherchez, pour chaque gemme, combien d’inversions doivent la précéder.

scene-level-wheels-3 =
    .name = Quatre virages
    .description = Trouvez l’angle qui convient au but et aux deux gemmes.
    .hint = Classez les virages par taille. La réponse se trouve entre deux d’entre eux.

scene-level-wheels-4 =
    .name = À vue d’œil
    .description = Les derniers virages ne sont pas montrés. Estimez-les, ou apprenez d’un essai.
    .hint = Un rebond rasant est un petit virage, et un choc de face fait 180°.

scene-rally =
    .name = Échange
    .description = Gardez la balle hors de la fosse, et dirigez-la vers les gemmes. Chaque manche va plus vite.

scene-welcome =
    .name = Rebonds et virages
    .description = K règle la hauteur des rebonds. Un virage assez serré inverse une roue.

scene-welcome-upright =
    .name = Rebonds et virages
    .description = K règle la hauteur des rebonds. Un virage assez serré inverse une roue.

scene-pinball =
    .name = Flipper
    .description = Gardez la bille en jeu, et abattez toutes les cibles. Celle du haut la divise en trois.

scene-breakout =
    .name = Casse-briques
    .description = Cassez toutes les briques. Le bord de la raquette renvoie de côté, et certaines briques divisent la balle.

scene-growing-ball =
    .name = La balle qui remplit son anneau
    .description = Chaque rebond la grossit un peu, et le suivant vient donc un peu plus tôt.

scene-splitting-ball =
    .name = D’une à des milliers
    .description = Chaque rebond fait deux balles d’une seule. Douze rebonds plus tard, elles sont plus de 4 000.

scene-cascade =
    .name = Cascade
    .description = Cassez toutes les cibles cerclées avec les tirs que vous avez. Huit tableaux, et un bonus après chacun.

scene-lesson-collisions =
    .name = Chocs élastiques et inélastiques
    .description = La quantité de mouvement se conserve toujours. L’énergie cinétique, seulement à K = 1.
    .text = La quantité de mouvement d’un corps est p = m v, et son énergie cinétique E = m v² / 2. Dans un choc, l’un gagne la quantité de mouvement que l’autre perd. Ils s’écartent K fois aussi vite qu’ils se sont approchés.
    .try = Sous Corps, saisissez d’autres masses et vitesses. Pouvez-vous les arrêter net tous les deux ?
    .question_1 = Chacun fait 1 kg. A heurte B à 2 m/s, avec K = 1. À quelle vitesse va A ensuite ?
    .explanation_1 = A s’arrête : B prend toute sa quantité de mouvement et toute son énergie. Le choc est élastique.
    .question_2 = De même avec K = 0 : ils ne se séparent pas. À quelle vitesse continuent-ils ?
    .explanation_2 = Les mêmes 2 kg·m/s entraînent maintenant 2 kg. Le choc est parfaitement inélastique.
    .question_3 = A part avec 2 J. À K = 0, quelle énergie cinétique reste-t-il aux deux ?
    .explanation_3 = Une vitesse moitié donne à chacun un quart de l’énergie. Dans de vrais corps, le reste devient chaleur.
    .question_4 = Avec K = 0,5, ils s’écartent à 1 m/s. À quelle vitesse va B ?
    .explanation_4 = Leurs vitesses ont pour somme 2 m/s et pour différence 1 m/s : elles valent 0,5 et 1,5.

scene-lesson-masses =
    .name = Masses inégales, et pi
    .description = Le léger rebondit sur le lourd, et deux blocs comptent pi.
    .text = À K = 1, un corps de masse M et de vitesse v qui en heurte un de masse m au repos le lance à 2 M v / (M + m). Lui-même continue à (M − m) v / (M + m). Le nombre au-dessus d’un bloc compte ses chocs.
    .try = Mettez en pause et relancez. Sous Corps, donnez à B 400 kg, puis 900 kg. Comment le compte croît-il avec la masse ?
    .question_1 = B, de 3 kg, heurte A, de 1 kg, à 1 m/s. À quelle vitesse part A, en valeur absolue ?
    .explanation_1 = 2 × 3 / (3 + 1) = 1,5 : plus vite que B n’est venu. Si lourd que soit B, A n’atteint jamais le double.
    .question_2 = Maintenant B fait 1 kg, et A 3 kg. Que fait B après le choc ?
    .choice_2_1 = Il continue, moins vite
    .choice_2_2 = Il s’arrête
    .choice_2_3 = Il rebondit en arrière
    .explanation_2 = M − m est négatif : B repart en arrière, comme une balle sur un mur.
    .question_3 = Chacun fait 1 kg. Combien de chocs A subit-il, contre B et contre le mur ?
    .explanation_3 = B s’arrête et lance A. Le mur renvoie A. Puis A s’arrête et lance B.
    .question_4 = B fait 100 kg. Combien de chocs A subit-il maintenant ?
    .explanation_4 = Chaque choc ne prend à B qu’un peu de sa quantité de mouvement. D’abord 3, puis 31 : ces chiffres vous disent-ils quelque chose ?
    .question_5 = B fait 10 000 kg. Combien de chocs ?
    .explanation_5 = Les chiffres de pi. L’énergie maintient les deux vitesses sur un cercle, que les chocs parcourent à pas égaux.

scene-lesson-center-of-mass =
    .name = Le centre de masse
    .description = Un point va tout droit, quoi que les deux se fassent.
    .text = Le centre de masse, la marque à damier, est la moyenne des positions, chacune comptée selon sa masse. Sa vitesse est la quantité de mouvement totale divisée par la masse totale. Seule une action extérieure, comme un mur, peut la changer.
    .try = Cochez « Le suivre » dans le labo, et relancez. Que vaut, vue de là, la somme des deux quantités de mouvement ?
    .question_1 = Le centre part de x = −2 m, à 0,5 m/s. A et B vont se heurter. Quel est son x après 4 s ?
    .explanation_1 = −2 + 0,5 × 4 = 0. Les deux corps ont dévié, mais leur centre a continué comme si de rien n’était.
    .question_2 = Avec K = 0, le choc prend l’essentiel de l’énergie. Que devient la vitesse du centre ?
    .choice_2_1 = Elle diminue
    .choice_2_2 = Elle ne change pas
    .choice_2_3 = Elle augmente
    .explanation_2 = Un choc ne peut prendre que l’énergie du mouvement par rapport au centre.
    .question_3 = Maintenant A a 1 kg et vx = 1 m/s, et B 3 kg et vx = −1 m/s. Que vaut le vx du centre après le choc ?
    .explanation_3 = (1 × 1 − 3 × 1) / 4 = −0,5, avant le choc comme après.

scene-lesson-speeds =
    .name = Les vitesses se répartissent
    .description = 6 000 disques partent à la même vitesse.
    .text = Un gaz, ce sont de nombreux petits corps en chocs élastiques. Sa température, kT, est l’énergie cinétique moyenne de l’un d’eux. Les barres comptent les disques à chaque vitesse. Les tirets sont la courbe de Maxwell et Boltzmann.
    .try = Lisez sur l’axe la vitesse du pic. Chauffez le gaz jusqu’à environ 2 J, soit quatre fois plus. Que devient-elle ?
    .question_1 = Chaque disque part à 1 m/s, et K = 1. Quelles sont leurs vitesses après 4 s ?
    .choice_1_1 = Toutes encore 1 m/s
    .choice_1_2 = Uniformes de 0 à 2 m/s
    .choice_1_3 = Une bosse à longue queue rapide
    .explanation_1 = Un choc de côté accélère un disque et ralentit l’autre. Tout départ aboutit à cette courbe.
    .question_2 = La température part de 0,5 J. Que vaut-elle une fois les vitesses réparties ?
    .explanation_2 = Les chocs ne font que partager l’énergie : sa moyenne reste.
    .question_3 = L’énergie moyenne reste. Que devient la vitesse moyenne ?
    .explanation_3 = L’énergie varie comme v² : quelques disques rapides en gardent beaucoup, et la plupart vont à moins de 1 m/s. La théorie donne 0,886.

scene-lesson-boyle =
    .name = La loi de Boyle-Mariotte
    .description = 10 000 disques tambourinent sur un piston.
    .text = Chaque rebond pousse un peu une paroi. La pression est la somme de ces poussées, par mètre de paroi et par seconde. Ici la température est maintenue, et le gaz part d’une aire de 60 m² et d’une pression proche de 100 N/m.
    .try = Décochez « Température fixe », puis poussez et tirez le piston. La page Énergie montre son travail.
    .question_1 = La pression est proche de 100 N/m. Le piston va réduire l’aire de moitié, à température constante. Que vaudra-t-elle ?
    .explanation_1 = Deux fois plus serrés, les disques frappent deux fois plus souvent : P × A ne change pas. La place qu’ils occupent ajoute un peu.
    .question_2 = Et au quart de l’aire, 15 m² ?
    .explanation_2 = Quatre fois plus, et un dixième en sus. Plus un gaz réel est tassé, plus il dépasse la loi.
    .question_3 = Maintenant, la moitié de l’aire et le double de la température. Que vaudra la pression ?
    .explanation_3 = Plus rapides, les disques frappent plus fort et plus souvent. Le tout donne la loi des gaz : P × A = N × kT.

scene-lesson-diffusion =
    .name = La diffusion
    .description = Des disques rapides se mélangent lentement.
    .text = Rien ne pousse deux gaz à se mélanger. Chaque disque erre, et tourne à chaque choc. Le nombre dans la moitié droite compte ses disques jaunes. Les barres comptent ceux qui longent le sol.
    .try = Relancez, décochez « Les corps se heurtent entre eux », et retirez la cloison. Combien de temps prend le mélange ?
    .question_1 = La cloison disparaît. En 2 s, un disque parcourt environ 18 m. Combien des 1 000 jaunes sont alors à droite ?
    .explanation_1 = Un disque tourne tous les 30 cm environ. Une telle marche met quatre fois plus de temps pour aller deux fois plus loin.
    .question_2 = Et après 25 s ?
    .explanation_2 = Environ la moitié. Des disques traversent toujours, mais autant reviennent. Ils ne se trient plus jamais.

scene-gas-lab =
    .name = Deux gaz
    .description = 20 000 disques. Ouvrez le labo pour retirer la cloison, les chauffer ou déplacer le piston.
    .label_1 = Léger et chaud
    .label_2 = Lourd et froid

scene-clip-rings =
    .name = Sortir des anneaux
    .description = Un anneau casse au huitième coup. La balle trouvera-t-elle la brèche avant ?
    .label_1 = Va-t-elle sortir ?

scene-clip-growth =
    .name = Elle grossit à chaque note
    .description = Chaque rebond la grossit, et l’air accélère.
    .label_1 = Chaque rebond la fait grossir

scene-clip-race =
    .name = Course de billes
    .description = Six couleurs, un seul tube. Choisissez la vôtre avant le départ.
    .name_1 = Rouge
    .name_2 = Orange
    .name_3 = Jaune
    .name_4 = Vert
    .name_5 = Bleu
    .name_6 = Violet

scene-clip-splits =
    .name = Divisions en chaîne
    .description = Chaque rebond fait deux balles d’une, jusqu’à ce qu’un plancher cède.
    .label_1 = Au début, une seule
