// One triangle over the screen, which tone maps linear light. The surface applies the sRGB curve.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let uv = 2 * vec2f(vec2(index % 2, index / 2));
    return Corner(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let light = textureSample(picture, bilinear, corner.uv).rgb;
    return vec4f(light / (1 + light), 1);
}
