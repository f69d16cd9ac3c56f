// Upframe: super resolution, ray reconstruction and a colour bridge for rendered frames. MIT OR Apache-2.0.
// Made by cbindgen; to remake it, run: UPDATE_HEADER=1 cargo test -p upframe-c
//
// Set `struct_size` in every struct that has it, also in one that a function fills.
// A null pointer is an error unless it is said to be allowed. Nothing that you pass is kept after the call.
// An output must not share memory with an input. A handle serves one call at a time, on any thread.

#ifndef UPFRAME_H
#define UPFRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended. After a failure, `upframe_last_error` says why.
typedef enum UpframeStatus {
  // It worked.
  UPFRAME_STATUS_OK,
  // An argument was refused, or the model failed.
  UPFRAME_STATUS_INVALID,
  // The device is absent, lost or out of memory.
  UPFRAME_STATUS_DEVICE,
  // A bug in Upframe. The handle refuses further calls, and can be freed.
  UPFRAME_STATUS_INTERNAL,
} UpframeStatus;

// How the answer returns to the frame.
typedef enum UpframeBridgeMode {
  // As a guarded change to the frame's own light.
  UPFRAME_BRIDGE_MODE_COMPOSED,
  // Through the inverse of the curve, unguarded.
  UPFRAME_BRIDGE_MODE_REPLACE,
} UpframeBridgeMode;

// How to show the frame beside the result.
typedef enum UpframeCompare {
  // The result alone.
  UPFRAME_COMPARE_OFF,
  // Each in one half.
  UPFRAME_COMPARE_SIDE_BY_SIDE,
  // One picture, cut at `split`.
  UPFRAME_COMPARE_WIPE,
} UpframeCompare;

// How light is brought within 0 to 1.
typedef enum UpframeCurve {
  // Leaves a peak of up to 0.75 alone, and rolls off as Neutwo above.
  UPFRAME_CURVE_HYBRID,
  // Leaves a luminance of up to 0.75 alone, and rolls off exponentially above. It cannot be undone.
  UPFRAME_CURVE_SOFT_KNEE,
  // Takes the peak m to m / sqrt(m * m + 1).
  UPFRAME_CURVE_NEUTWO,
} UpframeCurve;

// A picture to show in place of the result.
typedef enum UpframeDebugView {
  // The result.
  UPFRAME_DEBUG_VIEW_OFF,
  // What the model saw.
  UPFRAME_DEBUG_VIEW_PROXY,
  // What it returned.
  UPFRAME_DEBUG_VIEW_ANSWER,
  // Their difference, times 20, about grey.
  UPFRAME_DEBUG_VIEW_EDIT,
} UpframeDebugView;

// The values that depth takes from the near plane to the far one.
typedef enum UpframeDepthEncoding {
  // In a frame, the camera's if there is one. Otherwise the standard one.
  UPFRAME_DEPTH_ENCODING_DEFAULT,
  // 0 to 1.
  UPFRAME_DEPTH_ENCODING_STANDARD,
  // 1 to 0.
  UPFRAME_DEPTH_ENCODING_REVERSED,
  // -1 to 1.
  UPFRAME_DEPTH_ENCODING_MINUS_ONE_TO_ONE,
} UpframeDepthEncoding;

// Where the work is done. Images are in the caller's memory either way.
typedef enum UpframeDevice {
  // A discrete GPU if there is one, else the CPU.
  UPFRAME_DEVICE_AUTO,
  // The CPU.
  UPFRAME_DEVICE_CPU,
  // The best GPU, even one that is emulated in software.
  UPFRAME_DEVICE_GPU,
} UpframeDevice;

// How much work the temporal upscaler does, and the denoiser after it has denoised.
typedef enum UpframePreset {
  // The best picture, and the default.
  UPFRAME_PRESET_QUALITY,
  // Upscales in about 0.6 of the time, for a softer picture in motion.
  UPFRAME_PRESET_FAST,
} UpframePreset;

// How stored colour values relate to light.
typedef enum UpframeEncoding {
  // sRGB for integers with three or four channels, and linear for all else.
  UPFRAME_ENCODING_DEFAULT,
  // Proportional to light.
  UPFRAME_ENCODING_LINEAR,
  // Through the sRGB curve.
  UPFRAME_ENCODING_SRGB,
} UpframeEncoding;

