//! Jobs that nobody has to write.

use std::ffi::OsStr;
use std::mem::size_of;
use std::path::Path;

use scriptella_sys::*;

use crate::text::{owned, Strings};
use crate::{Error, Executor};

/// As the options of `scriptella copy`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CopyOptions<'a> {
    pub table: Option<&'a str>,
    pub query: Option<&'a str>,
    /// Upsert by these columns.
    pub key: &'a [&'a str],
    pub append: bool,
    pub replace: bool,
    pub flatten: bool,
    pub from_format: Option<&'a str>,
    pub to_format: Option<&'a str>,
    pub source_properties: &'a [(&'a str, &'a str)],
    pub target_properties: &'a [(&'a str, &'a str)],
}

/// As the options of `scriptella flatten`.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlattenOptions<'a> {
    pub path: Option<&'a str>,
    pub format: Option<&'a str>,
    pub delimiter: Option<&'a str>,
    pub separator: Option<&'a str>,
    pub max_fields: Option<u64>,
}

/// As the options of `scriptella execute-sql`.
#[derive(Clone, Copy, Default)]
pub struct SqlOptions<'a> {
    pub user: Option<&'a str>,
    pub password: Option<&'a str>,
    pub driver: Option<&'a str>,
    pub no_substitution: bool,
}

fn properties(pairs: &[(&str, &str)], texts: &mut Strings) -> Result<Vec<scriptella_property>, Error> {
    let keep =
        |(name, value): &(&str, &str)| Ok(scriptella_property { name: texts.keep(name)?, value: texts.keep(value)? });
    pairs.iter().map(keep).collect()
}

impl Executor<'_> {
    fn copy_or_print(source: &OsStr, target: &OsStr, given: CopyOptions<'_>, print_job: bool) -> Result<Self, Error> {
        let mut texts = Strings::default();
        let key = given.key.iter().map(|column| texts.keep(column)).collect::<Result<Vec<_>, _>>()?;
        let source_properties = properties(given.source_properties, &mut texts)?;
        let target_properties = properties(given.target_properties, &mut texts)?;
        let options = scriptella_copy_options {
            size: size_of::<scriptella_copy_options>(),
            source: texts.keep(source)?,
            target: texts.keep(target)?,
            from_format: texts.optional(given.from_format)?,
            to_format: texts.optional(given.to_format)?,
            table: texts.optional(given.table)?,
            query: texts.optional(given.query)?,
            key: key.as_ptr(),
            key_count: key.len(),
            source_properties: source_properties.as_ptr(),
            source_property_count: source_properties.len(),
            target_properties: target_properties.as_ptr(),
            target_property_count: target_properties.len(),
            append: given.append.into(),
            replace: given.replace.into(),
            flatten: given.flatten.into(),
            print_job: print_job.into(),
        };
        // SAFETY: all that the options point to outlives the call.
        Self::new(|executor, error| unsafe { scriptella_from_copy(&options, executor, error) })
    }

    /// A job that copies records between two files, tables or collections. Each end is a path or a URL.
    pub fn copy(source: impl AsRef<OsStr>, target: impl AsRef<OsStr>, options: CopyOptions<'_>) -> Result<Self, Error> {
        Self::copy_or_print(source.as_ref(), target.as_ref(), options, false)
    }

    /// The XML of that job. It reads the whole source, and copies nothing.
    pub fn copy_job_text(
        source: impl AsRef<OsStr>,
        target: impl AsRef<OsStr>,
        options: CopyOptions<'_>,
    ) -> Result<String, Error> {
        let mut executor = Self::copy_or_print(source.as_ref(), target.as_ref(), options, true)?;
        executor.execute()?;
        // SAFETY: the executor lends a C string.
        Ok(unsafe { owned(scriptella_printed_job(executor.raw())) }.unwrap_or_default())
    }

    /// A job that writes nested JSON as CSV.
    pub fn flatten(
        input: impl AsRef<Path>,
        output: impl AsRef<Path>,
        given: FlattenOptions<'_>,
    ) -> Result<Self, Error> {
        let mut texts = Strings::default();
        let options = scriptella_flatten_options {
            size: size_of::<scriptella_flatten_options>(),
            input: texts.keep(input.as_ref())?,
            output: texts.keep(output.as_ref())?,
            path: texts.optional(given.path)?,
            format: texts.optional(given.format)?,
            delimiter: texts.optional(given.delimiter)?,
            separator: texts.optional(given.separator)?,
            max_fields: given.max_fields.unwrap_or(0),
        };
        // SAFETY: all that the options point to outlives the call.
        Self::new(|executor, error| unsafe { scriptella_from_flatten(&options, executor, error) })
    }

    /// A job that runs a file of SQL statements.
    pub fn sql(file: impl AsRef<Path>, url: &str, given: SqlOptions<'_>) -> Result<Self, Error> {
        let mut texts = Strings::default();
        let options = scriptella_sql_options {
            size: size_of::<scriptella_sql_options>(),
            file: texts.keep(file.as_ref())?,
            url: texts.keep(url)?,
            user: texts.optional(given.user)?,
            password: texts.optional(given.password)?,
            driver: texts.optional(given.driver)?,
            no_substitution: given.no_substitution.into(),
        };
        // SAFETY: all that the options point to outlives the call.
        Self::new(|executor, error| unsafe { scriptella_from_sql(&options, executor, error) })
    }
}
