//! Writes Upframe's own scenes to a folder, each as `frames/` at 320x180 and `truth/` at 640x360 for its last frames.
//! None of them is trained on.

use std::path::PathBuf;

use upframe_core::{CameraJitter, Size, jitter_phases};
use upframe_io::{WriteOptions, write_frame, write_image};
use upframe_scenes::Scene;

const RENDER: Size = Size::fixed(320, 180);
const OUTPUT: Size = Size::fixed(640, 360);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: sequences FOLDER")?);
    let mut scenes = vec![("showcase".to_owned(), Scene::showcase()), ("room-1spp".to_owned(), Scene::room())];
    scenes.extend((1..=4).map(|seed| (format!("random-{seed}"), Scene::random(seed, OUTPUT))));
    let options = WriteOptions { overwrite: true, ..Default::default() };
    for (name, scene) in scenes {
        let traced = name.ends_with("1spp");
        for t in 0..Scene::FRAMES {
            let path = |kind: &str| folder.join(&name).join(kind).join(format!("frame.{t:04}.exr"));
            let jitter = CameraJitter::halton(t.into(), jitter_phases(RENDER, OUTPUT));
            let rendered =
                if traced { scene.path_trace(t, RENDER, jitter, 1) } else { scene.render(t, RENDER, jitter) };
            write_frame(path("frames"), &rendered.frame(), &options)?;
            if t + 2 >= Scene::FRAMES {
                let truth = if traced { scene.path_truth(t, OUTPUT, 256) } else { scene.truth(t, OUTPUT, 64) };
                write_image(path("truth"), truth.view(), &options)?;
            }
        }
    }
    Ok(())
}
