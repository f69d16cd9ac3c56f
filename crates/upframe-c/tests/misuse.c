// A careless host, to be run under AddressSanitizer: each mistake is an error that names its cause, and leaks nothing.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <upframe.h>

static int failures;

static void expect(int line, bool holds) {
    if (!holds) failures++, fprintf(stderr, "line %d failed; the last error is \"%s\"\n", line, upframe_last_error());
}

#define TRUE(condition) expect(__LINE__, condition)
#define WORKS(call) TRUE((call) == UPFRAME_STATUS_OK)
#define REFUSED(call, words) TRUE((call) == UPFRAME_STATUS_INVALID && strstr(upframe_last_error(), words))

static const UpframeSize SMALL = {8, 6}, LARGE = {16, 12};

static UpframeImage grey(UpframeSize size) {
    size_t count = (size_t)size.width * size.height * 3;
    float *pixels = malloc(count * sizeof(float));
    for (size_t i = 0; i < count; i++) pixels[i] = 0.5f;
    return (UpframeImage){sizeof(UpframeImage), pixels, count * sizeof(float), size, .channels = 3};
}

static void planning(void) {
    UpframePlan plan = {.struct_size = sizeof plan};
    WORKS(upframe_plan_new(UPFRAME_MODE_BALANCED, (UpframeSize){3840, 2160}, &plan));
    TRUE(plan.render.width == 2227 && plan.render.height == 1253);
    WORKS(upframe_plan_from_sizes(LARGE, SMALL, &plan));
    TRUE(plan.jitter_phases == 32 && plan.mip_bias == -2);
    REFUSED(upframe_plan_new(99, LARGE, &plan), "mode");
    REFUSED(upframe_plan_new(UPFRAME_MODE_DLAA, (UpframeSize){0, 9}, &plan), "output size");
    REFUSED(upframe_plan_new(UPFRAME_MODE_DLAA, LARGE, NULL), "plan: found a null pointer");
    size_t shorter = sizeof shorter;
    REFUSED(upframe_plan_new(UPFRAME_MODE_DLAA, LARGE, (UpframePlan *)(void *)&shorter), "struct_size");

    UpframeCamera camera = {sizeof camera, .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1},
                            .projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.5f, 0}};
    UpframeFrame frame = {.struct_size = sizeof frame};
    UpframeConstants constants = {.struct_size = sizeof constants};
    REFUSED(upframe_constants_new(&frame, NULL, SMALL, LARGE, &constants), "camera");
    frame.camera = &camera;
    WORKS(upframe_constants_new(&frame, &camera, SMALL, LARGE, &constants));
    TRUE(constants.camera_near == 0.5f && constants.camera_pos[2] == 5 && constants.mvec_scale[0] == 0.125f);
    TRUE(!constants.reset);

    UpframeCameraJitter jitter = {0.5f, 0};
    REFUSED(upframe_jitter_apply(jitter, NULL, SMALL, camera.projection), "projection");
    WORKS(upframe_jitter_apply(jitter, camera.projection, SMALL, camera.projection));
    TRUE(camera.projection[8] == 0.125f);
}

