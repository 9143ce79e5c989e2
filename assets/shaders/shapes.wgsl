// Draws each shape of the canvas on one quad. Edges are smoothed from the distance to the outline.
// The forms and their fields are described in src/app/view/canvas.rs.
//
// A software renderer runs every branch for every pixel. So the forms share their work, and the
// fragment stage has no trigonometry. Large shapes get a pipeline that has only their form.

const DISC = 0u;
const RECTANGLE = 1u;
const STAR = 2u;
const WHEEL = 3u;
const TRACK = 4u;
const ARC = 5u;
const SECTOR = 6u;
const TIP = 7u;
const SPINNER = 8u;
const BALL = 9u;
const BLOCK = 10u;
const GLOW = 11u;
const STREAK = 12u;
const TRIANGLE = 13u;
const ANY = 255u;

const TAU = 6.2831853;

override ONLY_FORM: u32 = ANY;
// With any sides, the vertices are those of a ring round an arc's stroke, and not those of a quad.
override RING_SIDES: u32 = 0u;

// The target's width and height in points, then pixels per point.
@group(0) @binding(0) var<uniform> screen: vec4<f32>;

struct Instance {
    @location(0) center_and_half_size: vec4<f32>,
    @location(1) angle_detail_phase: vec3<f32>,
    @location(2) color: vec4<f32>,
    @location(3) form: u32,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // In pixels, from the shape's centre and along its own axes.
    @location(0) at: vec2<f32>,
    @location(1) @interpolate(flat) half_size_detail_phase: vec4<f32>,
    // The cosine and sine of its angle, and of a track's phase or else its detail.
    @location(2) @interpolate(flat) turns: vec4<f32>,
    @location(3) @interpolate(flat) color: vec4<f32>,
    @location(4) @interpolate(flat) form: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, shape: Instance) -> Fragment {
    let corner = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let scale = screen.z;
    let detail_phase = shape.angle_detail_phase.yz;
    let angles = vec2(shape.angle_detail_phase.x, select(detail_phase.x, detail_phase.y, shape.form == TRACK));
    let turns = vec4(cos(angles), sin(angles)).xzyw;
    // Anything thinner than a pixel would flicker as it moves.
    let half_size = max(shape.center_and_half_size.zw * scale, vec2(0.5));
    var at = corner * (half_size + 0.5);
    if RING_SIDES > 0u {
        let sides = max(RING_SIDES, 3u);
        let angle = TAU * f32((index >> 1u) % sides) / f32(sides);
        let inner = max(half_size.x - 2.0 * detail_phase.y * scale - 1.0, 0.0);
        let outer = (half_size.x + 1.0) / cos(0.5 * TAU / f32(sides));
        at = vec2(cos(angle), sin(angle)) * select(inner, outer, corner.x > 0.0);
    }
    let of_triangle = select(shape.center_and_half_size.zw * f32(index), detail_phase, index > 1u);
    let point = shape.center_and_half_size.xy + select(rotated(at, turns.xy) / scale, of_triangle, shape.form == TRIANGLE);

    let srgb = shape.color.rgb;
    let linear = select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb < vec3(0.04045));
    return Fragment(
        vec4((point / screen.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0),
        at,
        vec4(half_size, detail_phase),
        turns,
        vec4(linear, shape.color.a),
        shape.form,
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let at = in.at;
    let size = in.half_size_detail_phase.xy;
    let detail = in.half_size_detail_phase.z;
    let phase = in.half_size_detail_phase.w;
    let scale = screen.z;
    let form = select(ONLY_FORM, in.form, ONLY_FORM == ANY);
    let least = min(size.x, size.y);
    let mirrored = vec2(at.x, abs(at.y));

    // A squashed disc is an ellipse.
    let unit = at / size;
    let reach = length(unit);
    let disc = (reach - 1.0) * least;
    let rounded = rectangle(at, size, select(detail * scale, least, form == TRACK));
    let past_end = select(cross2(in.turns.zw, mirrored), -1.0, detail >= 3.14);

    // The light stays at the upper left, however a body turns.
    let upright = rotated(unit, in.turns.xy);
    let from_light = distance(upright, vec2(-0.16, -0.22));
    let roundness = mix(0.62, 1.04 - 0.16 * from_light, cover((from_light - 0.98) * least));
    // It keeps to the rim, clear of what shows a body's turn.
    let sheen = saturate(4.0 * dot(upright, vec2(-0.6, -0.8)) - 2.7) * cover((abs(reach - 0.9) - 0.035) * least);

    // A track has a small wheel at each end.
    let lying = select(at, vec2(at.y, -at.x), size.y > size.x);
    let span = max(size.x, size.y) - least;
    let from_hub = rotated(vec2(lying.x - sign(lying.x) * span, lying.y), in.turns.zw * vec2(1.0, -1.0));
    let on_wheel = select(at, from_hub, form == TRACK) * vec2(1.0, detail);
    let wheel_radius = select(least, 0.62 * least, form == TRACK);
    let spokes = wheel(on_wheel, wheel_radius, select(phase, 1.0, form == TRACK));

    var outside = disc;
    var shade = 1.0;
    var gloss = 0.0;
    var opacity = in.color.a;
    if form == RECTANGLE {
        outside = rounded;
    } else if form == BALL {
        shade = roundness;
        let from_spot = upright + vec2(0.33, 0.42);
        gloss = 0.6 * cover((2.5 * dot(from_spot, from_spot) - 0.1) * least);
    } else if form == BLOCK {
        outside = rounded;
        let bevel = min(0.3 * least, 4.0 * scale);
        shade = mix(0.55, 1.0, cover(max(at.x + 0.6 * bevel - size.x, at.y + bevel - size.y)));
        gloss = 0.3 * cover(at.y + size.y - 0.6 * bevel);
    } else if form == STAR {
        let ray = ray(at);
        outside = dot(vec2(abs(ray.x), ray.y - size.x), vec2(0.9075, 0.42));
        shade = mix(0.68, 1.0, cover(ray.x));
    } else if form == WHEEL {
        shade = spokes.x * roundness;
        gloss = 0.55 * sheen;
    } else if form == SPINNER {
        shade = spinner(at, reach * least, least, detail) * mix(1.0, roundness, 0.5);
        gloss = 0.5 * sheen;
    } else if form == TRACK {
        outside = rounded;
        shade = max(belt(lying, span, least, rounded + least, detail, phase), spokes.x * spokes.y);
    } else if form == ARC {
        let radius = size.x - phase * scale;
        let from_end = distance(mirrored, in.turns.zw * radius);
        outside = select(abs(disc + phase * scale), from_end, past_end > 0.0) - phase * scale;
    } else if form == SECTOR {
        outside = max(disc, past_end);
    } else if form == TIP {
        outside = tip(at, size);
    } else if form == GLOW {
        let nearness = saturate(1.0 - reach);
        opacity *= nearness * nearness * (3.0 - 2.0 * nearness);
    } else if form == STREAK {
        let along = saturate(0.5 + 0.5 * unit.x);
        outside = mirrored.y - size.y * along;
        opacity *= along * along;
    } else if form == TRIANGLE {
        outside = -1.0;
    }
    return vec4(mix(in.color.rgb * shade, vec3(1.0), gloss), opacity * cover(outside));
}

// The share of a pixel that a shape covers, when the pixel's centre is this far outside it.
fn cover(outside: f32) -> f32 {
    return saturate(0.5 - outside);
}

fn cross2(a: vec2<f32>, b: vec2<f32>) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// By the angle that has this cosine and sine.
fn rotated(at: vec2<f32>, turn: vec2<f32>) -> vec2<f32> {
    return at * turn.x + vec2(-at.y, at.x) * turn.y;
}

fn rectangle(at: vec2<f32>, size: vec2<f32>, rounding: f32) -> f32 {
    let beyond = abs(at) - size + rounding;
    return length(max(beyond, vec2(0.0))) + min(max(beyond.x, beyond.y), 0.0) - rounding;
}

fn tip(at: vec2<f32>, size: vec2<f32>) -> f32 {
    let side = normalize(vec2(size.y, 2.0 * size.x));
    return max(dot(vec2(at.x - size.x, abs(at.y)), side), -size.x - at.x);
}

// The point as seen across and along the nearest of a star's five rays.
fn ray(at: vec2<f32>) -> vec2<f32> {
    var seen = vec2(abs(at.x), -at.y);
    seen = select(seen, rotated(seen, vec2(0.309, 0.951)), seen.x > 0.7265 * seen.y);
    seen = select(seen, rotated(seen, vec2(0.309, 0.951)), seen.x > 0.7265 * seen.y);
    return seen * vec2(sign(at.x), 1.0);
}

// Brightness, and cover: a rim, a hub, and two arrows that chase each other the way it turns. They
// are dark on light, or light on dark where it is `hollow`.
fn wheel(at: vec2<f32>, radius: f32, hollow: f32) -> vec2<f32> {
    let away = length(at);
    // Near enough the way round from the middle of the nearer arrow.
    let along = sign(at.x) * at.y / max(abs(at.x) + abs(at.y), 0.001) * 0.76 * radius;
    let across = abs(away - 0.48 * radius);
    let head = max(0.46 * (along - 0.5 * radius) + 0.89 * across, -along);
    let shaft = max(abs(along + 0.29 * radius) - 0.31 * radius, across - 0.09 * radius);
    let mark = cover(min(away - 0.1 * radius, min(head, shaft)));
    let lit = max(mix(1.0 - mark, mark, hollow), cover(0.82 * radius - away));
    return vec2(mix(0.04, 1.0, lit), cover(away - radius));
}

// Brightness: a darker half, which shows at any size, and a spoke between the halves. A ball whose
// mass lies further out is hollow, as a ring with its `inertia` would be.
fn spinner(at: vec2<f32>, away: f32, radius: f32, inertia: f32) -> f32 {
    let half = mix(0.42, 1.0, cover(at.y));
    let hollow = 0.78 * radius * sqrt(max(2.0 * inertia - 1.0, 0.0));
    let in_hollow = cover(away - hollow) * saturate(hollow);
    let width = clamp(0.09 * radius, 0.6, 3.0);
    let spoke = cover(select(abs(at.y), away, at.x < 0.0) - width) * saturate(0.5 * radius - 1.0);
    return mix(mix(half, 0.03, in_hollow), mix(0.03, 1.0, in_hollow), spoke);
}

// Brightness: pointed links round two wheels, `span` either side of the centre. The point is `away`
// from the line between their axles.
fn belt(at: vec2<f32>, span: f32, radius: f32, away: f32, sense: f32, turn: f32) -> f32 {
    let beyond = max(abs(at.x) - span, 0.0);
    // The distance clockwise round the belt, from the middle of its top. At the ends it is near enough.
    let round_end = (1.0 + at.y / max(beyond + abs(at.y), 0.001)) * 0.25 * TAU * radius;
    let straight = select(abs(at.x), 2.0 * span - abs(at.x), at.y > 0.0);
    let along = sign(at.x) * (select(straight, span, beyond > 0.0) + round_end);
    let whole = 4.0 * span + TAU * radius;
    let pitch = whole / round(whole / (0.6 * radius));
    let link = (along - turn * radius + sense * 1.2 * abs(away - 0.85 * radius)) / pitch;
    let joint = (abs(fract(link) - 0.5) - 0.14) * pitch;
    return mix(0.04, 1.0, cover(max(0.7 * radius - away, -joint)));
}
