//! How a surface point scatters light: Lambert under a GGX coat (Walter et al. 2007) with Schlick's Fresnel term.

use std::f32::consts::FRAC_1_PI;

use glam::{Vec2, Vec3A};

use super::sampler::in_cone;
use super::stage::Ray;

#[derive(Clone, Copy)]
pub struct Surface {
    /// Lifted a little off the surface, so that rays can leave from it.
    pub position: Vec3A,
    pub normal: Vec3A,
    /// Towards the viewer.
    pub view: Vec3A,
    pub diffuse: Vec3A,
    /// The reflectance straight on; zero for things that glow.
    pub specular: Vec3A,
    pub emission: Vec3A,
    pub roughness: f32,
}

#[inline]
fn fifth_power(x: f32) -> f32 {
    (x * x) * (x * x) * x
}

impl Surface {
    #[inline]
    pub fn scatters(&self) -> bool {
        self.specular != Vec3A::ZERO
    }

    #[inline]
    pub fn ray(&self, direction: Vec3A) -> Ray {
        Ray { origin: self.position, direction }
    }

    #[inline]
    pub fn mirror_ray(&self) -> Ray {
        self.ray((-self.view).reflect(self.normal))
    }

    #[inline]
    fn facing(&self) -> f32 {
        self.normal.dot(self.view).clamp(1e-4, 1.0)
    }

    #[inline]
    fn alpha(&self) -> f32 {
        (self.roughness * self.roughness).max(1e-3)
    }

    /// Roughly the share of light that the coat reflects.
    #[inline]
    pub fn specular_albedo(&self) -> Vec3A {
        let grazing = Vec3A::splat((1.0 - self.roughness) * (1.0 - self.roughness)).max(self.specular);
        self.specular.lerp(grazing, fifth_power(1.0 - self.facing())) * (1.0 - 0.5 * self.alpha() * self.roughness)
    }

    /// The reflectance times the cosine for light from `light`, and the density of visible-normal sampling there.
    #[inline]
    pub fn scatter(&self, light: Vec3A) -> (Vec3A, f32) {
        let (lit, facing) = (self.normal.dot(light), self.facing());
        if lit <= 0.0 {
            return (Vec3A::ZERO, 0.0);
        }
        let (half, a2) = ((light + self.view).normalize_or_zero(), self.alpha() * self.alpha());
        // The cross product keeps its digits near the peak, where one less the squared cosine does not.
        let off_peak = self.normal.cross(half).length_squared() * (1.0 - a2) + a2;
        let masking = |cosine: f32| cosine + (a2 + (1.0 - a2) * cosine * cosine).sqrt();
        let density = 0.5 * FRAC_1_PI * a2 / (off_peak * off_peak * masking(facing));
        let fresnel = self.specular.lerp(Vec3A::ONE, fifth_power(1.0 - half.dot(light).min(1.0)));
        ((self.diffuse * FRAC_1_PI + fresnel * (2.0 * density / masking(lit))) * lit, density)
    }

    /// The share of samples that go to the coat.
    #[inline]
    fn coat_share(&self) -> f32 {
        let coat = self.specular_albedo().element_sum() * (2.0 - self.roughness);
        coat / (coat + self.diffuse.element_sum())
    }

    /// A random direction for light to come from. The coat's visible normals are drawn from a spherical cap (Dupuy and
    /// Benyoub 2023).
    #[inline]
    pub fn sample(&self, choice: f32, random: Vec2) -> Vec3A {
        if choice >= self.coat_share() {
            return (self.normal + in_cone(self.normal, 2.0, random)).normalize_or(self.normal);
        }
        let stretch = |v: Vec3A| (self.normal * self.normal.dot(v)).lerp(v, self.alpha()).normalize_or(self.normal);
        let view = stretch(self.view);
        (-self.view).reflect(stretch(view + in_cone(self.normal, 1.0 + view.dot(self.normal), random)))
    }

    /// The reflectance times the cosine, and the density with which [`sample`](Self::sample) picks `light`.
    #[inline]
    pub fn scatter_and_density(&self, light: Vec3A) -> (Vec3A, f32) {
        let ((scattered, coat), share) = (self.scatter(light), self.coat_share());
        (scattered, share * coat + (1.0 - share) * FRAC_1_PI * self.normal.dot(light).max(0.0))
    }
}
