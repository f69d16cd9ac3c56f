//! The process-wide state, and what every call has in common.

use std::collections::HashMap;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use serde_json::{Value, json};

use crate::evaluate::Feature;
use crate::install::{JOURNAL, SCRIPT, read_json};
use crate::memory::{Abi, Address, utf8};
use crate::paint::Vulkan;

pub const INVALID_PARAMETER: i32 = 25;
const INVALID_INTEGRATION: i32 = 19;
const OUT_OF_VRAM: i32 = 39;

/// Why a call ends early.
pub enum Stop {
    /// Streamline would return this to a correct caller too.
    Result(i32),
    /// The caller broke a rule, whether or not Streamline would notice.
    Violation(String),
}

pub type Outcome<T> = Result<T, Stop>;

pub fn ensure(rule: bool, broken: impl Display) -> Outcome<()> {
    if rule { Ok(()) } else { Err(Stop::Violation(broken.to_string())) }
}

/// The folder that this copy of the library was loaded from.
pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    // SAFETY: zero is a valid `Dl_info`, and the address lies in this library.
    let name = unsafe {
        let mut about = std::mem::zeroed();
        assert_ne!(libc::dladdr(enter as *const _, &mut about), 0);
        about.dli_fname
    };
    PathBuf::from(utf8(name as Address)).parent().unwrap().into()
});
pub static DATA: LazyLock<PathBuf> = LazyLock::new(|| read_json(&FOLDER.join(SCRIPT))["data"].as_str().unwrap().into());
pub static ABI: LazyLock<Abi> = LazyLock::new(|| Abi(read_json(&DATA.join("abi.json"))));
static WORLD: LazyLock<Mutex<World>> = LazyLock::new(Mutex::default);

#[derive(Default)]
pub struct World {
    pub script: Value,
    /// What the current call adds to the journal.
    pub entry: Value,
    /// Set between `slInit` and `slShutdown`.
    pub log: Option<extern "C" fn(u32, *const c_char)>,
    pub vulkan: Option<Vulkan>,
    /// Counts the frames' tokens. Each is this number, in place of an address.
    pub token: Address,
    /// Each viewport's last constants, and their token.
    pub constants: HashMap<usize, (Address, Value)>,
    /// The feature, viewport and options of a `SetOptions` that no evaluation has used yet.
    pub options: Option<(u32, usize, Value)>,
    pub features: HashMap<(u32, usize), Feature>,
    pub evaluations: u32,
    /// An error that the log delivers only during the next call.
    pub late_error: Option<String>,
}

impl World {
    /// Logs on another thread, as Streamline does. It waits for that, so that no test depends on timing.
    pub fn log_error(&self, message: String) {
        let Some(log) = self.log else { return };
        let message = CString::new(message).unwrap();
        std::thread::spawn(move || log(ABI.value("LogType", "eError") as u32, message.as_ptr())).join().unwrap();
    }

    pub fn vulkan(&self) -> Outcome<&Vulkan> {
        self.vulkan.as_ref().ok_or_else(|| Stop::Violation("there is no device yet".into()))
    }
}

/// Runs one call, unless the script has it fail, and writes it to the journal.
pub fn enter(name: &str, feature: Option<u32>, body: &mut dyn FnMut(&mut World) -> Outcome<()>) -> i32 {
    let (mut world, alone) = WORLD.try_lock().map_or_else(|_| (WORLD.lock().unwrap(), false), |world| (world, true));
    (world.script, world.entry) = (read_json(&FOLDER.join(SCRIPT)), json!({ "call": name, "feature": feature }));
    if let Some(error) = world.late_error.take() {
        world.log_error(error);
    }
    let keys = [name.to_owned(), format!("{name} {}", feature.unwrap_or(u32::MAX))];
    let scripted = keys.iter().find_map(|key| world.script[key].as_i64()).map(|result| result as i32);

    let in_order = ensure(world.log.is_some() != (name == "slInit"), "it is out of order with slInit or slShutdown");
    let outcome = ensure(alone, "two threads called at once").and(in_order).and_then(|()| match scripted {
        None => body(&mut world),
        Some(OUT_OF_VRAM) => body(&mut world).and(Err(Stop::Result(OUT_OF_VRAM))),
        Some(result) => {
            world.log_error(format!("the script has {name} fail"));
            Err(Stop::Result(result))
        }
    });
    let result = match outcome {
        Ok(()) => 0,
        Err(Stop::Result(result)) => result,
        Err(Stop::Violation(rule)) => {
            world.log_error(rule.clone());
            world.entry["violation"] = rule.into();
            INVALID_INTEGRATION
        }
    };
    world.entry["result"] = result.into();
    let mut journal = File::options().append(true).open(FOLDER.join(JOURNAL)).unwrap();
    journal.write_all(format!("{}\n", world.entry).as_bytes()).unwrap();
    result
}
