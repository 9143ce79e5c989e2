## Units

unit-length = m
unit-speed = m/s
unit-mass = kg
unit-time = s
unit-energy = J

## Tools. A tip is also the line under the arena.

tool-spawn = Spawn
    .tip = Click to spawn  ·  drag to throw  ·  hold to pour  ·  right-click to attract
    .touch = Tap to spawn  ·  drag to throw  ·  hold to pour  ·  tap with two fingers to attract
tool-select = Select
    .tip = Click to select  ·  drag to move or throw  ·  drag a square to reshape  ·  drag round several
tool-line = Line
    .tip = Drag to draw a straight wall  ·  hold Shift for steps of 15°
tool-freehand = Freehand
    .tip = Drag to draw a wall of any shape  ·  end where you began to close it
tool-box = Box
    .tip = Drag from one corner to the other
tool-circle = Peg or ring
    .tip = Click for a peg  ·  drag out from the centre for a ring
tool-arc = Arc
    .tip = Drag along the curve, from one end to the other
tool-emitter = Emitter
    .tip = Click to place a source of bodies  ·  drag to aim it
tool-zone = Drain, goal, hazard or gem
    .tip = Drag out a rectangle that acts on each body whose centre enters it
tool-erase = Eraser
    .tip = Click or rub to erase walls and bodies
tool-tie = String
    .tip = Drag from a body to its anchor  ·  click a body to untie it
tool-pan = Move the view
    .tip = Drag to move the view  ·  the wheel zooms  ·  F fits it all in
tool-ruler = Ruler
    .tip = Drag to measure a length  ·  click to put the ruler away
tool-protractor = Protractor
    .tip = Drag from the corner of an angle, then move its arms  ·  click to put it away
snap-grid = Grid
    .tip = Snap to a grid, which gets finer as you zoom in.
snap-angles = 15°
    .tip = Snap directions to multiples of 15°. Holding Shift does the opposite.
surface-plain = Plain
    .tip = Uses the world's K and friction.
surface-trampoline = Trampoline
    .tip = Has a K above 1, so each bounce is higher than the last.
surface-spring = Spring
    .tip = Throws a body at one speed, however it arrives.
surface-damper = Damper
    .tip = Has a low K, so a body hardly bounces.
surface-rough = Rough
    .tip = Has friction of its own.
surface-belt = Belt
    .tip = Its surface moves along itself, the way that it was drawn.

## Commands

play = Play
pause = Pause
command-pause = Pause or play
command-step = One tick forward
command-step-back = One tick back
command-reset = Reset
    .tip = Puts the bodies back where they started. Walls and settings stay.
command-clear = Clear
    .tip = Removes every body.
command-slow-motion = Slow motion
command-seek = Seek on or off
command-panel = Hide or show the panel
command-help = Help
command-fit = Fit the arena in the window
command-undo = Undo
    .tip = Goes back to the moment before your last change.
command-redo = Redo
command-duplicate = Duplicate
command-delete = Delete
command-deselect = Deselect
command-new = New scene
command-open = Open…
command-save = Save
command-save-as = Save as…
command-copy = Copy the scene as text
command-paste = Paste a scene
command-copy-link = Copy link
    .tip = An address that opens this scene. The scene is in the link itself.
command-screenshot = Save a screenshot
    .tip = A PNG of the world, without the panel.
command-clip = Save a GIF of the last seconds
    .tip = Up to five seconds. A pause does not count, so you can pause first.
share-screenshot = Picture
share-clip = GIF
share-link = Copy link
command-quit = Quit
key-space = Space
key-right = Right arrow
key-left = Left arrow
help-title = Mouse and keys
hint-panel = P brings the panel back
mouse-click = Click
    .tip = Spawn a body
mouse-drag = Drag
    .tip = Throw one; Escape cancels
mouse-hold = Hold
    .tip = Pour them
mouse-right = Right click
    .tip = Set the seek target
mouse-wheel = Wheel
    .tip = Zoom at the cursor
mouse-two-fingers = Two fingers
    .tip = Zoom and move; a tap is a right click
mouse-middle = Middle drag
    .tip = Move the view

## Time

timeline = Drag back to rewind. Playing on repeats what happened, unless you change something.
timeline-short = Only { $seconds } s kept
    .tip = A whole minute of this crowd would take more than 256 MB.