// How an answer smaller than the frame is used.
typedef enum UpframeEnlargement {
  // Only its difference from the proxy is enlarged.
  UPFRAME_ENLARGEMENT_MATCHED,
  // It is enlarged as it is.
  UPFRAME_ENLARGEMENT_CLASSIC,
} UpframeEnlargement;

// The filter that takes pictures to a model scale above 1 and back.
typedef enum UpframeFilter {
  // Lanczos 3.
  UPFRAME_FILTER_LANCZOS3,
  // Catmull-Rom.
  UPFRAME_FILTER_BICUBIC,
  // The mean over each pixel's rectangle.
  UPFRAME_FILTER_AREA,
} UpframeFilter;

// How much smaller than the output a frame is rendered. The numbers are Streamline's.
typedef enum UpframeMode {
  // Half of each side.
  UPFRAME_MODE_PERFORMANCE = 1,
  // 0.58 of each side.
  UPFRAME_MODE_BALANCED = 2,
  // Two thirds of each side.
  UPFRAME_MODE_QUALITY = 3,
  // A third of each side.
  UPFRAME_MODE_ULTRA_PERFORMANCE = 4,
  // Antialiasing at the output size.
  UPFRAME_MODE_DLAA = 6,
} UpframeMode;

// Which movement the motion buffer holds. The rest comes from depth and the cameras.
typedef enum UpframeMotionCoverage {
  // The camera's and the objects', at every pixel.
  UPFRAME_MOTION_COVERAGE_EVERYTHING,
  // The same, but nothing where the sky shows.
  UPFRAME_MOTION_COVERAGE_WITHOUT_SKY,
  // The objects' alone.
  UPFRAME_MOTION_COVERAGE_WITHOUT_CAMERA,
} UpframeMotionCoverage;

// The unit of a motion vector.
typedef enum UpframeMotionUnit {
  // Pixels of the motion buffer.
  UPFRAME_MOTION_UNIT_PIXELS,
  // Fractions of the frame.
  UPFRAME_MOTION_UNIT_UV,
  // Clip units: the frame is 2 wide and 2 high.
  UPFRAME_MOTION_UNIT_CLIP,
} UpframeMotionUnit;

// The type of one stored value. Integers stand for 0 to 1.
typedef enum UpframeSampleType {
  // `float`.
  UPFRAME_SAMPLE_TYPE_F32,
  // IEEE half precision.
  UPFRAME_SAMPLE_TYPE_F16,
  // `uint16_t`.
  UPFRAME_SAMPLE_TYPE_U16,
  // `uint8_t`.
  UPFRAME_SAMPLE_TYPE_U8,
} UpframeSampleType;

// Where the white point comes from.
typedef enum UpframeWhiteSource {
  // The frame's pre-exposure over its exposure, or `white_point` until a frame has one.
  UPFRAME_WHITE_SOURCE_EXPOSURE,
  // `white_point`.
  UPFRAME_WHITE_SOURCE_MANUAL,
} UpframeWhiteSource;

// Shows one view's frames to an image model, and brings its answers back. It reads a frame's colour and exposures.
typedef struct UpframeBridge UpframeBridge;

// One view's upscaler or denoiser, with its history.
typedef struct UpframeUpscaler UpframeUpscaler;

// The bridge's settings. Start from `upframe_bridge_options_default`.
typedef struct UpframeBridgeOptions {
  // `sizeof(UpframeBridgeOptions)`.
  size_t struct_size;
  // An `UpframeWhiteSource`.
  uint32_t white_source;
  // The frame value that the model sees as white, when no source gives one: 1e-4 to 1e9.
  float white_point;
  // Multiplies the white point that the exposure gives: 0.25 to 4.
  float exposure_trim;
  // An `UpframeCurve`.
  uint32_t curve;
  // An `UpframeBridgeMode`.
  uint32_t mode;
  // The model's size over the frame's: 0.25 to 2.
  float model_scale;
  // An `UpframeEnlargement`.
  uint32_t enlargement;
  // An `UpframeFilter`.
  uint32_t filter;
  // How much of the answer is used: 0 to 2.
  float detail;
  // 0 keeps the frame's colour, 1 takes the model's, and up to 4 saturates it further.
  float colour;
  // The largest factor by which luminance may rise or fall: 1 to 8.
  float guard;
  // An `UpframeDebugView`.
  uint32_t debug;
  // An `UpframeCompare`.
  uint32_t compare;
  // Where the wipe cuts: 0 to 1.
  float split;
  // How far side by side magnifies: 1 to 2.
  float zoom;
  // Puts the result on the left.
  bool swap;
  // The frame is a finished, encoded picture already: the model sees it as it is.
  bool passthrough;
  // With false the model still runs, but the output is the frame.
  bool apply;
} UpframeBridgeOptions;

