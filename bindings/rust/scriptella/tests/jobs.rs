use std::panic::{catch_unwind, AssertUnwindSafe};
use std::path::PathBuf;
use std::{fs, thread};

use scriptella::*;

type Done = Result<(), Box<dyn std::error::Error>>;
const PASS: &str = r#"<query connection-id="in"><script connection-id="out"/></query>"#;
const MEMORY: &str = r#"<connection id="db" url="sqlite::memory:"/>"#;

fn job<'a>(body: &str) -> Executor<'a> {
    Executor::from_string(&format!("<etl>{body}</etl>"), ".").unwrap()
}

fn keep(into: &mut Vec<Value>) -> impl FnMut(ValueRef<'_>) -> Result<(), HostError> + Send + '_ {
    |record| {
        into.push(record.to_value());
        Ok(())
    }
}

fn folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn values_come_back_as_they_went() -> Done {
    let values = vec![
        Value::Null,
        true.into(),
        i64::MIN.into(),
        u64::MAX.into(),
        0.1.into(),
        Value::Decimal("1.10".into()),
        "é\0".into(),
        "".into(),
        Value::Bytes(vec![0, 255]),
        Value::Instant { seconds: -1, nanos: 7 },
        Value::DateTime { seconds: 1, nanos: 0 },
        Value::Date { days: -3 },
        Value::Time { seconds: 86_399, nanos: 1 },
        Value::Map(vec![(1.into(), Value::List(vec![]))]),
    ];
    let records = vec![Value::map([("all", values.into())]); 20_000];
    for body in [PASS, r#"<query connection-id="in"><script connection-id="out">?{rs:same(row)}</script></query>"#] {
        let mut taken = Vec::new();
        job(body)
            .source("in", records.clone())?
            .function("rs:same", |arguments| Ok(arguments[0].to_value()))?
            .sink("out", keep(&mut taken))?
            .execute()?;
        assert!(taken == records);
    }
    Ok(())
}

#[test]
fn a_job_runs_again_with_new_properties_and_reports_each_run() -> Done {
    let (mut fraction, mut warnings) = (0.0, Vec::new());
    let mut executor = job(&format!(
        "{MEMORY}\n<script colour='red'>CREATE TABLE t (n CHECK (n)); INSERT INTO t VALUES ($n)</script>"
    ))
    .property("n", "1")?
    .progress(|now| fraction = now.fraction)
    .log(LogLevel::Warning, |level, message| warnings.push((level, message.contains("colour"))));
    executor.set_property("n", "0")?;
    let error = executor.execute_report()?.error.unwrap();
    assert_eq!((error.category, error.location.as_deref()), (ErrorCategory::Execution, Some("/etl/script[1]")));
    assert_eq!((error.diagnostic.line, error.diagnostic.vendor_code), (Some(2), Some(19)));

    executor.set_property("n", "1")?;
    let report = executor.execute()?;
    let metrics = report.metrics.unwrap();
    assert_eq!((metrics.executed_statements, metrics.rejected_rows, metrics.connections[0].closed), (Some(2), None, 1));
    assert!(report.json.contains(&version()) && report.elements[0].successful_executions == 1);
    assert_eq!(executor.suppress_statistics(true).execute()?.metrics, None);
    assert_eq!((fraction, warnings), (1.0, vec![(LogLevel::Warning, true); 3]));
    Ok(())
}

#[test]
fn a_handle_cancels_from_another_thread_and_outlives_its_executor() {
    let endless = "<query>WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c</query>";
    let (started, wait) = std::sync::mpsc::channel();
    let mut executor = job(&format!("{MEMORY}{endless}")).progress(move |_| started.send(()).unwrap());
    let handle = executor.cancel_handle();
    let running = thread::spawn(move || executor.execute().unwrap_err().kind);
    wait.iter().nth(1);
    handle.cancel();
    assert_eq!(running.join().unwrap(), ErrorKind::Cancelled);
    handle.cancel();
}

#[test]
fn a_handler_takes_an_error_but_not_a_panic() -> Done {
    let body = r#"<query connection-id="in"><script connection-id="out">
        <onerror type="HostError" connection-id="bad">?{error.message}</onerror></script></query>"#;
    let mut bad = Vec::new();
    let mut executor =
        job(body).source("in", 0..100)?.sink("bad", keep(&mut bad))?.sink("out", |n| match n.as_i64() {
            Some(7) => Err("seven".into()),
            Some(9) => std::panic::resume_unwind(Box::new(9)),
            _ => Ok(()),
        })?;
    let payload = catch_unwind(AssertUnwindSafe(|| executor.execute())).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&9));
    assert!(executor.execute().unwrap_err().to_string().contains("was read already"));
    drop(executor);
    assert_eq!(bad, ["seven".into()]);
    Ok(())
}

