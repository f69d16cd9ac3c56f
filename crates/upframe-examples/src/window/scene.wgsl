// Draws boxes with no vertex buffer, and writes what an upscaler needs: linear colour, motion and depth.

struct Shot {
    jittered: mat4x4f,
    now: mat4x4f,
    before: mat4x4f,
    seconds: vec2f,
    mip_bias: f32,
}

@group(0) @binding(0) var<uniform> shot: Shot;
@group(0) @binding(1) var tile: texture_2d<f32>;
@group(0) @binding(2) var trilinear: sampler;

struct Box {
    centre: vec3f,
    half_size: vec3f,
    turn: f32,
    colour: vec3f,
}

// Box 0 is the room, 1 to 6 circle and spin, and the rest are a ring of posts thinner than a render pixel.
fn box(index: u32, seconds: f32) -> Box {
    let i = f32(index);
    if index == 0 {
        return Box(vec3f(0, 8, 0), vec3f(12, 8, 12), 0, vec3f(0.8, 0.85, 1));
    }
    if index <= 6 {
        let angle = 1.047 * i - 0.3 * seconds;
        let centre = vec3f(2.2 * sin(angle), 1 + 0.4 * sin(seconds + 2 * i), 2.2 * cos(angle));
        return Box(centre, vec3f(0.5), i + 0.6 * seconds, 1.3 + 1.2 * cos(i + vec3f(0, 2.1, 4.2)));
    }
    return Box(vec3f(4 * sin(0.1309 * i), 0.5, 4 * cos(0.1309 * i)), vec3f(0.007, 0.5, 0.007), 0, vec3f(0.3, 0.05, 0.02));
}

fn turned(box: Box, v: vec3f) -> vec3f {
    return vec3f(cos(box.turn) * v.x + sin(box.turn) * v.z, v.y, cos(box.turn) * v.z - sin(box.turn) * v.x);
}

fn place(box: Box, corner: vec3f) -> vec4f {
    return vec4f(box.centre + turned(box, corner * box.half_size), 1);
}

struct Vertex {
    @builtin(position) position: vec4f,
    @location(0) now: vec4f,
    @location(1) before: vec4f,
    @location(2) uv: vec2f,
    @location(3) light: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let face = index / 6;
    let along = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1))[index % 6];
    let axes = array(vec3f(1, 0, 0), vec3f(0, 1, 0), vec3f(0, 0, 1));
    let normal = axes[face % 3] * select(1.0, -1.0, face >= 3);
    let across = mat2x3f(axes[(face + 1) % 3], axes[(face + 2) % 3]);
    let corner = normal + across * along;

    // Motion needs where the vertex was as well as where the camera was.
    let it = box(instance, shot.seconds.x);
    let now = place(it, corner);
    let before = place(box(instance, shot.seconds.y), corner);
    let light = it.colour * (0.35 + abs(dot(turned(it, normal), vec3f(0.3, 0.8, 0.5))));
    return Vertex(shot.jittered * now, shot.now * now, shot.before * before, (corner * it.half_size) * across + 0.5, light);
}

struct Fragment {
    @location(0) colour: vec4f,
    @location(1) motion: vec2f,
}

@fragment
fn fragment(vertex: Vertex) -> Fragment {
    // The bias picks the mip level that the output's pixels would, not the render's.
    let albedo = textureSampleBias(tile, trilinear, vertex.uv, shot.mip_bias).r;
    // `MotionConvention::CLIP_VELOCITY`. Divide here, not in the vertex shader, or perspective bends it.
    let velocity = vertex.now.xy / vertex.now.w - vertex.before.xy / vertex.before.w;
    return Fragment(vec4f(vertex.light * albedo, 1), velocity);
}
