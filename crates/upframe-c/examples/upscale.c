// Renders sliding stripes at half size, upscales them, and passes the result through the colour bridge.
//
//     cc upscale.c $(pkg-config --cflags --libs upframe) -lm

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <upframe.h>

enum { FRAMES = 24 };
static const float SPEED = 0.002f; // widths of the picture in each frame

static void check(UpframeStatus status) {
    if (status != UPFRAME_STATUS_OK) {
        fprintf(stderr, "upframe: %s\n", upframe_last_error());
        exit(1);
    }
}

static UpframeImage allocate(UpframeSize size, uint32_t channels) {
    size_t length = (size_t)size.width * size.height * channels * sizeof(float);
    return (UpframeImage){sizeof(UpframeImage), calloc(1, length), length, size, .channels = channels};
}

// Draws the scene with each pixel sampled at `jitter` from its centre.
static void render(const UpframeImage *colour, int index, UpframeCameraJitter jitter) {
    float *pixel = colour->pixels, width = (float)colour->size.width;
    for (uint32_t y = 0; y < colour->size.height; y++) {
        for (uint32_t x = 0; x < colour->size.width; x++, pixel += 3) {
            float u = (x + 0.5f + jitter.x) / width - SPEED * index, v = (y + 0.5f + jitter.y) / width;
            pixel[0] = pixel[1] = pixel[2] = 0.5f + 0.4f * sinf(150 * u + 60 * v);
        }
    }
}

static double difference(const UpframeImage *a, const UpframeImage *b) {
    const float *left = a->pixels, *right = b->pixels;
    size_t count = a->length / sizeof(float);
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += fabsf(left[i] - right[i]);
    return sum / count;
}

// Stands in for an image model.
static bool darken(void *factor, const UpframeImage *proxy, const UpframeImage *answer) {
    const float *from = proxy->pixels;
    float *to = answer->pixels;
    for (size_t i = 0; i < proxy->length / sizeof(float); i++) to[i] = from[i] * *(float *)factor;
    return true;
}

int main(void) {
    UpframePlan plan = {.struct_size = sizeof plan};
    check(upframe_plan_new(UPFRAME_MODE_PERFORMANCE, (UpframeSize){192, 108}, &plan));
    UpframeImage colour = allocate(plan.render, 3), depth = allocate(plan.render, 1), motion = allocate(plan.render, 2);
    UpframeImage picture = allocate(plan.output, 3), other = allocate(plan.output, 3);
    for (size_t i = 0; i < (size_t)plan.render.width * plan.render.height; i++) {
        ((float *)depth.pixels)[i] = 5;
        ((float *)motion.pixels)[2 * i] = -SPEED * plan.render.width; // it moves right, so it was to the left
    }

    UpframeUpscaler *upscaler;
    check(upframe_temporal_new(UPFRAME_DEVICE_CPU, 0, &upscaler));
    for (int index = 0; index < FRAMES; index++) {
        UpframeCameraJitter jitter = upframe_jitter_halton(index, plan.jitter_phases);
        render(&colour, index, jitter);
        UpframeFrame frame = {sizeof frame, .colour = &colour, .linear_depth = &depth, .motion = &motion};
        frame.jitter_offset = upframe_jitter_offset(jitter);
        check(upframe_upscale(upscaler, &frame, &picture));
    }
    upframe_upscaler_free(upscaler);
    render(&other, FRAMES - 1, (UpframeCameraJitter){0, 0});
    double error = difference(&picture, &other);
    printf("Upframe %s: the picture is %.4f from a full-size render\n", upframe_version(), error);

    UpframeBridge *bridge;
    check(upframe_bridge_new(UPFRAME_DEVICE_CPU, &bridge));
    float factor = 0.9f;
    UpframeFrame finished = {sizeof finished, .colour = &picture, .exposure = 1};
    check(upframe_bridge_enhance(bridge, &finished, darken, &factor, &other));
    upframe_bridge_free(bridge);
    double edit = difference(&picture, &other);
    printf("The model changed it by %.4f\n", edit);

    free(colour.pixels), free(depth.pixels), free(motion.pixels), free(picture.pixels), free(other.pixels);
    return error < 0.05 && edit > 0.05 ? 0 : 1;
}
