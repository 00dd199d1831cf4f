//! Closures as C callbacks. No panic crosses C: it cancels the job, and resumes once the job has rolled back.

use std::any::Any;
use std::ffi::{c_void, CString};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use scriptella_sys::*;

use crate::{CancelHandle, Value};

/// A callback's failure. It fails the script or query, and `<onerror type="HostError">` can take it.
pub type HostError = Box<dyn std::error::Error + Send + Sync>;

type Body<'a> = dyn FnMut(*mut scriptella_call) -> Result<(), HostError> + Send + 'a;
type Panic = Arc<Mutex<Option<Box<dyn Any + Send>>>>;

struct Callback<'a> {
    body: Mutex<Box<Body<'a>>>,
    panic: Panic,
    job: CancelHandle,
}

/// The closures of one executor. They stay here, so that a cancel handle that outlives it holds none.
#[derive(Default)]
pub struct Callbacks<'a> {
    held: Vec<Arc<Callback<'a>>>,
    panic: Panic,
}

impl<'a> Callbacks<'a> {
    /// The `data` to give with [`RUN`].
    pub fn add(&mut self, job: CancelHandle, body: Box<Body<'a>>) -> *mut c_void {
        let callback = Arc::new(Callback { body: Mutex::new(body), panic: self.panic.clone(), job });
        let data = Arc::as_ptr(&callback) as *mut c_void;
        self.held.push(callback);
        data
    }

    pub fn resume_panic(&self) {
        if let Some(payload) = self.panic.lock().ok().and_then(|mut kept| kept.take()) {
            panic::resume_unwind(payload);
        }
    }
}

pub const RUN: scriptella_fn = Some(run);

/// # Safety
/// `data` is from [`Callbacks::add`] of an executor that is running.
unsafe extern "C" fn run(data: *mut c_void, call: *mut scriptella_call) -> scriptella_status {
    let callback = &*data.cast::<Callback<'_>>();
    let mut body = callback.body.try_lock();
    let attempt = AssertUnwindSafe(|| match &mut body {
        Ok(body) => body(call).map_err(|error| error.to_string()),
        Err(_) => Err("a source cannot be queried inside its own query".to_owned()),
    });
    match panic::catch_unwind(attempt) {
        Ok(Ok(())) => SCRIPTELLA_OK,
        Ok(Err(message)) => {
            let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
            scriptella_call_fail(call, message.as_ptr(), b"HostError\0".as_ptr().cast(), ptr::null())
        }
        Err(payload) => {
            if let Ok(mut kept) = callback.panic.lock() {
                kept.get_or_insert(payload);
            }
            callback.job.cancel();
            SCRIPTELLA_CANCELLED
        }
    }
}

// A source's records go to the job when they fill this much, or when a slow source has taken this long.
const BATCH_BYTES: usize = 2 << 20;
const BATCH_TIME: Duration = Duration::from_millis(50);

/// Takes the records of a query on a source, and hands them to the job many at a time.
pub struct Records {
    call: *mut scriptella_call,
    count: usize,
    bytes: usize,
    due: Instant,
}

impl Records {
    /// Lends them to `produce`. The records before its error still run.
    ///
    /// # Safety
    /// `call` is that of the running query.
    pub(crate) unsafe fn lend(
        call: *mut scriptella_call,
        produce: impl FnOnce(&mut Records) -> Result<(), HostError>,
    ) -> Result<(), HostError> {
        let mut records = Self { call, count: 0, bytes: 0, due: Instant::now() + BATCH_TIME };
        let produced = produce(&mut records);
        records.flush().and(produced)
    }

    /// An error means that the query has to end: return it.
    pub fn push(&mut self, record: &Value) -> Result<(), HostError> {
        // SAFETY: this exists only while its query runs.
        self.bytes += unsafe {
            let pushed = record.push(self.call, 0);
            self.count += usize::from(pushed.is_ok());
            scriptella_truncate(self.call, self.count);
            pushed?
        };
        if self.bytes >= BATCH_BYTES || Instant::now() >= self.due {
            self.flush()?;
        }
        Ok(())
    }

    /// Runs the records so far, as before a long wait for more.
    pub fn flush(&mut self) -> Result<(), HostError> {
        // SAFETY: this exists only while its query runs.
        let status = unsafe {
            scriptella_emit_records(self.call);
            scriptella_call_checkpoint(self.call)
        };
        (self.count, self.bytes, self.due) = (0, 0, Instant::now() + BATCH_TIME);
        match status {
            SCRIPTELLA_OK => Ok(()),
            _ => Err("the query has failed or was cancelled".into()),
        }
    }
}