#[test]
fn bad_input_is_an_error() -> Done {
    let failure = |body: &str, record: Value| {
        let executor = job(body).source_with("in", |out| out.push(&record)).and_then(|job| job.sink("out", |_| Ok(())));
        executor.unwrap().execute().unwrap_err().to_string()
    };
    assert!(failure(PASS, Value::Decimal("1,5".into())).contains("not a number"));
    assert!(failure(PASS, (0..1001).fold(Value::Null, |inner, _| vec![inner].into())).contains("1000 deep"));
    assert!(failure(&format!("<query connection-id='in'>{PASS}</query>"), 1.into()).contains("its own query"));
    assert_eq!(job("").property("a", "\0").err().map(|error| error.kind), Some(ErrorKind::Misuse));
    assert!(job("<nonsense/>").check().unwrap_err().to_string().contains("nonsense"));
    assert!(!Executor::from_file("missing.xml")?.is_repeatable());
    Ok(())
}

#[test]
fn commands_and_transformation_files() -> Done {
    let folder = folder("commands");
    let at = |name| folder.join(name);
    fs::write(at("in.jsonl"), "{\"id\":7,\"a\":{\"b\":1}}\n")?;
    let by_id = CopyOptions { key: &["id"], table: Some("t"), ..Default::default() };
    assert!(Executor::copy_job_text(at("in.jsonl"), at("a.db"), by_id)?.contains("<etl"));
    assert!(Executor::copy(at("in.jsonl"), at("a.db"), by_id)?.dry_run(true).execute()?.dry_run);
    assert!(!at("a.db").exists());
    Executor::copy(at("in.jsonl"), at("a.db"), by_id)?.execute()?;
    fs::write(at("a.sql"), "UPDATE t SET id = 8")?;
    Executor::sql(at("a.sql"), &format!("sqlite:{}", at("a.db").display()), SqlOptions::default())?.execute()?;
    let query = Some("SELECT id, 2 AS n FROM t");
    let options = CopyOptions { query, target_properties: &[("separator", ";")], ..Default::default() };
    Executor::copy(at("a.db"), at("out.csv"), options)?.execute()?;
    assert_eq!(fs::read_to_string(at("out.csv"))?.lines().collect::<Vec<_>>(), ["id;n", "8;2"]);
    let missing = Executor::copy(at("missing.csv"), at("a.db"), CopyOptions::default());
    assert_eq!(missing.err().map(|error| error.kind), Some(ErrorKind::MissingInput));

    Executor::flatten(at("in.jsonl"), at("flat.csv"), FlattenOptions::default())?.execute()?;
    assert!(fs::read_to_string(at("flat.csv"))?.contains("a.b"));
    let pad = r#"<Transformation><Source>file://flat.csv</Source><Target>file://padded.csv</Target>
        <Fields><Field name="n">PadLeft($id, 3, "0")</Field></Fields></Transformation>"#;
    fs::write(at("pad.xml"), pad)?;
    Executor::from_file(at("pad.xml"))?.execute()?;
    assert!(fs::read_to_string(at("padded.csv"))?.contains("007"));
    Ok(())
}
