use std::{fmt, marker::PhantomData, slice, str};

use scriptella_sys::*;

use crate::HostError;

const MOST_NESTING: usize = 1000;
const SECONDS_PER_DAY: i64 = 86_400;

/// A value that the host owns.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Integer(i64),
    Double(f64),
    /// The digits of an integer beyond 64 bits.
    BigInteger(String),
    /// An exact number, in JSON's syntax.
    Decimal(String),
    Text(String),
    Bytes(Vec<u8>),
    /// Since 1970-01-01 00:00:00 in UTC.
    Instant {
        seconds: i64,
        nanos: u32,
    },
    /// The same, on a clock without a zone.
    DateTime {
        seconds: i64,
        nanos: u32,
    },
    /// Since 1970-01-01.
    Date {
        days: i64,
    },
    /// Since midnight.
    Time {
        seconds: i64,
        nanos: u32,
    },
    List(Vec<Value>),
    /// Keys and values, in order.
    Map(Vec<(Value, Value)>),
}

impl Value {
    /// A map with text keys, such as a record.
    pub fn map<K: Into<String>>(members: impl IntoIterator<Item = (K, Value)>) -> Self {
        Self::Map(members.into_iter().map(|(key, value)| (Self::Text(key.into()), value)).collect())
    }

    /// Returns about how many bytes it took. The call keeps any failure of its own.
    ///
    /// # Safety
    /// `call` is that of the running callback.
    pub(crate) unsafe fn push(&self, call: *mut scriptella_call, depth: usize) -> Result<usize, HostError> {
        let mut bytes = 16;
        let mut chars = |kind, chars: &[u8]| {
            bytes += chars.len();
            scriptella_push_chars(call, kind, chars.as_ptr().cast(), chars.len())
        };
        match self {
            Self::List(_) | Self::Map(_) if depth == MOST_NESTING => {
                return Err("lists and maps are nested more than 1000 deep".into())
            }
            Self::Null => scriptella_push_null(call),
            Self::Boolean(truth) => scriptella_push_boolean(call, (*truth).into()),
            Self::Integer(number) => scriptella_push_integer(call, *number),
            Self::Double(number) => scriptella_push_double(call, *number),
            Self::BigInteger(digits) => chars(SCRIPTELLA_BIG_INTEGER, digits.as_bytes()),
            Self::Decimal(digits) => chars(SCRIPTELLA_DECIMAL, digits.as_bytes()),
            Self::Text(text) => chars(SCRIPTELLA_TEXT, text.as_bytes()),
            Self::Bytes(data) => chars(SCRIPTELLA_BYTES, data),
            Self::Instant { seconds, nanos } => scriptella_push_time(call, SCRIPTELLA_INSTANT, *seconds, *nanos),
            Self::DateTime { seconds, nanos } => scriptella_push_time(call, SCRIPTELLA_DATE_TIME, *seconds, *nanos),
            Self::Date { days } => scriptella_push_time(call, SCRIPTELLA_DATE, days.saturating_mul(SECONDS_PER_DAY), 0),
            Self::Time { seconds, nanos } => scriptella_push_time(call, SCRIPTELLA_TIME, *seconds, *nanos),
            Self::List(elements) => {
                for element in elements {
                    bytes += element.push(call, depth + 1)?;
                }
                scriptella_make_list(call, elements.len())
            }
            Self::Map(members) => {
                for (key, value) in members {
                    bytes += key.push(call, depth + 1)? + value.push(call, depth + 1)?;
                }
                scriptella_make_map(call, members.len())
            }
        };
        Ok(bytes)
    }
}

