//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, IntoInnerError};
use std::path::Path;

use crate::error::Fault;
use crate::{Error, Result};

/// A file being written.
pub(crate) type Sink = BufWriter<File>;

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has `fill` write a hidden file beside `path`, then renames it. A failure leaves nothing, and an older file as it was.
pub(crate) fn write(path: &Path, overwrite: bool, fill: impl FnOnce(&mut Sink) -> Result<(), Fault>) -> Result<()> {
    let folder = folder_of(path);
    std::fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let attempt = || {
        let mut builder = tempfile::Builder::new();
        // The umask applies to this, as for any new file; a temporary file's default is private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let (file, hidden) = builder.prefix(".upframe-").suffix(".tmp").tempfile_in(folder)?.into_parts();
        let mut sink = BufWriter::with_capacity(1 << 18, file);
        fill(&mut sink)?;
        // Network file systems report a full disk only now, and a power cut must not leave a name without data.
        sink.into_inner().map_err(IntoInnerError::into_error)?.sync_data()?;
        let renamed = if overwrite { hidden.persist(path) } else { hidden.persist_noclobber(path) };
        renamed.map_err(|failure| match failure.error.kind() {
            ErrorKind::AlreadyExists => Fault::Problem("the file exists; pass --force to overwrite it".into()),
            _ => Fault::Io(failure.error),
        })
    };
    attempt().map_err(|fault| fault.at("write", path))
}

#[cfg(test)]
mod tests {
    use std::io::{ErrorKind, Write};

    #[test]
    fn a_full_disk_names_the_file_and_leaves_the_old_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shot.exr");
        std::fs::write(&path, "old").unwrap();
        let failure = super::write(&path, true, |sink| {
            sink.write_all(&vec![0; 1 << 19])?;
            Err(std::io::Error::from(ErrorKind::StorageFull).into())
        });
        assert!(failure.unwrap_err().to_string().contains("shot.exr: cannot write it: no storage space"));
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
