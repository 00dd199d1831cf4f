use std::os::raw::{c_char, c_void};
use std::path::Path;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use scriptella_sys::*;

use crate::callback::{Callbacks, RUN};
use crate::report::duration;
use crate::text::{c_string, owned};
use crate::{Error, ErrorKind, HostError, Outcome, Records, Report, Value, ValueRef};

struct Handle(*mut scriptella_executor);

// SAFETY: an executor may move between threads.
unsafe impl Send for Handle {}
// SAFETY: a shared handle only cancels, which is safe from any thread. All else needs the `Executor`, exclusively.
unsafe impl Sync for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: this is its only owner, and it has no `destroy` callbacks.
        unsafe { scriptella_executor_free(self.0) }
    }
}

/// Cancels an executor's job from any thread.
#[derive(Clone)]
pub struct CancelHandle(Arc<Handle>);

impl CancelHandle {
    /// Stops the run in progress or, if there is none, the next one.
    pub fn cancel(&self) {
        // SAFETY: the `Arc` keeps the executor alive.
        unsafe { scriptella_cancel(self.0 .0) }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Of the job, from 0 to 1. It never falls, and is 1 only after a success.
    pub fraction: f64,
    /// Of the input of the top-level query that is running, where its size is known.
    pub input_fraction: Option<f64>,
    pub message: String,
    pub statements: u64,
    pub rows: u64,
    pub elapsed: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(i32)]
pub enum LogLevel {
    Debug = SCRIPTELLA_LOG_DEBUG,
    Info = SCRIPTELLA_LOG_INFO,
    Warning = SCRIPTELLA_LOG_WARNING,
}

type Register = unsafe extern "C" fn(
    *mut scriptella_executor,
    *const c_char,
    scriptella_fn,
    *mut c_void,
    scriptella_destroy,
    *mut *mut scriptella_error,
) -> scriptella_status;

/// A job that can run many times. Its closures may borrow for `'a`, and run on the thread that executes it.
pub struct Executor<'a> {
    handle: CancelHandle,
    callbacks: Callbacks<'a>,
}

impl<'a> Executor<'a> {
    /// `make` calls one of the `scriptella_from_` functions.
    pub(crate) fn new(
        make: impl FnOnce(*mut *mut scriptella_executor, *mut *mut scriptella_error) -> scriptella_status,
    ) -> Result<Self, Error> {
        let mut raw = ptr::null_mut();
        Error::check(|error| make(&mut raw, error))?;
        Ok(Self { handle: CancelHandle(Arc::new(Handle(raw))), callbacks: Callbacks::default() })
    }

    pub(crate) fn raw(&mut self) -> *mut scriptella_executor {
        self.handle.0 .0
    }