timeline-ghosts = The grey paths show what happened before your change. Click to remove them.
playback-speed = Playback speed
    .tip = Playback speed. Below 1 is slow motion (S). The bounces are the same at any speed.
notice-set-aside = What you built after this moment is set aside. Undo twice to get it back.
notice-no-undo = This crowd is too large for that change to be undone.

## The panel

scene-picker = Choose a scene
untitled = Untitled scene
field-range = Drag, or click to type a value from { $least } to { $most }.
notice-not-a-number = That is not a number, so the value stays. Type digits, as in 1.5.
notice-out-of-range = “{ $name }” goes from { $least } to { $most }, so the value stays.
notice-fall-cut = A fall across the arena would now reach { $speed } m/s. The speed limit cuts it to { $limit }, which takes energy.
restitution = K (restitution)
    .tip = The share of its speed that a body keeps in a bounce. At 0 it stops dead, at 1 it loses nothing, and above 1 it gains.
own-k-nobody = Applies to every body and wall.
own-k-bodies = { $count ->
        [one] { $count } body with a dot has its own K.
       *[other] { $count } bodies with a dot have their own K.
    }
own-k-walls = { $count ->
        [one] { $count } labelled wall has its own K.
       *[other] { $count } labelled walls have their own K.
    }
own-k-both = { $count } bodies and walls have their own K.
reverse-angle = Reverse angle
    .tip = The half-angle of the green cone ahead of a wheel. A turn that leaves the cone reverses the wheel.
reverse-never = Wheels never reverse.
reverse-past = A turn of more than { $angle }° reverses a wheel.
collisions = Bodies collide with each other
    .tip = Otherwise they pass through each other, and meet only walls.
bodies = Bodies
    .tip = Scatters more of what a click spawns, or removes the newest.
bodies-count = { $count ->
        [one] { $count } body
       *[other] { $count } bodies
    }
status = { $bodies }  ·  { $frames } fps  ·  { $tick } ms a tick
status-slow = Slower than real time: { $percent }%
    .tip = The computer cannot keep up. Every bounce is still the same.

section-world = World
law = K scales
law-normal = Normal part
    .tip = The normal law: K scales only the motion across the wall, as for a real ball.
law-whole = Whole velocity
    .tip = The whole law: K scales the whole velocity, as in many Scratch games.
gravity-down = Gravity, down
    .tip = 9.81 on Earth, and 1.62 on the Moon. Below zero it pulls up.
gravity-right = Gravity, right
    .tip = Tilts the world. Below zero it pulls left.
drag = Air drag
    .tip = At 1, a coasting body keeps 37% of its speed after each second.
friction = Friction
    .tip = Slows the motion along a wall, in a bounce and in a slide. 0 is ice, and 1 is rubber.
inertia = Real spin
    .tip = How a ball's mass is spread. The further out it lies, the harder the ball is to spin up.
inertia-none = None
    .tip = It does not rotate. A wheel then turns by the reverse angle.
inertia-sphere = Sphere
    .tip = A solid ball: κ = 2/5.
inertia-disc = Disc
    .tip = A solid disc or cylinder: κ = 1/2.
inertia-shell = Shell
    .tip = A hollow ball: κ = 2/3.
inertia-hoop = Hoop
    .tip = A thin ring: κ = 1.
spin = Spin
    .tip = Counter-clockwise. Below zero it spins clockwise.
spin-needs-friction = Spin acts through friction. Raise it under World.
grip = Grip
    .tip = At 0 a spinning ball leaves a bounce rolling. At 1 its slip turns round, as a superball's does.
rolling-resistance = Rolling resistance
    .tip = Brings a rolling ball to a stop. About 0.01 on cloth, and 0.1 on grass.
max-speed = Speed limit
    .tip = No body goes faster, however much K adds.
arena = Arena
    .tip = The arena's width and height.
name = Name
description = Description

section-seek = Seek
seek-switch = Pull bodies toward a target
seek-off = A right click in the arena sets one.
seek-strength = Strength
    .tip = The pull toward the target. It is the same at any distance.
follow = Follows
follow-click = Right click
    .tip = The target stays where you right-click.
follow-cursor = Cursor
    .tip = The target follows the cursor.
tethers = Tethers
    .tip = A line from each body to the target.

