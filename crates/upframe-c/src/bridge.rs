//! The colour bridge.

use std::ffi::c_void;
use std::sync::Mutex;

use upframe::colour::Bridge;
use upframe::{AnyDevice, Error, Image};

use crate::boundary::{call, create, destroy, enter, null, put};
use crate::upscaler::open;
use crate::{UpframeBridgeOptions, UpframeFrame, UpframeImage, UpframeSize, UpframeStatus, frame, image, options};

/// Shows one view's frames to an image model, and brings its answers back. It reads a frame's colour and exposures.
pub struct UpframeBridge(Mutex<Bridge<AnyDevice>>);

impl AsRef<Mutex<Bridge<AnyDevice>>> for UpframeBridge {
    fn as_ref(&self) -> &Mutex<Bridge<AnyDevice>> {
        &self.0
    }
}

/// A model. Both images are tight rows of three floats, sRGB codes from 0 to 1, and `answer` starts as a copy of
/// `proxy`. It writes the pixels of `answer` alone, returns false on failure, and must not throw or jump out.
pub type UpframeModel =
    Option<unsafe extern "C" fn(user: *mut c_void, proxy: *const UpframeImage, answer: *const UpframeImage) -> bool>;

/// Makes a bridge with the default options, on an `UpframeDevice`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_new(device: u32, bridge: *mut *mut UpframeBridge) -> UpframeStatus {
    // SAFETY: the crate's contract.
    unsafe { create("bridge", bridge, || Ok(UpframeBridge(Mutex::new(Bridge::on(open(device)?))))) }
}

/// Changes the options. Refused ones change nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_set_options(
    bridge: *mut UpframeBridge,
    options: *const UpframeBridgeOptions,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe { enter("bridge", bridge)?.set_options(options::read(options)?) })
}

/// Gives the size of the proxy for a frame of size `frame`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_model_size(
    bridge: *const UpframeBridge,
    frame: UpframeSize,
    size: *mut UpframeSize,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe { put("size", size, enter("bridge", bridge)?.options().model_size(frame.check("frame")?)?.into()) })
}

/// Writes the picture that the model is to see: sRGB codes, in any sample type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_encode(
    bridge: *mut UpframeBridge,
    frame: *const UpframeFrame,
    proxy: *const UpframeImage,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe {
        let (mut bridge, frame) = (enter("bridge", bridge)?, frame::read(frame)?);
        bridge.encode(&frame, image::output("proxy", proxy, frame::views(&frame))?)
    })
}

/// Writes the frame with the model's edit to `output`, which has the frame's size. `proxy` is what the model received,
/// and `answer` has its size or is an enlargement of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_resolve(
    bridge: *mut UpframeBridge,
    frame: *const UpframeFrame,
    proxy: *const UpframeImage,
    answer: *const UpframeImage,
    output: *const UpframeImage,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe {
        let (mut bridge, frame) = (enter("bridge", bridge)?, frame::read(frame)?);
        let (proxy, answer) = (image::input("proxy", proxy)?, image::input("answer", answer)?);
        let output = image::output("output", output, frame::views(&frame).chain([proxy, answer]))?;
        bridge.resolve(&frame, proxy, answer, output)
    })
}

/// Encodes `frame`, calls `model` with `user` on this thread, and resolves its answer into `output`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_enhance(
    bridge: *mut UpframeBridge,
    frame: *const UpframeFrame,
    model: UpframeModel,
    user: *mut c_void,
    output: *const UpframeImage,
) -> UpframeStatus {
    call(|| {
        let model = model.ok_or_else(|| null("model"))?;
        let mut run = |proxy: &Image| {
            let mut answer = proxy.clone();
            // SAFETY: both images outlive the call.
            let worked = unsafe { model(user, &proxy.view().into(), &answer.view_mut().into()) };
            if worked { Ok(answer) } else { Err(Error::invalid("model", "a failure", "an answer")) }
        };
        // SAFETY: the crate's contract.
        unsafe {
            let (mut bridge, frame) = (enter("bridge", bridge)?, frame::read(frame)?);
            bridge.enhance(&frame, &mut run, image::output("output", output, frame::views(&frame))?)
        }
    })
}

/// Gives the white point of the last frame, or 0 before the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_white_point(bridge: *mut UpframeBridge, white: *mut f32) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe { put("white", white, enter("bridge", bridge)?.white_point()?.unwrap_or(0.0)) })
}

/// With true, the next frame stands in for all later ones, so that settings can be compared on one picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_hold(bridge: *mut UpframeBridge, hold: bool) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe { enter("bridge", bridge) }.map(|mut bridge| bridge.hold(hold)))
}

/// Frees a bridge. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_free(bridge: *mut UpframeBridge) {
    // SAFETY: the crate's contract.
    unsafe { destroy(bridge) }
}