// A width and a height in pixels, each from 1 to 16384.
typedef struct UpframeSize {
  // Across.
  uint32_t width;
  // Down.
  uint32_t height;
} UpframeSize;

// An image in the caller's memory, with interleaved channels and row 0 at the top. Only an output is written.
typedef struct UpframeImage {
  // `sizeof(UpframeImage)`.
  size_t struct_size;
  // The first pixel, aligned to its sample type.
  void *pixels;
  // Bytes that may be used from `pixels` on.
  size_t length;
  // Width and height.
  struct UpframeSize size;
  // 1 to 4.
  uint32_t channels;
  // An `UpframeSampleType`.
  uint32_t sample_type;
  // An `UpframeEncoding`.
  uint32_t encoding;
  // Bytes from one row to the next; 0 for rows without gaps.
  size_t row_stride;
} UpframeImage;

// A camera before jitter is applied. A matrix has its translation in floats 12, 13 and 14.
typedef struct UpframeCamera {
  // `sizeof(UpframeCamera)`.
  size_t struct_size;
  // World to camera.
  float view[16];
  // Camera to clip, with clip y up.
  float projection[16];
  // The `UpframeDepthEncoding` that `projection` gives.
  uint32_t depth;
} UpframeCamera;

// Streamline's `jitterOffset`: how far the picture moved, which is the negative of `UpframeCameraJitter`.
typedef struct UpframeJitterOffset {
  // Across.
  float x;
  // Down.
  float y;
} UpframeJitterOffset;

// A rendered frame. Only `colour` is always needed; a null buffer is absent, and zero is every field's default.
typedef struct UpframeFrame {
  // `sizeof(UpframeFrame)`.
  size_t struct_size;
  // The rendered colour, premultiplied. Its size is the render size.
  const struct UpframeImage *colour;
  // A depth buffer, in `depth_encoding`.
  const struct UpframeImage *depth;
  // Distance along the view axis; infinite or at least 1e9 where nothing was hit.
  const struct UpframeImage *linear_depth;
  // By default, where each point was in the last frame less where it is now, in render pixels with y down.
  const struct UpframeImage *motion;
  // 0 to 1: how little to trust history.
  const struct UpframeImage *reactive;
  // Diffuse albedo.
  const struct UpframeImage *albedo;
  // Specular albedo.
  const struct UpframeImage *specular_albedo;
  // Shading normals; zero where nothing was hit.
  const struct UpframeImage *normals;
  // Perceptual roughness, 0 to 1.
  const struct UpframeImage *roughness;
  // Normals, with roughness in the fourth channel.
  const struct UpframeImage *normal_roughness;
  // Motion of what is reflected.
  const struct UpframeImage *specular_motion;
  // Length of the specular ray.
  const struct UpframeImage *specular_hit_distance;
  // Transparent things to lay over the denoised colour, premultiplied.
  const struct UpframeImage *transparency_layer;
  // The opacity of that layer.
  const struct UpframeImage *transparency_opacity;
  // This frame's camera, or null. An upscaler remembers the last frame's.
  const struct UpframeCamera *camera;
  // Pixel (x, y) was sampled at (x + 0.5 - `jitter_offset.x`, y + 0.5 - `jitter_offset.y`).
  struct UpframeJitterOffset jitter_offset;
  // A factor that the renderer has already multiplied the colour by; 0 stands for 1.
  float pre_exposure;
  // The factor that takes the colour, without its pre-exposure, to display range; 0 if unknown.
  float exposure;
  // The `UpframeDepthEncoding` of `depth`.
  uint32_t depth_encoding;
  // An `UpframeMotionUnit`.
  uint32_t motion_unit;
  // An `UpframeMotionCoverage`.
  uint32_t motion_coverage;
  // The vectors' y points up.
  bool motion_y_up;
  // The vectors are this position less the last.
  bool motion_forwards;
  // Both positions were projected with their frame's jitter.
  bool motion_jittered;
  // The motion buffers have the output's size.
  bool motion_at_output_size;
  // The last frame is unrelated: a cut.
  bool reset;
} UpframeFrame;