section-click = What a click spawns
click-count = How many
    .tip = The bodies in one click or throw, and in each drop of a pour.
throw-plain = Plain throw
    .tip = The ball has the spin that “What a click spawns” gives it.
throw-topspin = Topspin
    .tip = A thrown ball spins forward, and leaps on when it lands.
throw-backspin = Backspin
    .tip = A thrown ball spins backward, and may come back.
click-speed = Starting speed
    .tip = In a random direction. A throw has its own speed.

section-overlays = Overlays
overlay-hitboxes = Hitboxes
    .tip = The outline that collides, whatever the body looks like.
overlay-velocity = Velocity arrows
    .tip = Blue. As long as the body's travel in a quarter of a second.
overlay-acceleration = Acceleration arrows
    .tip = Orange. Gravity, seek and drag together.
overlay-trails = Trails
    .tip = Where each body has just been.
overlay-contact = Last contact
    .tip = The latest bounce's normal, and the place that the body backed off to.
overlay-wheels = Wheel test
    .tip = A wheel's last three positions, magnified, with its cone and its turn.
overlay-counts = Bounce counts
    .tip = How many impacts each body has had.
overlay-sleep = Sleeping bodies
    .tip = Grey-blue. A body sleeps once it is wholly at rest, until something disturbs it.
overlay-budgets = In a crowd, { $trails } bodies get trails, and { $others } get other overlays.
color-by = Colour by
color-by-body = Body
    .tip = Each body has its own colour.
color-by-speed = Speed
    .tip = From blue for the slowest to gold for the fastest.
label-friction = friction { $friction }
label-reversed = { $angle }° > { $limit }°: reversed

## The inspector

inspector-body = Body { $id }
inspector-wall = Wall
inspector-several = { $count } selected
position = Position
    .tip = The x and y of its centre, from the middle of the arena, with y up.
height = Height above the floor
    .tip = From the arena's floor to the bottom of the hitbox.
velocity = Velocity
    .tip = vx and vy.
heading = Heading
    .tip = The heading, as in Scratch: 0° is up and 90° is right.
speed = Speed
    .tip = The speed along that heading.
look-ball = Ball
    .tip = Drawn as a disc.
look-block = Block
    .tip = Drawn as a rectangle.
look-star = Star
    .tip = Drawn as a star, which shows that only the hitbox collides.
look-wheel = Wheel
    .tip = Turns as it goes, and reverses at a sharp turn.
look-track = Track
    .tip = A caterpillar track, which reverses like a wheel.
hitbox = Hitbox
hitbox-circle = Circle
    .tip = Collides as a circle.
hitbox-box = Box
    .tip = Collides as an upright box.
radius = Radius
size = Size
    .tip = Width and height.
mass = Mass
    .tip = It matters only when bodies collide with each other.
own-k = Own K
    .tip = A wall's K comes first, then a body's, then the world's.
color = Colour
color-any = The next colour of the palette
color-other = Any other colour
wall-angle = Angle
    .tip = Counter-clockwise from pointing right.
wall-length = Length
wall-sweep = Part of the circle
    .tip = Less than 360° leaves a gap.
own-friction = Own friction
    .tip = It replaces the world's friction on this wall.
rope-string = String
    .tip = It pulls when taut, and never pushes.
rope-rod = Rod
    .tip = It holds its length both ways.
rope-untie = Untie
rope-anchor = Anchor
    .tip = Where its other end is fixed.
rope-k = String's K
    .tip = How much the body rebounds when the string snaps taut.
notice-tie-a-body = Drag between a body and its anchor. Pause first if it moves too fast.
own-grip = Own grip
    .tip = It replaces the world's grip on this wall.
own-rolling = Own rolling loss
    .tip = It replaces the world's rolling resistance on this wall.
belt-speed = Belt speed
    .tip = Toward the wall's last point, or counter-clockwise. Below zero it runs backward.
launch-vx = Sets vx to
    .tip = The sideways velocity that the spring gives.
launch-vy = Sets vy to
    .tip = The upward velocity that the spring gives.
wall-spins = Turns
    .tip = It turns about an axle, which the Select tool can drag.
wall-spin = Turning speed
    .tip = Counter-clockwise. Below zero it turns clockwise.
wall-slides = Slides
    .tip = It swings smoothly back and forth.
