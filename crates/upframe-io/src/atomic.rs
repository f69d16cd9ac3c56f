//! Files that appear whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a hidden file beside `path`, then renames it. A failure leaves nothing, and an older file as it was.
pub(crate) fn write(path: &Path, bytes: &[u8], overwrite: bool) -> Result<()> {
    let folder = folder_of(path);
    std::fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let attempt = || {
        let mut builder = tempfile::Builder::new();
        // The umask applies to this, as for any new file; a temporary file's default is private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.prefix(".upframe-").suffix(".tmp").tempfile_in(folder)?;
        file.as_file_mut().write_all(bytes)?;
        // Network file systems report a full disk only now, and a power cut must not leave a name without data.
        file.as_file().sync_data()?;
        if overwrite { file.persist(path) } else { file.persist_noclobber(path) }?;
        Ok(())
    };
    attempt().map_err(|cause: io::Error| match cause.kind() {
        io::ErrorKind::AlreadyExists => Error::file(path, "the file exists; pass --force to overwrite it"),
        _ => Error::io("write", path)(cause),
    })
}
