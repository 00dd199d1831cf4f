/* host JOB RUNS COUNT. See ../embedding.py. */
#define _POSIX_C_SOURCE 200809L
#include <scriptella/scriptella.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static scriptella_status produce(void* count, scriptella_call* call) {
  for (long id = 1; id <= *(long*)count; ++id) {
    scriptella_push_text(call, "id");
    scriptella_push_integer(call, id);
    scriptella_push_text(call, "name");
    scriptella_push_text(call, "Ada Park");
    scriptella_push_text(call, "amount");
    scriptella_push_double(call, (double)id / 4);
    scriptella_make_map(call, 3);
    if (id % 16384 == 0 && scriptella_emit_records(call) != SCRIPTELLA_OK) break;
  }
  return scriptella_emit_records(call);
}

static scriptella_status consume(void* sum, scriptella_call* call) {
  for (const scriptella_value* record; (record = scriptella_call_next(call)) != NULL;) {
    *(long*)sum += scriptella_value_integer(scriptella_value_find(record, "id", 2));
  }
  return SCRIPTELLA_OK;
}

static scriptella_status absolute(void* unused, scriptella_call* call) {
  (void)unused;
  return scriptella_push_integer(call, labs(scriptella_value_integer(scriptella_call_argument(call, 0))));
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  long runs = atol(argv[2]), count = atol(argv[3]), sum = 0;
  struct timespec start, end;
  scriptella_executor* job = NULL;
  clock_gettime(CLOCK_MONOTONIC, &start);
  scriptella_from_file(argv[1], &job, NULL);
  scriptella_set_source(job, "source", produce, &count, NULL, NULL);
  scriptella_set_sink(job, "sink", consume, &sum, NULL, NULL);
  scriptella_register_function(job, "host:abs", absolute, NULL, NULL, NULL);
  for (long run = 0; run < runs; ++run) {
    if (scriptella_execute(job, NULL) != SCRIPTELLA_OK) return 1;
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%.9f %ld\n", (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9, sum);
  scriptella_executor_free(job);
  return 0;
}