wall-slide = Slides by
    .tip = How far it goes, in x and in y.
wall-period = There and back in
emitter-rate = Rate
    .tip = Bodies a second. It skips those for which its mouth has no room.
emitter-spread = Spread
    .tip = The whole width of the fan.
emitter-limit = Stops at
    .tip = It waits while the scene has this many bodies.

## Edits that are refused

refusal-no-room = There is no room for that here. Try a smaller size, or another place.
refusal-too-crowded = These bodies do not fit side by side, so they cannot collide. Remove some first.
refusal-no-room-for-all = That many do not fit in the arena. Ask for fewer, or make what a click spawns smaller.
refusal-no-room-to-restart = The scene's first bodies no longer fit among these walls.
refusal-too-many-bodies = A scene can hold { $limit } bodies at most.
refusal-too-many-fixtures = A scene can hold { $segments } wall segments, and { $others } emitters and zones, at most.
refusal-squeezes = That would leave a body no room.
refusal-too-much-to-push = That is too far to push so many bodies at once. Move it a little at a time.
refusal-out-of-range = That is too small, or too far outside the arena.

## Files

menu-file = File
menu-recent = Recent files
scene-files = Scenes
default-file-name = my-scene
pasted-text = the pasted text
notice-saved = Saved { $file }
notice-saved-rewound = Saved this moment as { $file }. What you made after it is not in the file.
notice-copied = The scene is on the clipboard, as text.
question-save-first = Save your changes to “{ $name }” first?
question-reload = The file has changed on disk, and you have unsaved changes here.
question-save-start = This crowd does not fit in a file of { $limit } MiB. Save the walls and settings, with the bodies as the scene started?
question-recover = Rebond did not close properly, and some work was not saved.
question-recover-page = Some work from your last visit was not saved.
answer-discard = Discard
answer-keep-mine = Keep my changes
answer-reload = Reload the file
answer-save-start = Save the starting scene
answer-recover = Recover it
answer-later = Ask next time
cancel = Cancel
dismiss = Close
error-not-opened = The scene could not be opened, so this one stays. { $cause }
error-not-saved = { $file } could not be saved, and is as it was: { $cause }
error-too-large = This scene is over the size limit of { $limit } MiB.
error-nothing-to-paste = The clipboard holds no scene.
error-not-copied = The clipboard cannot be reached, so nothing was copied.
linked-text = the link
notice-link = The link is on the clipboard, and in the address bar.
notice-link-to-start = This crowd does not fit in a link. The one on the clipboard has the bodies as the scene started.
notice-making-clip = Making the GIF: { $percent }%
notice-making-clip-to-quit = Finishing the GIF before quitting: { $percent }%
notice-no-clip = There is nothing to make a GIF of yet, or the crowd is too large to record.
error-no-link = This scene is too large for a link. Save it, and send the file.
error-link-damaged = This link is damaged or cut short, so its scene was not opened. Ask for it again.
error-link-too-large = This link is too large, so its scene was not opened. Ask for the scene’s file.
error-link-unknown = This link names a scene that this version of Rebond does not have.
error-link-newer = This link is from a later version of Rebond, so its scene was not opened.
error-no-picture = The picture could not be made: { $cause }
error-no-recovery = No copy can be kept in case of a crash: { $cause }
error-set-aside = A damaged file was set aside as { $file }, and a new one started.
error-newer-file = { $file } is from a later version of Rebond. It is left alone, so changes will not be remembered.
error-unreadable-file = { $file } cannot be read, so changes will not be remembered: { $cause }
browser-open = Open
browser-overwrite = Replace
browser-places = Places
browser-drives = Drives
browser-removable = Removable drives
browser-home = Home
browser-desktop = Desktop
browser-documents = Documents
browser-downloads = Downloads
browser-music = Music
browser-pictures = Pictures
browser-videos = Videos
browser-file = File:
browser-all-files = All files
browser-exists = already exists. Replace it?
browser-no-name = Type a name.
browser-name-taken = That name is taken.

## Modes and settings

mode-sandbox = Sandbox
    .tip = Build and play freely.
mode-learn = Learn
    .tip = Short lessons on how things move and bounce.
section-preferences = Language and look
theme = Theme
theme-dark = Dark
theme-light = Light
    .tip = For projectors.
