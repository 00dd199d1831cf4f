//! Text on its way to and from C.

use std::ffi::{CStr, CString, OsStr};
use std::os::raw::c_char;
use std::os::unix::ffi::OsStrExt;

use crate::{Error, ErrorKind};

pub fn c_string(text: impl AsRef<OsStr>) -> Result<CString, Error> {
    CString::new(text.as_ref().as_bytes()).map_err(|_| Error::new(ErrorKind::Misuse, "the text holds a NUL"))
}

/// Keeps C strings alive while a struct of options points to them.
#[derive(Default)]
pub struct Strings(Vec<CString>);

impl Strings {
    pub fn keep(&mut self, text: impl AsRef<OsStr>) -> Result<*const c_char, Error> {
        self.0.push(c_string(text)?);
        Ok(self.0[self.0.len() - 1].as_ptr())
    }

    pub fn optional(&mut self, text: Option<&str>) -> Result<*const c_char, Error> {
        text.map_or(Ok(std::ptr::null()), |text| self.keep(text))
    }
}

/// # Safety
/// `text` is null or a C string.
pub unsafe fn owned(text: *const c_char) -> Option<String> {
    (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
}

/// # Safety
/// `list` holds C strings up to a null.
pub unsafe fn owned_list(list: *const *const c_char) -> Vec<String> {
    (0..).map_while(|index| owned(*list.add(index))).collect()
}
