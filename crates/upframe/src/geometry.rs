//! The one place where declared conventions of depth and motion become the internal form, and are made safe.
//!
//! The result is an image of motion (the last position less this one, in render pixels, y down, the camera's included,
//! without jitter), the base-2 logarithm of the distance, and the reactive mask.

use upframe_core::glam::{DVec3, DVec4, Vec2, Vec4Swizzles};
use upframe_core::{BufferKind, Camera, Frame, FrameSettings, MotionCoverage};
use upframe_kernel::{Kernel, Machine, Plan, Precision, Real, Slot, Vector, each};

use crate::pixel::overflows;
use crate::shot::Past;

/// Channel of the result: the logarithm of the distance.
pub(crate) const DEPTH: usize = 2;
/// Channel of the result: the reactive mask.
pub(crate) const REACTIVE: usize = 3;
/// That logarithm where nothing was hit.
const SKY: f32 = 32.0;
/// Motion beyond this leaves any frame, and is still a half float.
pub(crate) const FASTEST: f32 = 30000.0;

/// Whether the frame says where its pixels were in the last one.
pub(crate) fn tracks(frame: &Frame<Slot>) -> bool {
    frame.get(BufferKind::Motion).is_some() || (frame.settings.camera.is_some() && depth_buffer(frame).is_some())
}

/// Adds the pass. `before` is the last frame, or this one if there is none.
pub(crate) fn resolve(plan: &mut Plan<'_>, frame: &Frame<Slot>, before: &Past) -> Slot {
    let (settings, render) = (&frame.settings, frame.colour().size());
    let result = plan.local(render, 4, Precision::Half);
    let motion = frame.get(BufferKind::Motion).map(|&image| Motion::new(image, frame, before));
    let coverage = if motion.is_some() { settings.motion.coverage } else { MotionCoverage::WithoutCamera };
    let lens = Lens::new(settings.camera.as_ref());
    let parallax = (coverage != MotionCoverage::Everything).then(|| Parallax::new(frame, before)).flatten();
    let depth = depth_buffer(frame).map(|(image, linear)| Depth::new(image, linear, &lens, settings));
    let (reactive, sky_only) = (frame.get(BufferKind::Reactive).copied(), coverage == MotionCoverage::WithoutSky);
    plan.pass(Resolve { depth, motion, parallax, sky_only, reactive, colour: *frame.colour(), result });
    result
}

/// The depth buffer, and whether it is linear.
fn depth_buffer(frame: &Frame<Slot>) -> Option<(Slot, bool)> {
    let linear = frame.get(BufferKind::LinearDepth).map(|&image| (image, true));
    linear.or(frame.get(BufferKind::Depth).map(|&image| (image, false)))
}

/// A projection's depth as a line in *nearness*: the inverse distance under perspective, else the distance itself.
pub(crate) struct Lens {
    pub orthographic: bool,
    /// The projected depth at nearness 0, and its slope.
    pub line: [f64; 2],
    /// The projected depth at the near and the far plane.
    pub ends: [f64; 2],
}

impl Lens {
    pub fn new(camera: Option<&Camera>) -> Self {
        // With no camera, take the far plane to be at infinity. Only ratios of distances matter.
        let Some(camera) = camera else { return Self { orthographic: false, line: [0.0, 1.0], ends: [1.0, 0.0] } };
        let (p, ends) = (camera.projection.as_dmat4(), camera.depth.ends().map(f64::from));
        let orthographic = camera.is_orthographic();
        let line = if orthographic {
            [p.w_axis.z / p.w_axis.w, (p.z_axis.z / p.w_axis.w).copysign(ends[1] - ends[0])]
        } else {
            [p.z_axis.z / p.z_axis.w, p.w_axis.z / p.z_axis.w.abs()]
        };
        Self { orthographic, line, ends }
    }

    pub fn nearness(&self, projected: f64) -> f64 {
        (projected - self.line[0]) / self.line[1]
    }
}