    /// An `<etl>` or `<Transformation>` file. It loads each time that it runs, so a load error gets a report too.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = c_string(path.as_ref())?;
        // SAFETY: the path is a C string.
        Self::new(|executor, error| unsafe { scriptella_from_file(path.as_ptr(), executor, error) })
    }

    /// Relative paths in the job start at `base_dir`.
    pub fn from_string(xml: &str, base_dir: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = c_string(base_dir.as_ref())?;
        // SAFETY: the text comes with its length, and the folder is a C string.
        Self::new(|executor, error| unsafe {
            scriptella_from_string(xml.as_ptr().cast(), xml.len(), folder.as_ptr(), executor, error)
        })
    }

    /// An external property, which wins over the job's own.
    pub fn property(mut self, name: &str, value: &str) -> Result<Self, Error> {
        self.set_property(name, value).map(|()| self)
    }

    pub fn set_property(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let (name, value) = (c_string(name)?, c_string(value)?);
        // SAFETY: the executor is ours, and both are C strings.
        Error::check(|error| unsafe { scriptella_set_property(self.raw(), name.as_ptr(), value.as_ptr(), error) })
    }

    /// Runs the job and keeps nothing.
    pub fn dry_run(mut self, dry_run: bool) -> Self {
        // SAFETY: the executor is ours.
        unsafe { scriptella_set_dry_run(self.raw(), dry_run.into()) };
        self
    }

    pub fn suppress_statistics(mut self, suppress: bool) -> Self {
        // SAFETY: the executor is ours.
        unsafe { scriptella_set_suppress_statistics(self.raw(), suppress.into()) };
        self
    }

    pub fn cancel_handle(&self) -> CancelHandle {
        self.handle.clone()
    }

    fn keep(&mut self, body: impl FnMut(*mut scriptella_call) -> Result<(), HostError> + Send + 'a) -> *mut c_void {
        self.callbacks.add(self.cancel_handle(), Box::new(body))
    }

    fn register(
        mut self,
        register: Register,
        name: &str,
        body: impl FnMut(*mut scriptella_call) -> Result<(), HostError> + Send + 'a,
    ) -> Result<Self, Error> {
        let (name, data) = (c_string(name)?, self.keep(body));
        // SAFETY: `data` lives as long as this executor can run.
        Error::check(|error| unsafe { register(self.raw(), name.as_ptr(), RUN, data, None, error) }).map(|()| self)
    }

    /// Called at most about 20 times a second, also during a long statement.
    pub fn progress(mut self, mut show: impl FnMut(&Progress) + Send + 'a) -> Self {
        let data = self.keep(move |call| {
            // SAFETY: a progress callback's call has a progress, whose message is a C string.
            let (now, message) = unsafe {
                let now = &*scriptella_call_progress(call);
                (now, owned(now.message))
            };
            show(&Progress {
                fraction: now.fraction,
                input_fraction: (now.input_fraction >= 0.0).then_some(now.input_fraction),
                message: message.unwrap_or_default(),
                statements: now.statements as u64,
                rows: now.rows as u64,
                elapsed: duration(now.elapsed_nanos),
            });
            Ok(())
        });
        // SAFETY: `data` lives as long as this executor can run.
        unsafe { scriptella_set_progress(self.raw(), RUN, data, None) };
        self
    }

    /// Receives the messages from `level` up. Without it they are dropped.
    pub fn log(mut self, level: LogLevel, mut write: impl FnMut(LogLevel, &str) + Send + 'a) -> Self {
        let data = self.keep(move |call| {
            // SAFETY: a log callback's call has a level and a C string.
            let (level, message) =
                unsafe { (scriptella_call_log_level(call), owned(scriptella_call_text(call, ptr::null_mut()))) };
            let level = [LogLevel::Debug, LogLevel::Info].into_iter().find(|known| *known as i32 == level);
            write(level.unwrap_or(LogLevel::Warning), &message.unwrap_or_default());
            Ok(())
        });
        // SAFETY: `data` lives as long as this executor can run.
        unsafe { scriptella_set_log(self.raw(), level as i32, RUN, data, None) };
        self
    }

    /// Stands in for the connection with this id. One query can read it; a second fails.
    pub fn source<I>(self, id: &str, records: I) -> Result<Self, Error>
    where
        I: IntoIterator + Send + 'a,
        I::Item: Into<Value>,
    {
        let mut unread = Some(records);
        self.source_with(id, move |out| {
            let records = unread.take().ok_or("the source is an iterator, and was read already: use source_with")?;
            records.into_iter().try_for_each(|record| out.push(&record.into()))
        })
    }

    /// Stands in for the connection with this id. Each query on it calls `produce`.
    pub fn source_with(
        self,
        id: &str,
        mut produce: impl FnMut(&mut Records) -> Result<(), HostError> + Send + 'a,
    ) -> Result<Self, Error> {
        // SAFETY: a source's call is that of a query.
        self.register(scriptella_set_source, id, move |call| unsafe { Records::lend(call, &mut produce) })
    }

    /// Stands in for the connection with this id. Each execution of a script on it gives one record: the innermost
    /// query's row, or the value if the whole script is one `?name` or `?{expression}`. A dry run does not call it.
    pub fn sink(
        self,
        id: &str,
        mut consume: impl FnMut(ValueRef<'_>) -> Result<(), HostError> + Send + 'a,
    ) -> Result<Self, Error> {
        self.register(scriptella_set_sink, id, move |call| {
            // SAFETY: a record is valid until the next is asked for, and `consume` cannot keep it.
            std::iter::from_fn(|| unsafe { ValueRef::new(scriptella_call_next(call)) }).try_for_each(&mut consume)
        })
    }

    /// An expression function. `name` is as a job calls it: `ns:f`.
    pub fn function(
        self,
        name: &str,
        mut compute: impl FnMut(&[ValueRef<'_>]) -> Result<Value, HostError> + Send + 'a,
    ) -> Result<Self, Error> {
        // SAFETY: the arguments are valid until the callback returns, and a function's call takes one result.
        self.register(scriptella_register_function, name, move |call| unsafe {
            let arguments: Vec<_> = (0..).map_while(|at| ValueRef::new(scriptella_call_argument(call, at))).collect();
            compute(&arguments)?.push(call, 0).map(drop)
        })
    }

    /// Runs the job, and reports success, failure, cancellation and a failure to load alike.
    pub fn execute_report(&mut self) -> Result<Report, Error> {
        let mut raw = ptr::null_mut();
        // SAFETY: the executor is ours, and so is the report that it makes.
        let report = unsafe {
            let report = Error::check(|error| scriptella_execute_report(self.raw(), &mut raw, error));
            let report = report.map(|()| Report::of(raw));
            scriptella_report_free(raw);
            report
        };
        self.callbacks.resume_panic();
        report
    }

    /// Runs the job. Anything but success is an error.
    pub fn execute(&mut self) -> Result<Report, Error> {
        let report = self.execute_report()?;
        let kind = if report.outcome == Outcome::Cancelled { ErrorKind::Cancelled } else { ErrorKind::Failed };
        match report.error {
            Some(error) => Err(Error { kind, diagnostic: error.diagnostic.into() }),
            None => Ok(report),
        }
    }

    /// Loads the job, but opens no connection and runs nothing. Warnings go to the log.
    pub fn check(&mut self) -> Result<(), Error> {
        // SAFETY: the executor is ours.
        let checked = Error::check(|error| unsafe { scriptella_check(self.raw(), error) });
        self.callbacks.resume_panic();
        checked
    }

    /// Whether running it twice leaves what running it once does: it only replaces whole files that it does not read.
    pub fn is_repeatable(&mut self) -> bool {
        // SAFETY: the executor is ours.
        let repeatable = unsafe { scriptella_is_repeatable(self.raw()) };
        self.callbacks.resume_panic();
        repeatable != 0
    }
}
