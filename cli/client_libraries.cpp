// Loads libpq and libmongoc when a job first calls them. With the thirty libraries that they bring, loading them at
// the start would take most of a small job's time.
//
// The build lists the functions that the drivers call. Each is defined here, so the linker drops the two libraries.
#include <dlfcn.h>

#include <string>

#include "scriptella/errors.hpp"

#if __has_include(<libpq-fe.h>)
#include <libpq-fe.h>
#endif
#if __has_include(<mongoc/mongoc.h>)
#include <mongoc/mongoc.h>
#endif

namespace scriptella::cli {
namespace {

void* findFunction(const char* library, const char* name) {
  void* const loaded = ::dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  void* const function = loaded != nullptr ? ::dlsym(loaded, name) : nullptr;
  if (function == nullptr) throw Error(std::string("cannot load the database's client library: ") + ::dlerror());
  return function;
}

template <typename Function, void* (*find)()>
struct Forwarder;

template <typename Result, typename... Arguments, void* (*find)()>
struct Forwarder<Result(Arguments...), find> {
  static Result call(Arguments... arguments) {
    static const auto function = reinterpret_cast<Result (*)(Arguments...)>(find());
    return function(arguments...);
  }
};

}  // namespace
}  // namespace scriptella::cli

// The headers mark results as not to be ignored, which a type cannot hold.
#pragma GCC diagnostic ignored "-Wignored-attributes"

// An indirect function is the one way to give a template's instance a C name without spelling out its parameters.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared.
#define SCRIPTELLA_FORWARD(library, name)                                                                              \
  static void* find_##name() { return scriptella::cli::findFunction(library, #name); }                                 \
  extern "C" decltype(&name) choose_##name() { return scriptella::cli::Forwarder<decltype(name), find_##name>::call; } \
  extern "C" decltype(name) name __attribute__((ifunc("choose_" #name)));
// NOLINTEND(bugprone-macro-parentheses)

#include "client_functions.inc"
