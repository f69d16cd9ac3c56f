//! The test's side: a folder that looks like Streamline's, a script to steer it and the journal that it writes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const SCRIPT: &str = "script.json";
pub(crate) const JOURNAL: &str = "journal.jsonl";

/// A temporary folder with its own copy of the double, as `sl.interposer.dll`. Its methods panic on failure.
pub struct Double {
    folder: TempDir,
}

impl Double {
    /// `data` is the folder that holds `abi.json` and `optimal_settings.tsv`.
    pub fn install(data: impl AsRef<Path>) -> Self {
        let data = data.as_ref();
        assert!(data.join("abi.json").is_file(), "there is no abi.json in {}", data.display());
        let folder = tempfile::Builder::new().prefix("Streamline ü ").tempdir().unwrap();
        let built = std::env::current_exe().unwrap().with_file_name("libupframe_streamline_double.so");
        fs::copy(built, folder.path().join("sl.interposer.dll")).unwrap();
        fs::write(folder.path().join(SCRIPT), json!({ "data": data }).to_string()).unwrap();
        fs::write(folder.path().join(JOURNAL), "").unwrap();
        Self { folder }
    }

    /// The folder to name as Streamline's.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Changes what it does from its next call on; null undoes that.
    ///
    /// | Key | Value |
    /// |---|---|
    /// | a function's name, alone or with a feature (`slIsFeatureSupported 1001`) | the result to return |
    /// | `silent` | evaluation fails and returns 0, and the log tells `"now"` or, in the next call, `"late"` |
    /// | `instance extension`, `device extension`, `device feature` | one more to require |
    /// | `queues` | how many compute queues to require |
    /// | `render width` | the optimal width to reply with |
    pub fn set(&self, key: &str, value: impl Into<Value>) {
        let mut script = read_json(&self.folder().join(SCRIPT));
        script[key] = value.into();
        fs::write(self.folder().join(SCRIPT), script.to_string()).unwrap();
    }

    /// Every entry so far. Each has its function's name under `call`, and structs under the headers' field names.
    pub fn journal(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.folder().join(JOURNAL)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The entries of one function.
    pub fn calls(&self, name: &str) -> Vec<Value> {
        self.journal().into_iter().filter(|entry| entry["call"] == name).collect()
    }

    /// Panics if the caller has broken a rule, or has started the double and not shut it down.
    pub fn assert_clean(&self) {
        let journal = self.journal();
        let broken: Vec<_> = journal.iter().filter_map(|it| Some((&it["call"], it["violation"].as_str()?))).collect();
        assert!(broken.is_empty(), "{broken:#?}");
        let started = self.calls("slInit").iter().filter(|entry| entry["result"] == 0).count();
        assert_eq!(self.calls("slShutdown").len(), started, "shutdowns");
    }
}

pub(crate) fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}
