/* Assertions for the tests in C. The first that fails ends the program. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void fail(int line, const char* what) {
  (void)fprintf(stderr, "line %d: %s\n", line, what);
  abort();
}

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

static inline int same(const char* text, const char* expected) { return text != NULL && strcmp(text, expected) == 0; }
static inline int has(const char* text, const char* part) { return text != NULL && strstr(text, part) != NULL; }

#endif