scale = Size, %
scale-too-large = The panel would not fit in this window.

## Lessons

lesson-count = Lesson { $number } of { $count }
lesson-try = Try it: { $task }
next = Next
label-ghost = ghost
vector-measure = Measure
vector-sum = Sum
vector-difference = From A to B
vector-scale = Scale
vector-normalise = Normalise
vector-factor = The number that A is multiplied by

## The lab

command-lab = Lab
    .tip = Explains a bounce, plots the motion, and accounts for the energy.
copy = Copy
lab-bounce = Bounce
lab-wheel = Wheel
lab-plots = Plots
lab-ledger = Energy
lab-next-bounce = Pause on the next bounce
    .tip = The selected body's, if one is selected. You can also click a yellow mark in the arena.
lab-next-reversal = Pause on the next reversal
    .tip = The selected wheel's, if one is selected. You can also click a yellow mark in the arena.
lab-earlier = The one before
lab-later = The one after
lab-no-bounce = The next bounce will be explained here.
lab-no-turn = No wheel has turned yet. Choose Wheel under “What a click spawns”, and throw one at a wall.
label-along = along { $speed }
label-across = across { $speed }
k-from-world = K = { $k }, the world's
k-from-body = K = { $k }, the body's own
k-from-wall = K = { $k }, the wall's own
k-from-rope = K = { $k }, the string's own
k-from-both = K = { $k }, the mean of the two bodies' { $own } and { $other }
before-and-after = { $before } before, { $after } after
heading-none = none
step-given = Arrives with
step-dot = Dot product
step-relative = Seen from what it hits
step-absolute = Seen from the arena
step-friction = takes up to { $friction } × the change across = { $grip } along the wall
step-slip = Slip
step-impulse = Impulse along, per kg
step-traction = Friction on the spinning surface
step-capped = gives at most { $limit }, which caps the impulse: the ball skids
step-gripped = gives up to { $limit }, which is enough: the ball grips
step-together = Several contacts met at this instant, and were solved together
step-rest = Comes to rest
step-share = Its share, by mass
step-share-formula = v before + the other's share of the mass × the change
step-spring = sets the velocity
step-other = It is wedged, or was lying on a trampoline
turn-in = Move in
turn-out = Move out
turn-cosine = Cosine
turn-verdict = Verdict
turn-reverses = { $angle }° is more than { $limit }°, so the wheel reverses
turn-keeps = { $angle }° is not more than { $limit }°, so it keeps its sense
code-dot-first = Use the OLD vx and vy for both
code-normalise = Divide by both lengths
code-clamp = Rounding can take it past 1
scratch-set = set [{ $name }] to ({ $value })
scratch-if = if <{ $condition }> then
scratch-sqrt = sqrt of
scratch-acos = acos of
notice-code-copied = The code is on the clipboard.
notice-table-copied = The table is on the clipboard. Paste it into a spreadsheet.
plot-height = Height
    .tip = From the arena's floor to the bottom of the selected body.
plot-speed = Speed
plot-velocity = vx, vy
plot-spin = Spin
    .tip = Counter-clockwise, for a ball that really rotates.
plot-energy = Energy
    .tip = Of all the bodies together.
plot-momentum = Momentum
    .tip = Of all the bodies together.
plot-all-bodies = All bodies
plot-empty = There is nothing to plot yet. Spawn or select a body, and let it play.
plot-export = Export CSV…
    .tip = Saves the numbers behind this plot.
plot-copy = Copies the numbers, to paste into a spreadsheet.
energy-kinetic = Kinetic
    .tip = Half the mass times the speed squared, plus any rotation.
energy-rotation = of which rotation
    .tip = κ m (ω r)² / 2, for each ball that really rotates.
energy-potential = Potential
    .tip = The weight times the height above the floor.
energy-total = Total
    .tip = Kinetic plus potential, now.
ledger-held = What the bodies have
ledger-opening = At the start
    .tip = The total when the count began.
ledger-added = What each cause has added since { $time } s
ledger-bounces = Bounces
    .tip = Impacts, trampolines, springs and moving walls.
ledger-drag = Air drag
    .tip = The speed limit counts here too.
ledger-edits = Edits
    .tip = Your changes, and bodies that come or go.
ledger-error = Unexplained
    .tip = The change in the total that the entries above do not cover. Only piles leave much.