static void upscaling(UpframeImage colour, UpframeImage output) {
    UpframeUpscaler *upscaler;
    REFUSED(upframe_spatial_new(UPFRAME_DEVICE_CPU, 0, NULL), "upscaler");
    REFUSED(upframe_temporal_new(7, 0, &upscaler), "device");
    REFUSED(upframe_temporal_new(UPFRAME_DEVICE_CPU, NAN, &upscaler), "sharpness");
    TRUE(upscaler == NULL);
    upframe_upscaler_free(NULL);

    WORKS(upframe_denoiser_new(UPFRAME_DEVICE_CPU, 0, &upscaler));
    REFUSED(upframe_upscaler_set_preset(upscaler, 2), "preset");
    REFUSED(upframe_upscaler_set_preset(NULL, UPFRAME_PRESET_FAST), "upscaler");
    UpframeFrame frame = {.struct_size = sizeof frame};
    REFUSED(upframe_upscale(upscaler, &frame, &output), "input colour: found a null pointer");
    frame.colour = &colour;
    REFUSED(upframe_upscale(upscaler, &frame, &output), "albedo");
    frame.albedo = frame.normals = &colour;
    REFUSED(upframe_upscale(NULL, &frame, &output), "upscaler");
    REFUSED(upframe_upscale(upscaler, NULL, &output), "frame");
    REFUSED(upframe_upscale(upscaler, &frame, NULL), "output");
    REFUSED(upframe_upscale(upscaler, &frame, &colour), "memory of its own");

    UpframeImage bad;
    frame.normals = &bad;
#define SPOILT(change, words) bad = colour, change, REFUSED(upframe_upscale(upscaler, &frame, &output), words)
    SPOILT(bad.pixels = NULL, "normals pixels: found a null pointer");
    SPOILT(bad.length--, "normals pixels: found a buffer of 575 bytes");
    SPOILT(bad.pixels = (char *)bad.pixels + 1, "misaligned");
    SPOILT(bad.struct_size = 0, "normals: found a struct_size of 0");
    SPOILT(bad.channels = UINT32_MAX, "normals channels");
    SPOILT(bad.sample_type = 4, "normals sample_type");
    SPOILT(bad.row_stride = 4, "normals row stride");
    SPOILT(bad.row_stride = bad.length = SIZE_MAX, "normals length");
    SPOILT(bad.size.height--, "the render size");
    frame.normals = &colour;
    bad = output, bad.length--;
    REFUSED(upframe_upscale(upscaler, &frame, &bad), "output pixels");

    memset(output.pixels, 0, output.length);
    WORKS(upframe_upscale(upscaler, &frame, &output));
    TRUE(fabsf(((float *)output.pixels)[300] - 0.5f) < 0.05f);
    size_t bytes = 0;
    WORKS(upframe_upscaler_memory(upscaler, &bytes));
    TRUE(bytes > 0);
    upframe_upscaler_free(upscaler);
}

static bool call_back_in(void *bridge, const UpframeImage *proxy, const UpframeImage *answer) {
    TRUE(memcmp(proxy->pixels, answer->pixels, proxy->length) == 0);
    REFUSED(upframe_bridge_hold(bridge, true), "another call");
    return false;
}

static void bridging(UpframeImage proxy, UpframeImage output) {
    UpframeBridge *bridge;
    UpframeBridgeOptions options = {.struct_size = sizeof options};
    WORKS(upframe_bridge_new(UPFRAME_DEVICE_CPU, &bridge));
    REFUSED(upframe_bridge_set_options(bridge, &options), "white point");
    WORKS(upframe_bridge_options_default(&options));
    options.model_scale = 0.5f;
    WORKS(upframe_bridge_set_options(bridge, &options));
    options.curve = 3;
    REFUSED(upframe_bridge_set_options(bridge, &options), "curve");
    UpframeSize size;
    WORKS(upframe_bridge_model_size(bridge, LARGE, &size));
    TRUE(size.width == SMALL.width && size.height == SMALL.height);

    UpframeImage colour = grey(LARGE);
    UpframeFrame frame = {sizeof frame, .colour = &colour, .exposure = 0.25f};
    REFUSED(upframe_bridge_enhance(bridge, &frame, NULL, NULL, &output), "model: found a null pointer");
    REFUSED(upframe_bridge_enhance(bridge, &frame, call_back_in, bridge, &output), "model: found a failure");
    WORKS(upframe_bridge_encode(bridge, &frame, &proxy));
    REFUSED(upframe_bridge_resolve(bridge, &frame, &proxy, &output, &output), "memory of its own");
    WORKS(upframe_bridge_resolve(bridge, &frame, &proxy, &proxy, &output));
    TRUE(fabsf(((float *)output.pixels)[300] - 0.5f) < 1e-3f);
    float white;
    WORKS(upframe_bridge_white_point(bridge, &white));
    TRUE(white == 4);
    upframe_bridge_free(bridge);
    free(colour.pixels);
}

int main(void) {
    UpframeImage small = grey(SMALL), large = grey(LARGE);
    planning();
    upscaling(small, large);
    bridging(small, large);
    free(small.pixels), free(large.pixels);
    return failures > 0;
}