macro_rules! convert {
    ($variant:ident: $($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
convert!(Boolean: bool);
convert!(Integer: i32, u32, i64);
convert!(Double: f64);
convert!(Text: &str, String);
convert!(Bytes: &[u8]);
convert!(List: Vec<Value>);

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        number.try_into().map_or_else(|_| Self::BigInteger(number.to_string()), Self::Integer)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// A value that the job lends to a callback. Each `as_` gives `None` for a value of another kind.
///
/// It cannot outlive the callback; keep [`ValueRef::to_value`] instead.
/// ```compile_fail,E0521
/// let mut kept = Vec::new();
/// scriptella::Executor::from_file("job.xml").unwrap().sink("out", |record| Ok(kept.push(record)));
/// ```
#[derive(Clone, Copy)]
pub struct ValueRef<'a> {
    raw: *const scriptella_value,
    lifetime: PhantomData<&'a scriptella_value>,
}

impl<'a> ValueRef<'a> {
    /// # Safety
    /// `raw` is null or valid for `'a`.
    pub(crate) unsafe fn new(raw: *const scriptella_value) -> Option<Self> {
        (!raw.is_null()).then_some(Self { raw, lifetime: PhantomData })
    }

    fn read<T>(self, getter: unsafe extern "C" fn(*const scriptella_value) -> T) -> T {
        // SAFETY: the value is valid for 'a, and each getter takes a value of any kind.
        unsafe { getter(self.raw) }
    }

    fn is(self, kind: i32) -> bool {
        self.read(scriptella_value_kind) == kind
    }

    fn chars(self) -> &'a [u8] {
        let mut length = 0;
        // SAFETY: the characters live as long as the value.
        unsafe {
            let chars = scriptella_value_chars(self.raw, &mut length);
            if chars.is_null() {
                return &[];
            }
            slice::from_raw_parts(chars.cast(), length)
        }
    }

    fn text(self) -> &'a str {
        // SAFETY: it is used only for text and digits, which the library keeps as valid UTF-8.
        unsafe { str::from_utf8_unchecked(self.chars()) }
    }

    pub fn is_null(self) -> bool {
        self.is(SCRIPTELLA_NULL)
    }

    pub fn as_bool(self) -> Option<bool> {
        self.is(SCRIPTELLA_BOOLEAN).then(|| self.read(scriptella_value_boolean) != 0)
    }

    pub fn as_i64(self) -> Option<i64> {
        self.is(SCRIPTELLA_INTEGER).then(|| self.read(scriptella_value_integer))
    }

    /// The nearest float to a number of any kind.
    pub fn as_f64(self) -> Option<f64> {
        match self.read(scriptella_value_kind) {
            SCRIPTELLA_INTEGER => Some(self.read(scriptella_value_integer) as f64),
            SCRIPTELLA_DOUBLE => Some(self.read(scriptella_value_double)),
            SCRIPTELLA_BIG_INTEGER | SCRIPTELLA_DECIMAL => self.text().parse().ok(),
            _ => None,
        }
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.is(SCRIPTELLA_TEXT).then(|| self.text())
    }

    pub fn as_bytes(self) -> Option<&'a [u8]> {
        self.is(SCRIPTELLA_BYTES).then(|| self.chars())
    }

    /// A map's member.
    pub fn get(self, key: &str) -> Option<Self> {
        // SAFETY: a member lives as long as its map.
        unsafe { Self::new(scriptella_value_find(self.raw, key.as_ptr().cast(), key.len())) }
    }

    /// A list's elements, or a map's values.
    pub fn values(self) -> impl Iterator<Item = ValueRef<'a>> {
        // SAFETY: an element lives as long as its container.
        (0..).map_while(move |index| unsafe { Self::new(scriptella_value_at(self.raw, index)) })
    }

    /// A map's keys and values.
    pub fn members(self) -> impl Iterator<Item = (ValueRef<'a>, ValueRef<'a>)> {
        // SAFETY: a key lives as long as its map.
        (0..).map_while(move |index| unsafe { Self::new(scriptella_value_key(self.raw, index)) }).zip(self.values())
    }

    pub fn to_value(self) -> Value {
        let time = || (self.read(scriptella_value_seconds), self.read(scriptella_value_nanos));
        match self.read(scriptella_value_kind) {
            SCRIPTELLA_BOOLEAN => self.as_bool().into(),
            SCRIPTELLA_INTEGER => self.as_i64().into(),
            SCRIPTELLA_DOUBLE => self.as_f64().into(),
            SCRIPTELLA_BIG_INTEGER => Value::BigInteger(self.text().into()),
            SCRIPTELLA_DECIMAL => Value::Decimal(self.text().into()),
            SCRIPTELLA_TEXT => self.text().into(),
            SCRIPTELLA_BYTES => self.chars().into(),
            SCRIPTELLA_INSTANT => Value::Instant { seconds: time().0, nanos: time().1 },
            SCRIPTELLA_DATE_TIME => Value::DateTime { seconds: time().0, nanos: time().1 },
            SCRIPTELLA_DATE => Value::Date { days: time().0.div_euclid(SECONDS_PER_DAY) },
            SCRIPTELLA_TIME => Value::Time { seconds: time().0, nanos: time().1 },
            SCRIPTELLA_LIST => Value::List(self.values().map(Self::to_value).collect()),
            SCRIPTELLA_MAP => {
                Value::Map(self.members().map(|(key, value)| (key.to_value(), value.to_value())).collect())
            }
            _ => Value::Null,
        }
    }
}

impl fmt::Debug for ValueRef<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(out)
    }
}