## Sound

section-sound = Sound and effects
volume = Volume
command-mute = Mute
play-scale = Play a scale
    .tip = One note for each bounce.
reduce-motion = Reduced motion
    .tip = No sparks, ripples, squashing or flexing.
silence-not-built = This build has no sound. Start Rebond with scripts/play, or build it with --features sound.
silence-no-device = There is no sound, because no sound device was found.
silence-lost = The sound device has stopped. Start Rebond again to get the sound back.

## The game

mode-play = Play
    .tip = Levels, and the endless Rally.
chapter-bank = Bank shots
chapter-engineer = Engineer
chapter-shepherd = Shepherd
chapter-wheels = Wheels
role-drain = Drain
    .tip = Removes the bodies that enter it.
role-goal = Goal
    .tip = Where a level's bodies must go.
role-hazard = Hazard
    .tip = A body that enters it is lost.
role-gem = Gem
    .tip = A win gives one star, and the gems give the other two.
sense-any = Any body
sense-clockwise = Clockwise
    .tip = It counts only for a wheel that turns clockwise.
sense-counter-clockwise = Counter-clockwise
    .tip = It counts only for a wheel that turns counter-clockwise.
game-go = Go
    .tip = Space
game-retry = Retry
    .tip = R
game-edit = Open in the sandbox
game-back-to-editing = Back to editing
game-time-left = Time left
game-saved = Bodies in the goal, and how many are needed
game-walls-left = Walls left: { $left } of { $count }, each up to { $length } m
how-shoot = Aim with the pointer, and release to shoot  ·  or use the arrow keys and Space
    .touch = Drag to aim, and lift your finger to shoot
how-build = Drag to draw a wall  ·  drag an end to move it  ·  click it to remove it  ·  Space lets go
    .touch = Drag to draw a wall  ·  drag an end to move it  ·  tap it to remove it  ·  then press Go
how-choose = Set the slider, and press Space to let go
    .touch = Set the slider, and press Go
how-start-lead = Click to start, and lead them with the pointer
    .touch = Lead them with your finger
how-lead = They follow the pointer  ·  R retries
    .touch = They follow your finger
how-retry = R retries
    .touch = To start over, use the button in the panel
how-start-rally = Click to serve, and then drag to draw walls
    .touch = Tap to serve, and then drag to draw walls
how-rally = Drag to draw a wall  ·  two at a time, and they fade
how-paused = Paused  ·  Space or a click goes on
    .touch = Paused  ·  tap to go on
outcome-won = Well done!
outcome-more-stars = Pass through the gems for more stars.
outcome-hazard = Lost to a hazard
outcome-wrong-way = It was turning the wrong way
outcome-stopped = It stopped short
outcome-out-of-time = Out of time
outcome-rally-over = Rally over
outcome-record = A new best!
rally-stage = Stage { $stage }  ·  gems to the next: { $left }
rally-best = Best: { $score }

## Making a level

section-level = Make a level
level-switch = This scene is a level
    .tip = Draw a goal, hazards and gems with tool 9. The level starts from the scene as it stands.
level-try = Try the level
level-needs-body = It needs a body. Place one with tool 1.
level-needs-goal = It needs a goal. Choose tool 9, then Goal.
keys-go = Let go, pause, or go to the next level
keys-turn-aim = Turn the aim by half a degree
keys-remove-wall = Remove the latest wall
level-no-solution = Win it with three stars to record its solution.
level-has-solution = It has a solution, which is tried again after each change.
level-solution-defeated = The level's solution no longer wins, and will not be saved. Undo, or win again.
notice-solution-left-out = The level's solution no longer wins, so it is left out.
notice-solution-recorded = This win is now the level's solution.
level-aim = Task
level-hint = Hint
level-seconds = Time allowed
level-needed = Bodies needed
    .tip = How many must reach a goal. Otherwise all must.
level-means = What the player may do
level-shot = Aim a shot of
    .tip = The player aims the first body, which leaves at this speed.
level-preview = See ahead by
    .tip = How much of the first body's path is shown.
level-walls = Place walls
level-wall-length = Each as long as
level-wall-k = With their own K
level-choose-k = Choose K
level-k-range = From, to
level-choose-angle = Choose the reverse angle
level-lead = Lead the bodies with the pointer
