//! The scenes and measures, through the public interface.

mod rendering;