struct Depth {
    image: Slot,
    /// The nearness is the inverse of the stored value; otherwise it is `line` of that value less `origin`.
    inverse: bool,
    line: [f32; 2],
    /// The stored value of the sky, and the sign of the way to it.
    far: [f32; 2],
    /// What is subtracted before `line`, so that precision near the far plane is not lost.
    origin: f32,
    sky_nearness: f32,
    /// The logarithm of the distance is `[1] * log2(nearness + [0])`.
    logarithm: [f32; 2],
}

impl Depth {
    fn new(image: Slot, linear: bool, lens: &Lens, settings: &FrameSettings) -> Self {
        let [near, far] = settings.resolved_depth_encoding().ends();
        let [at_near, at_far] = lens.ends.map(|end| lens.nearness(end));
        let (line, far, origin) = if linear {
            ([0.0, 1.0], [1e9, 1.0], 0.0)
        } else {
            ([at_far as f32, ((at_far - at_near) / f64::from(far - near)) as f32], [far, (far - near).signum()], far)
        };
        let (sky_nearness, logarithm) =
            if lens.orthographic { (at_far as f32, [(-at_near as f32).max(0.0), 1.0]) } else { (0.0, [0.0, -1.0]) };
        Self { image, inverse: linear && !lens.orthographic, line, far, origin, sky_nearness, logarithm }
    }

    /// The nearness, the logarithm of the distance, and whether this is the sky.
    #[inline(always)]
    fn read<M: Machine>(&self, m: &M) -> (M::F, M::F, <M::F as Real>::Mask) {
        let (stored, far) = (m.load::<1>(self.image, 0, 0)[0], m.uniforms(self.far));
        let value = stored.finite_or(0.0).within(-1e12, 1e12);
        let sky = !stored.is_finite() | !((value - far[0]) * far[1]).below(0.0);
        let nearness = if self.inverse {
            value.abs().at_least(1e-9).recip()
        } else {
            (value - m.uniform(self.origin)).mul_add(m.uniform(self.line[1]), m.uniform(self.line[0]))
        };
        let logarithm = (nearness + m.uniform(self.logarithm[0])).at_least(1e-9).log2() * m.uniform(self.logarithm[1]);
        (Real::select(sky, m.uniform(self.sky_nearness), nearness), Real::select(sky, m.constant(SKY), logarithm), sky)
    }
}

/// A buffer of motion vectors, with the way to read it.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    image: Slot,
    scale: [f32; 2],
    offset: [f32; 2],
    /// For a buffer at the output size: its texels for each render pixel, and the jitter offset.
    finer: Option<[[f32; 2]; 2]>,
}

impl Motion {
    pub fn new(image: Slot, frame: &Frame<Slot>, before: &Past) -> Self {
        let (settings, render) = (&frame.settings, frame.colour().size());
        let [size, buffer, last] = [render, image.size(), before.render].map(|size| Vec2::from(size.to_f32()));
        let [jitter, last_jitter] =
            [settings, &before.settings].map(|of| Vec2::new(of.jitter_offset.x, of.jitter_offset.y));
        let offset = if settings.motion.jittered { jitter - last_jitter * size / last } else { Vec2::ZERO };
        let scale = settings.motion.to_pixels(image.size()) * size / buffer;
        let finer = (image.size() != render).then(|| [(buffer / size).into(), jitter.into()]);
        Self { image, scale: scale.into(), offset: offset.into(), finer }
    }

    /// This pixel's motion in the internal form. One that is not finite counts as none.
    #[inline(always)]
    pub fn read<M: Machine>(&self, m: &M) -> Vector<M::F, 2> {
        let stored: Vector<_, 2> = match self.finer {
            None => m.load(self.image, 0, 0),
            Some([ratio, jitter]) => {
                let at = (m.position() + 0.5 - m.uniforms(jitter)) * m.uniforms(ratio);
                m.pick(self.image, each!(|i| at[i].floor()))
            }
        };
        let finite: Vector<_, 2> = each!(|i| stored[i].finite_or(0.0).within(-1e9, 1e9));
        (finite * m.uniforms(self.scale) + m.uniforms(self.offset)).within(-FASTEST, FASTEST)
    }
}

