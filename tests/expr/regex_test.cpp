#include "expr/regex.hpp"

#include <atomic>
#include <thread>

#include "support/catch.hpp"

namespace scriptella {

TEST_CASE("A regex means what it does in Java", "[expr][regex]") {
  struct Row {
    const char* pattern;
    const char* subject;
    bool matches;
  };
  const Row rows[] = {
      {"a|ab", "ab", true},
      {"a$", "a\n", false},
      {"a\\.b", "axb", false},
      {"\\u00e9\\x41\\0101\\x{1F600}", "éAA😀", true},
      {"\\uD83D\\uDE00", "😀", true},
      {"\\Qa.[b", "a.[b", true},
      {"[\\Q^]\\E]+", "]^", true},
      {"[]a]+", "]a", true},
      {"[a-c[x-z]]+", "by", true},
      {"[\\w-.]+", "a-.", true},
      {"[\\t-\\r]", "\n", true},
      {"[\\p{Alpha}\\d]+\\P{Alpha}", "a1é", true},
      {"\\p{Lu}\\pL\\p{IsGreek}", "Éßα", true},
      {"\\w", "é", false},
      {".", "\r", false},
      {"(?s).", "\r", true},
      {"(?i)[a-f]z[^x]", "CZy", true},
      {"(?i)[^x]", "X", false},
      {"(?i)é", "É", false},
      {"(?i)k", "\u212A", false},
      {"(?iu)é", "É", true},
      {"(?i:a)b", "AB", false},
      {"((?i)a)b", "AB", false},
      {"(?i)a(?-i)b", "Ab", true},
      {"(?i)(?<word>ab)\\k<word>\\1", "abABaB", true},
      {"(?x) a b # a comment with [ and (", "ab", true},
      {"a++a", "aaa", false},
      {"a(?<=a)(?!c)b{1,2}", "abb", true},
      {"", "", true},
  };
  for (const Row& row : rows) {
    CAPTURE(row.pattern);
    const Regex regex(row.pattern);
    int matches = 0;
    // Often enough for the interpreter to hand over to machine code.
    for (int i = 0; i < 300; ++i) matches += regex.matchesWhole(row.subject) ? 1 : 0;
    CHECK(matches == (row.matches ? 300 : 0));
  }
}

TEST_CASE("An invalid regex is quoted", "[expr][regex]") {
  for (const char* pattern : {"(", ")", "a)(b", "[a", "[a&&b]", "[a[^b]]", "\\", "\\K", "(*UCP)a", "(?U)a", "[b-a]",
                              "\\p{Nothing}", "\\uD800", "*"}) {
    CHECK_THROWS_WITH(Regex(pattern), containsText("'" + std::string(pattern) + "' is invalid"));
  }
  CHECK_THROWS_WITH(Regex(std::string(5000, '(') + std::string(5000, ')')), containsText("deeply nested"));
}

TEST_CASE("A search gives the groups that took part", "[expr][regex]") {
  const Regex regex("(a)|(?<second>b)(c)?", {.ignoreCase = true});
  Regex::Groups groups;
  REQUIRE(regex.find("a-B", groups, 1));
  CHECK(groups == Regex::Groups{"B", std::nullopt, "B", std::nullopt});
  CHECK(regex.groupNamed("second") == 2U);
  CHECK_FALSE(regex.find("a-B", groups, 3));
  CHECK(Regex(Regex::quote("1+[2]\\E"), {.ignoreCase = true}).isFoundIn("x1+[2]\\ey"));
}

TEST_CASE("Endless backtracking is stopped, and a long subject is not", "[expr][regex]") {
  CHECK_THROWS_WITH(Regex("(a+)+\\d").matchesWhole(std::string(60, 'a')), containsText("backtracks too much"));
  CHECK(Regex("(?:a|b)*c").matchesWhole(std::string(100'000, 'a') + "c"));
}

TEST_CASE("Threads share a regex", "[expr][regex][threads]") {
  const Regex regex("n(\\d+)");
  std::atomic<int> right{0};
  const auto search = [&] {
    Regex::Groups groups;
    for (int i = 0; i < 2000; ++i) {
      const std::string subject = "an" + std::to_string(i);
      if (regex.find(subject, groups) && groups[1] == std::to_string(i)) ++right;
    }
  };
  std::thread other(search);
  search();
  other.join();
  CHECK(right == 4000);
}

}  // namespace scriptella
