//! host JOB RUNS COUNT. See ../embedding.py.

use scriptella::{Executor, Value};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let (runs, count): (u32, u32) = (arguments[2].parse()?, arguments[3].parse()?);
    let record = |id: u32| {
        Value::map([("id", id.into()), ("name", "Ada Park".into()), ("amount", (f64::from(id) / 4.0).into())])
    };
    let mut sum = 0;

    let start = std::time::Instant::now();
    let mut job = Executor::from_file(&arguments[1])?
        .source_with("source", |out| (1..=count).try_for_each(|id| out.push(&record(id))))?
        .sink("sink", |row| {
            sum += row.get("id").and_then(|id| id.as_i64()).ok_or("no id")?;
            Ok(())
        })?
        .function("host:abs", |given| Ok(given[0].as_i64().map(i64::abs).into()))?;
    for _ in 0..runs {
        job.execute()?;
    }
    drop(job);
    println!("{} {sum}", start.elapsed().as_secs_f64());
    Ok(())
}
