use std::{fmt, ptr};

use scriptella_sys::*;

use crate::text::{owned, owned_list};

/// Everything known about a failure. It may quote data, so it is not part of a report's JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// All of it, for people.
    pub text: String,
    pub cause: String,
    pub file: Option<String>,
    pub line: Option<i32>,
    pub element: Option<String>,
    /// The current row of each enclosing query, outermost first.
    pub rows: Vec<String>,
    pub statement: Option<String>,
    pub statement_origin: Option<String>,
    pub sub_job: Option<String>,
    pub types: Vec<String>,
    pub codes: Vec<String>,
    pub sql_state: Option<String>,
    pub vendor_code: Option<i32>,
}

impl Diagnostic {
    /// # Safety
    /// `error` is null or alive.
    pub(crate) unsafe fn of(error: *const scriptella_error) -> Option<Self> {
        let known = scriptella_error_diagnostic(error).as_ref()?;
        Some(Self {
            text: owned(scriptella_error_message(error))?,
            cause: owned(known.cause)?,
            file: owned(known.file),
            line: (known.line != 0).then_some(known.line),
            element: owned(known.element),
            rows: owned_list(known.rows),
            statement: owned(known.statement),
            statement_origin: owned(known.statement_origin),
            sub_job: owned(known.sub_job),
            types: owned_list(known.types),
            codes: owned_list(known.codes),
            sql_state: owned(known.sql_state),
            vendor_code: (known.vendor_code != 0).then_some(known.vendor_code),
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The job failed, or does not load.
    Failed,
    Cancelled,
    /// An argument is malformed.
    Misuse,
    /// A command's options do not fit its files or each other.
    BadOptions,
    /// A command's input file does not exist.
    MissingInput,
    NoMemory,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    pub kind: ErrorKind,
    pub diagnostic: Box<Diagnostic>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: &str) -> Self {
        Self {
            kind,
            diagnostic: Box::new(Diagnostic { text: cause.into(), cause: cause.into(), ..Default::default() }),
        }
    }

    /// Runs a function of the C ABI that takes an error out-parameter.
    pub(crate) fn check(call: impl FnOnce(*mut *mut scriptella_error) -> scriptella_status) -> Result<(), Self> {
        let mut error = ptr::null_mut();
        let kind = match call(&mut error) {
            SCRIPTELLA_OK => return Ok(()),
            SCRIPTELLA_CANCELLED => ErrorKind::Cancelled,
            SCRIPTELLA_MISUSE => ErrorKind::Misuse,
            SCRIPTELLA_BAD_OPTIONS => ErrorKind::BadOptions,
            SCRIPTELLA_MISSING_INPUT => ErrorKind::MissingInput,
            SCRIPTELLA_NO_MEMORY => ErrorKind::NoMemory,
            _ => ErrorKind::Failed,
        };
        // SAFETY: the call left null or an error that is ours.
        let diagnostic = unsafe {
            let diagnostic = Diagnostic::of(error);
            scriptella_error_free(error);
            diagnostic
        };
        Err(diagnostic
            .map_or_else(|| Self::new(kind, "out of memory"), |known| Self { kind, diagnostic: known.into() }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(out)
    }
}

impl std::error::Error for Error {}