// A model. Both images are tight rows of three floats, sRGB codes from 0 to 1, and `answer` starts as a copy of
// `proxy`. It writes the pixels of `answer` alone, returns false on failure, and must not throw or jump out.
typedef bool (*UpframeModel)(void *user, const struct UpframeImage *proxy, const struct UpframeImage *answer);

// The fields of `sl::Constants` that vary. A matrix holds the sixteen floats of an `sl::float4x4` in order.
typedef struct UpframeConstants {
  // `sizeof(UpframeConstants)`.
  size_t struct_size;
  // The projection.
  float camera_view_to_clip[16];
  // Its inverse.
  float clip_to_camera_view[16];
  // From this frame's clip space to the last frame's, for a still point.
  float clip_to_prev_clip[16];
  // Its inverse.
  float prev_clip_to_clip[16];
  // How far the jitter moved the picture.
  struct UpframeJitterOffset jitter_offset;
  // Takes a stored motion vector to fractions of the frame.
  float mvec_scale[2];
  // The camera's position in the world.
  float camera_pos[3];
  // Its upward axis in the world.
  float camera_up[3];
  // Its rightward axis in the world.
  float camera_right[3];
  // Where it looks in the world.
  float camera_fwd[3];
  // The distance to the near plane.
  float camera_near;
  // The distance to the far plane; 1e30 for one at infinity.
  float camera_far;
  // The vertical field of view in radians; zero when orthographic.
  float camera_fov;
  // The view's width over its height.
  float camera_aspect_ratio;
  // Nearer is larger in the depth buffer.
  bool depth_inverted;
  // The last frame is unrelated.
  bool reset;
  // The projection is orthographic.
  bool orthographic_projection;
  // The motion vectors carry jitter.
  bool motion_vectors_jittered;
} UpframeConstants;

// How to render for one output size.
typedef struct UpframePlan {
  // `sizeof(UpframePlan)`.
  size_t struct_size;
  // The size of the result.
  struct UpframeSize output;
  // The size to render at.
  struct UpframeSize render;
  // The smallest size for dynamic resolution.
  struct UpframeSize min;
  // The largest size for dynamic resolution.
  struct UpframeSize max;
  // The length of the jitter cycle at `render`.
  uint32_t jitter_phases;
  // What to add to the renderer's own mip bias at `render`.
  float mip_bias;
} UpframePlan;

// Where the camera samples, from each pixel's centre, in render pixels with y down.
typedef struct UpframeCameraJitter {
  // Across.
  float x;
  // Down.
  float y;
} UpframeCameraJitter;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed, in UTF-8. Never null; valid until the thread's next failure.
const char *upframe_last_error(void);

// The library's version, as "major.minor.patch".
const char *upframe_version(void);

// Makes a bridge with the default options, on an `UpframeDevice`.
enum UpframeStatus upframe_bridge_new(uint32_t device, struct UpframeBridge **bridge);

// Changes the options. Refused ones change nothing.
enum UpframeStatus upframe_bridge_set_options(struct UpframeBridge *bridge, const struct UpframeBridgeOptions *options);

// Gives the size of the proxy for a frame of size `frame`.
enum UpframeStatus upframe_bridge_model_size(const struct UpframeBridge *bridge,
                                             struct UpframeSize frame,
                                             struct UpframeSize *size);

// Writes the picture that the model is to see: sRGB codes, in any sample type.
enum UpframeStatus upframe_bridge_encode(struct UpframeBridge *bridge,
                                         const struct UpframeFrame *frame,
                                         const struct UpframeImage *proxy);

