//! A Rust host: it gives a job its readings and a function, and prints the averages that the job gives back.

use scriptella::{Executor, Value};

fn main() -> Result<(), scriptella::Error> {
    let readings = [("Attic", 21.5), ("cellar", 9.0), ("attic", 23.5)];
    let records =
        readings.map(|(sensor, celsius)| Value::map([("sensor", sensor.into()), ("celsius", celsius.into())]));

    Executor::from_string(include_str!("../averages.etl.xml"), ".")?
        .source("readings", records)?
        .function("host:clean", |arguments| Ok(arguments[0].as_str().map(str::to_lowercase).into()))?
        .sink("averages", |row| {
            let sensor = row.get("sensor").and_then(|value| value.as_str()).ok_or("no sensor")?;
            let average = row.get("average").and_then(|value| value.as_f64()).ok_or("no average")?;
            println!("{sensor} {average:.1}");
            Ok(())
        })?
        .execute()?;
    Ok(())
}
