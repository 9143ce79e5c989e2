// Draws each shape of the canvas on one quad. Edges are smoothed from the distance to the outline.
// The forms and their fields are described in src/app/view/canvas.rs.

const DISC = 0u;
const SLAB = 1u;
const STAR = 2u;
const WHEEL = 3u;
const TRACK = 4u;
const ARC = 5u;
const SECTOR = 6u;
const TIP = 7u;
const SPINNER = 8u;

const TAU = 6.2831853;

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
    @location(1) @interpolate(flat) half_size: vec2<f32>,
    @location(2) @interpolate(flat) detail_phase_scale: vec3<f32>,
    @location(3) @interpolate(flat) color: vec4<f32>,
    @location(4) @interpolate(flat) form: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, shape: Instance) -> Fragment {
    let corner = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let scale = screen.z;
    // Anything thinner than a pixel would flicker as it moves.
    let half_size = max(shape.center_and_half_size.zw * scale, vec2(0.5));
    let at = corner * (half_size + 0.5);
    let point = shape.center_and_half_size.xy + rotated(at, shape.angle_detail_phase.x) / scale;

    let srgb = shape.color.rgb;
    let linear = select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb < vec3(0.04045));
    return Fragment(
        vec4((point / screen.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0),
        at,
        half_size,
        vec3(shape.angle_detail_phase.yz, scale),
        vec4(linear, shape.color.a),
        shape.form,
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let at = in.at;
    let size = in.half_size;
    let detail = in.detail_phase_scale.x;
    let phase = in.detail_phase_scale.y;
    let scale = in.detail_phase_scale.z;

    var outside = length(at) - size.x;
    var shade = 1.0;
    if in.form == SLAB {
        outside = slab(at, size, detail * scale);
    } else if in.form == DISC {
        // A squashed one is an ellipse.
        outside = (length(at / size) - 1.0) * min(size.x, size.y);
    } else {
        switch in.form {
            case STAR: {
                outside = star(at, size.x);
            }
            case WHEEL: {
                shade = wheel(vec2(at.x, at.y * detail), size.x);
            }
            case SPINNER: {
                shade = spinner(at, size.x, detail);
            }
            case TRACK: {
                let lying = select(at, vec2(at.y, -at.x), size.y > size.x);
                let radius = min(size.x, size.y);
                outside = slab(at, size, radius);
                shade = track(lying, max(size.x, size.y) - radius, radius, detail, phase);
            }
            case ARC: {
                let radius = size.x - phase * scale;
                let end = vec2(cos(detail), sin(detail));
                let mirrored = vec2(at.x, abs(at.y));
                let is_past_end = detail < 3.14 && cross2(end, mirrored) > 0.0;
                let away = select(abs(length(at) - radius), distance(mirrored, end * radius), is_past_end);
                outside = away - phase * scale;
            }
            case SECTOR: {
                if detail < 3.14 {
                    outside = max(outside, cross2(vec2(cos(detail), sin(detail)), vec2(at.x, abs(at.y))));
                }
            }
            default: {
                outside = tip(at, size);
            }
        }
    }
    return vec4(in.color.rgb * shade, in.color.a * cover(outside));
}

// The share of a pixel that a shape covers, when the pixel's centre is this far outside it.
fn cover(outside: f32) -> f32 {
    return saturate(0.5 - outside);
}

fn cross2(a: vec2<f32>, b: vec2<f32>) -> f32 {
    return a.x * b.y - a.y * b.x;
}

fn rotated(at: vec2<f32>, angle: f32) -> vec2<f32> {
    return at * cos(angle) + vec2(-at.y, at.x) * sin(angle);
}

// Turns a point into the one of `count` equal slices that lies about +x.
fn folded(at: vec2<f32>, count: f32) -> vec2<f32> {
    return rotated(at, -round(atan2(at.y, at.x) * count / TAU) * TAU / count);
}

fn slab(at: vec2<f32>, size: vec2<f32>, rounding: f32) -> f32 {
    let beyond = abs(at) - size + rounding;
    return length(max(beyond, vec2(0.0))) + min(max(beyond.x, beyond.y), 0.0) - rounding;
}

fn tip(at: vec2<f32>, size: vec2<f32>) -> f32 {
    let side = normalize(vec2(size.y, 2.0 * size.x));
    return max(dot(vec2(at.x - size.x, abs(at.y)), side), -size.x - at.x);
}

fn star(at: vec2<f32>, radius: f32) -> f32 {
    let ray = folded(vec2(-at.y, at.x), 5.0);
    return dot(vec2(ray.x - radius, abs(ray.y)), vec2(0.42, 0.9075));
}

// Brightness: a rim, a hub, and three arrows that chase each other the way it turns.
fn wheel(at: vec2<f32>, radius: f32) -> f32 {
    let away = length(at);
    let slice = folded(at, 3.0);
    let along = atan2(slice.y, slice.x) * 0.52 * radius;
    let across = away - 0.52 * radius;
    let head = tip(vec2(along - 0.24 * radius, across), vec2(0.19, 0.23) * radius);
    let shaft = slab(vec2(along + 0.14 * radius, across), vec2(0.24, 0.07) * radius, 0.0);
    let lit = min(min(0.86 * radius - away, away - 0.13 * radius), min(head, shaft));
    return mix(0.04, 1.0, cover(lit));
}

// Brightness: a darker half, which shows at any size, and a spoke between the halves. A ball whose
// mass lies further out is hollow, as a ring with its `inertia` would be.
fn spinner(at: vec2<f32>, radius: f32, inertia: f32) -> f32 {
    let half = mix(0.42, 1.0, cover(at.y));
    let hollow = 0.78 * radius * sqrt(max(2.0 * inertia - 1.0, 0.0));
    let in_hollow = cover(length(at) - hollow) * saturate(hollow);
    let width = clamp(0.09 * radius, 0.6, 3.0);
    let spoke = cover(length(vec2(min(at.x, 0.0), at.y)) - width) * saturate(0.5 * radius - 1.0);
    return mix(mix(half, 0.03, in_hollow), mix(0.03, 1.0, in_hollow), spoke);
}

// Brightness: a belt of pointed links round two wheels, `reach` either side of the centre.
fn track(at: vec2<f32>, reach: f32, radius: f32, sense: f32, turn: f32) -> f32 {
    let from_axle = vec2(at.x - clamp(at.x, -reach, reach), at.y);
    let away = length(from_axle);
    // The distance clockwise round the belt, from the middle of its top.
    let round_end = atan2(abs(from_axle.x), -at.y) * radius;
    let straight = select(min(abs(at.x), reach), 2.0 * reach - min(abs(at.x), reach), at.y > 0.0);
    let along = sign(at.x) * (select(straight, reach, from_axle.x != 0.0) + round_end);
    let belt = 4.0 * reach + TAU * radius;
    let pitch = belt / round(belt / (0.6 * radius));
    let link = (along - turn * radius + sense * 1.2 * abs(away - 0.85 * radius)) / pitch;
    let joint = (abs(fract(link) - 0.5) - 0.14) * pitch;
    let on_belt = cover(max(0.7 * radius - away, -joint));

    let hub = vec2(abs(at.x) - reach, at.y) * vec2(sign(at.x), 1.0);
    let spun = rotated(hub, -turn);
    let on_wheel = cover(length(hub) - 0.62 * radius) * wheel(vec2(spun.x, spun.y * sense), 0.62 * radius);
    return max(mix(0.04, 1.0, on_belt), on_wheel);
}
