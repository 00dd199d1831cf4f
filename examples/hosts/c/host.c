/* A C host: it gives a job its readings, and prints the averages that the job gives back.
 *
 *   cc host.c $(pkg-config --cflags --libs scriptella) -o host
 */
#include <scriptella/scriptella.h>
#include <stdio.h>

static const char kJob[] =
    "<etl>"
    "  <connection id='db' url='sqlite::memory:'/>"
    "  <script connection-id='db'>CREATE TABLE reading (sensor TEXT, celsius REAL)</script>"
    "  <query connection-id='readings'>"
    "    <script connection-id='db'>INSERT INTO reading VALUES (?sensor, ?celsius)</script>"
    "  </query>"
    "  <query connection-id='db'>"
    "    SELECT sensor, avg(celsius) AS average FROM reading GROUP BY sensor"
    "    <script connection-id='averages'/>"
    "  </query>"
    "</etl>";

static const struct {
  const char* sensor;
  double celsius;
} kReadings[] = {{"attic", 21.5}, {"cellar", 9.0}, {"attic", 23.5}};

static scriptella_status giveReadings(void* data, scriptella_call* call) {
  (void)data;
  for (size_t i = 0; i < sizeof kReadings / sizeof *kReadings; ++i) {
    scriptella_push_text(call, "sensor");
    scriptella_push_text(call, kReadings[i].sensor);
    scriptella_push_text(call, "celsius");
    scriptella_push_double(call, kReadings[i].celsius);
    scriptella_make_map(call, 2);
  }
  return scriptella_emit_records(call);
}

static scriptella_status printAverages(void* out, scriptella_call* call) {
  for (const scriptella_value* record; (record = scriptella_call_next(call)) != NULL;) {
    size_t length = 0;
    const char* sensor = scriptella_value_chars(scriptella_value_find(record, "sensor", 6), &length);
    fprintf(out, "%.*s %.1f\n", (int)length, sensor, scriptella_value_double(scriptella_value_at(record, 1)));
  }
  return SCRIPTELLA_OK;
}

int main(void) {
  scriptella_executor* job = NULL;
  scriptella_error* error = NULL;
  const int failed = scriptella_from_string(kJob, sizeof kJob - 1, NULL, &job, &error) ||
                     scriptella_set_source(job, "readings", giveReadings, NULL, NULL, &error) ||
                     scriptella_set_sink(job, "averages", printAverages, stdout, NULL, &error) ||
                     scriptella_execute(job, &error);
  if (failed) fprintf(stderr, "%s\n", scriptella_error_message(error));
  scriptella_error_free(error);
  scriptella_executor_free(job);
  return failed;
}
