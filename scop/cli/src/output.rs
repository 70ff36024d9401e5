//! Writing a result to a file, all of it or none.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

/// Writes `text` to a file, or to `out` if `path` is `-`. A failure leaves the file as it was.
pub fn write(path: &Path, text: &str, out: &mut impl Write) -> Result<()> {
    if path == "-" {
        return Ok(out.write_all(text.as_bytes())?);
    }
    let write = || {
        // A device or a pipe cannot be replaced, and a link should not be.
        if path.exists() && !path.is_file() {
            return fs::write(path, text);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        Ok(file.persist(&path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