// Writes the frame with the model's edit to `output`, which has the frame's size. `proxy` is what the model received,
// and `answer` has its size or is an enlargement of it.
enum UpframeStatus upframe_bridge_resolve(struct UpframeBridge *bridge,
                                          const struct UpframeFrame *frame,
                                          const struct UpframeImage *proxy,
                                          const struct UpframeImage *answer,
                                          const struct UpframeImage *output);

// Encodes `frame`, calls `model` with `user` on this thread, and resolves its answer into `output`.
enum UpframeStatus upframe_bridge_enhance(struct UpframeBridge *bridge,
                                          const struct UpframeFrame *frame,
                                          UpframeModel model,
                                          void *user,
                                          const struct UpframeImage *output);

// Gives the white point of the last frame, or 0 before the first.
enum UpframeStatus upframe_bridge_white_point(struct UpframeBridge *bridge, float *white);

// With true, the next frame stands in for all later ones, so that settings can be compared on one picture.
enum UpframeStatus upframe_bridge_hold(struct UpframeBridge *bridge, bool hold);

// Frees a bridge. Null is allowed.
void upframe_bridge_free(struct UpframeBridge *bridge);

// Fills `constants` from a frame, which needs a camera but no buffers. A null `previous` camera counts as a cut.
enum UpframeStatus upframe_constants_new(const struct UpframeFrame *frame,
                                         const struct UpframeCamera *previous,
                                         struct UpframeSize render,
                                         struct UpframeSize output,
                                         struct UpframeConstants *constants);

// Fills `options` with the defaults.
enum UpframeStatus upframe_bridge_options_default(struct UpframeBridgeOptions *options);

// Fills `plan` for an `UpframeMode`, with the sizes that DLSS gives.
enum UpframeStatus upframe_plan_new(uint32_t mode, struct UpframeSize output, struct UpframePlan *plan);

// Fills `plan` for a render size of the caller's choice.
enum UpframeStatus upframe_plan_from_sizes(struct UpframeSize output,
                                           struct UpframeSize render,
                                           struct UpframePlan *plan);

// Where frame number `index` samples, in a cycle of `phases`: Halton (2, 3), less a half.
struct UpframeCameraJitter upframe_jitter_halton(uint64_t index, uint32_t phases);

// What to tell the upscaler about a frame that was rendered with `jitter`.
struct UpframeJitterOffset upframe_jitter_offset(struct UpframeCameraJitter jitter);

// Writes the projection to render with to `jittered`. Both matrices are 16 floats, and may be the same ones.
enum UpframeStatus upframe_jitter_apply(struct UpframeCameraJitter jitter,
                                        const float *projection,
                                        struct UpframeSize render,
                                        float *jittered);

// Makes the upscaler that needs colour alone, on an `UpframeDevice`. The sharpness is from 0 (off) to 1.
enum UpframeStatus upframe_spatial_new(uint32_t device, float sharpness, struct UpframeUpscaler **upscaler);

// As `upframe_spatial_new`, for the upscaler that needs depth, and motion or a camera. It enlarges up to three times.
enum UpframeStatus upframe_temporal_new(uint32_t device, float sharpness, struct UpframeUpscaler **upscaler);

// As `upframe_spatial_new`, for the denoiser, which needs albedo and normals. It enlarges up to three times.
enum UpframeStatus upframe_denoiser_new(uint32_t device, float sharpness, struct UpframeUpscaler **upscaler);

// Changes to an `UpframePreset`, and keeps the history. The spatial upscaler ignores it.
enum UpframeStatus upframe_upscaler_set_preset(struct UpframeUpscaler *upscaler, uint32_t preset);

// Checks `frame` and reconstructs it into `output`. A frame that is refused changes nothing.
enum UpframeStatus upframe_upscale(struct UpframeUpscaler *upscaler,
                                   const struct UpframeFrame *frame,
                                   const struct UpframeImage *output);

// Gives the bytes of working memory that it holds.
enum UpframeStatus upframe_upscaler_memory(const struct UpframeUpscaler *upscaler, size_t *bytes);

// Frees an upscaler. Null is allowed.
void upframe_upscaler_free(struct UpframeUpscaler *upscaler);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* UPFRAME_H */