/// The motion of still things, from the two cameras.
pub(crate) struct Parallax {
    /// The last frame's clip x, y and w, as multiples of this frame's x, its y, 1 and the nearness.
    terms: [[f32; 3]; 4],
    half_size: [f32; 2],
    jitter: [f32; 2],
    orthographic: bool,
}

impl Parallax {
    /// `None` for a frame without a camera.
    pub fn new(frame: &Frame<Slot>, before: &Past) -> Option<Self> {
        let camera = frame.settings.camera.as_ref()?;
        let (lens, last) = (Lens::new(Some(camera)), before.settings.camera.as_ref().unwrap_or(camera));
        let matrix =
            last.projection.as_dmat4() * camera.view_to_prev_view(last) * camera.projection.as_dmat4().inverse();
        let term = |clip: DVec4| -> DVec3 { (matrix * clip).xyw() };
        let terms = [DVec4::X, DVec4::Y, DVec4::new(0.0, 0.0, lens.line[0], 1.0), DVec4::Z * lens.line[1]].map(term);
        let ([width, height], jitter) = (frame.colour().size().to_f32(), frame.settings.jitter_offset);
        let terms = terms.map(|term| term.as_vec3().into());
        let (half_size, jitter) = ([width / 2.0, -height / 2.0], [jitter.x, jitter.y]);
        Some(Self { terms, half_size, jitter, orthographic: lens.orthographic })
    }

    /// The motion of a point further along this pixel's ray, less that of the surface. `depth` is the surface's, in
    /// the internal form, and `behind` is the share of the point's distance that lies behind the surface.
    #[inline(always)]
    pub fn lag<M: Machine>(&self, m: &M, depth: M::F, behind: M::F) -> Vector<M::F, 2> {
        let nearness = if self.orthographic { depth } else { -depth }.exp2();
        let before = behind.complement();
        let further = if self.orthographic { nearness / before.at_least(0.01) } else { nearness * before };
        self.motion(m, further) - self.motion(m, nearness)
    }

    #[inline(always)]
    fn motion<M: Machine>(&self, m: &M, nearness: M::F) -> Vector<M::F, 2> {
        let half_size = m.uniforms(self.half_size);
        let now = (m.position() + 0.5 - m.uniforms(self.jitter) - half_size.abs()) / half_size;
        let terms: Vector<_, 4> = each!(|i| m.uniforms(self.terms[i]));
        let last = terms[0].scale_add(now[0], terms[1].scale_add(now[1], terms[3].scale_add(nearness, terms[2])));
        // What was behind the last camera has no history: send it out of the frame.
        let motion = (last.head().scale(last[2].at_least(1e-12).recip()) - now) * half_size;
        Vector::select(last[2].above(1e-12), motion, each!(|_| m.constant(FASTEST))).within(-FASTEST, FASTEST)
    }
}

struct Resolve {
    depth: Option<Depth>,
    motion: Option<Motion>,
    parallax: Option<Parallax>,
    /// Only the sky lacks the camera's motion.
    sky_only: bool,
    reactive: Option<Slot>,
    colour: Slot,
    result: Slot,
}

impl Kernel for Resolve {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let zero = m.constant(0.0);
        let (nearness, depth, sky) = match &self.depth {
            Some(depth) => depth.read(m),
            None => (zero, zero, zero.above(0.0)),
        };
        let mut motion = match &self.motion {
            Some(motion) => motion.read(m),
            None => Vector([zero; 2]),
        };
        if let Some(parallax) = &self.parallax {
            let camera = parallax.motion(m, nearness);
            motion = if self.sky_only { Vector::select(sky, camera, motion) } else { motion + camera };
        }
        let reactive = match self.reactive {
            Some(mask) => m.load::<1>(mask, 0, 0)[0].finite_or(0.0).within(0.0, 1.0),
            None => zero,
        };
        let reactive = Real::select(overflows(m, self.colour), m.constant(1.0), reactive);
        m.store(self.result, Vector([motion[0], motion[1], depth, reactive]));
    }
}
