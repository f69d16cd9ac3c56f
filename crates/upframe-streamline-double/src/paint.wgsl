// A crude temporal upscaler that reads jitter and motion in Streamline's conventions, so that a wrong sign shows.

struct Memory {
    // Rectangles: left, top, width and height.
    colour: vec4f,
    motion: vec4f,
    output: vec4f,
    jitter: vec2f,
    motion_scale: vec2f,
    serial: f32,
    reset: f32,
    // Two pictures, used by turns.
    @align(16) history: array<vec4f>,
}

@group(0) @binding(0) var<storage, read_write> memory: Memory;
@group(0) @binding(1) var colour: texture_2d<f32>;
@group(0) @binding(2) var motion: texture_2d<f32>;
@group(0) @binding(3) var output: texture_storage_2d<OUTPUT_FORMAT, write>;

fn index(pixel: vec2f, serial: f32) -> u32 {
    let size = memory.output.zw;
    let at = vec2u(clamp(pixel, vec2f(0), size - 1));
    return (u32(serial) % 2 * u32(size.y) + at.y) * u32(size.x) + at.x;
}

fn load(image: texture_2d<f32>, rect: vec4f, pixel: vec2f) -> vec4f {
    return textureLoad(image, vec2u(rect.xy + clamp(pixel, vec2f(0), rect.zw - 1)), 0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2f(id.xy);
    if any(pixel >= memory.output.zw) {
        return;
    }
    let uv = (pixel + 0.5) / memory.output.zw;
    let now = uv * memory.colour.zw + memory.jitter - 0.5;
    let moved = load(motion, memory.motion, uv * memory.motion.zw).xy * memory.motion_scale;
    let before = (uv + moved) * memory.output.zw - 0.5;
    var fresh = vec4f(0);
    var old = vec4f(0);
    for (var i = 0; i < 4; i++) {
        let corner = vec2f(vec2(i % 2, i / 2));
        let weights = abs(1 - vec4f(corner, corner) - fract(vec4f(now, before)));
        fresh += weights.x * weights.y * load(colour, memory.colour, floor(now) + corner);
        old += weights.z * weights.w * memory.history[index(floor(before) + corner, memory.serial + 1)];
    }
    let result = select(mix(old, fresh, 0.5), fresh, memory.reset == 1);
    memory.history[index(pixel, memory.serial)] = result;
    textureStore(output, vec2u(memory.output.xy + pixel), result);
}
