//! A bounding volume hierarchy with four children a node, built once and refitted for each frame.

use glam::{Vec3A, Vec3Swizzles, Vec4};

#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3A::splat(1e18), high: Vec3A::splat(-1e18) };

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn area(self) -> f32 {
        let size = (self.high - self.low).max(Vec3A::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// Marks a child that is an item, not a node.
const LEAF: u32 = 1 << 31;
const NONE: u32 = u32::MAX;
/// From this depth on, items are halved, so that the traversal's stack cannot overflow.
const BALANCED_DEPTH: u32 = 12;
const STACK: usize = 64;

#[derive(Clone, Copy)]
struct Node {
    /// The children's low x, high x, low y, and so on.
    planes: [Vec4; 6],
    children: [u32; 4],
}

#[derive(Clone, Default)]
pub struct Bvh {
    nodes: Vec<Node>,
}

/// Orders `items` for the split with the least surface-area cost, and gives its place.
fn split(items: &mut [u32], bounds: &[Bounds]) -> usize {
    let sort = |items: &mut [u32], axis: usize| {
        let key = |i: &u32| bounds[*i as usize].low[axis] + bounds[*i as usize].high[axis];
        items.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)).then(a.cmp(b)));
    };
    let grow = |all: &mut Bounds, i: &u32| {
        *all = all.union(bounds[*i as usize]);
        Some(all.area())
    };
    let (count, mut best) = (items.len(), (f32::INFINITY, 0, 1));
    for axis in 0..3 {
        sort(items, axis);
        let after: Vec<f32> = items.iter().rev().scan(Bounds::EMPTY, grow).collect();
        for (at, before) in (1..count).zip(items.iter().scan(Bounds::EMPTY, grow)) {
            let cost = before * at as f32 + after[count - at - 1] * (count - at) as f32;
            if cost < best.0 {
                best = (cost, axis, at);
            }
        }
    }
    sort(items, best.1);
    best.2
}

impl Bvh {
    pub fn new(bounds: &[Bounds]) -> Self {
        let mut bvh = Self::default();
        bvh.add(&mut (0..bounds.len() as u32).collect::<Vec<_>>(), bounds, 0);
        bvh
    }

    fn add(&mut self, items: &mut [u32], bounds: &[Bounds], depth: u32) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node { planes: [Vec4::ZERO; 6], children: [NONE; 4] });
        let mut groups = vec![items];
        while groups.len() < 4 {
            let Some(largest) = (0..groups.len()).filter(|&i| groups[i].len() > 1).max_by_key(|&i| groups[i].len())
            else {
                break;
            };
            let group = groups.swap_remove(largest);
            let at = if depth < BALANCED_DEPTH { split(group, bounds) } else { group.len() / 2 };
            groups.extend(<[_; 2]>::from(group.split_at_mut(at)));
        }
        for (slot, group) in groups.into_iter().enumerate() {
            self.nodes[index].children[slot] = match group {
                [] => NONE,
                [item] => *item | LEAF,
                _ => self.add(group, bounds, depth + 1),
            };
        }
        index as u32
    }

    /// The same tree around items that have moved.
    pub fn refitted(&self, bounds: &[Bounds]) -> Self {
        let mut nodes = self.nodes.clone();
        let mut totals = vec![Bounds::EMPTY; nodes.len()];
        for (index, node) in nodes.iter_mut().enumerate().rev() {
            let boxes = node.children.map(|child| match child {
                NONE => Bounds::EMPTY,
                LEAF.. => bounds[(child - LEAF) as usize],
                _ => totals[child as usize],
            });
            node.planes = std::array::from_fn(|k| boxes.map(|b| [b.low, b.high][k % 2][k / 2]).into());
            totals[index] = boxes.into_iter().fold(Bounds::EMPTY, Bounds::union);
        }
        Self { nodes }
    }

    /// Calls `visit(item, limit)` for the items that a ray may meet before `limit`. It returns the new limit, and a
    /// limit of zero ends the search.
    #[inline]
    pub fn traverse(&self, origin: Vec3A, direction: Vec3A, mut limit: f32, mut visit: impl FnMut(usize, f32) -> f32) {
        let inverse = direction.recip().clamp(Vec3A::splat(-1e12), Vec3A::splat(1e12));
        let entry = [usize::from(inverse.x < 0.0), 2 + usize::from(inverse.y < 0.0), 4 + usize::from(inverse.z < 0.0)];
        let lanes = |v: Vec3A| [v.xxxx(), v.yyyy(), v.zzzz()];
        let (origin, inverse) = (lanes(origin), lanes(inverse));
        let (mut stack, mut top) = ([0u16; STACK], 1);
        while top > 0 {
            top -= 1;
            let node = &self.nodes[usize::from(stack[top % STACK])];
            let cross = |axis: usize, side: usize| (node.planes[entry[axis] ^ side] - origin[axis]) * inverse[axis];
            let near = cross(0, 0).max(cross(1, 0)).max(cross(2, 0).max(Vec4::ZERO));
            let far = cross(0, 1).min(cross(1, 1)).min(cross(2, 1).min(Vec4::splat(limit)));
            let mut met = near.cmple(far).bitmask();
            while met != 0 {
                let child = node.children[met.trailing_zeros() as usize & 3];
                met &= met - 1;
                if child < LEAF {
                    stack[top % STACK] = child as u16;
                    top += 1;
                } else if child != NONE {
                    limit = visit((child - LEAF) as usize, limit);
                    if limit == 0.0 {
                        return;
                    }
                }
            }
        }
    }
}
