// The lists of labs in a handout's texts. Each names exactly the labs that the handout has, in the term's order.
#pragma once

#include "course/term/course.h"

namespace gridmark {

struct IndexedLab {
  Lab lab;
  fs::path stub;
  bool has_text = false, has_solutions = false;
  std::string example_size;
};

/// The labs/README.md of a course or of gridmark itself. Empty if there is none.
std::string introduction_in(const fs::path& home);
/// Where an introduction first links to the lab, which is how labs are ordered if no course.yaml lists them.
std::size_t place_in_introduction(const std::string& introduction, const std::string& lab);

/// For the top README.md: a table of the files and their due times.
std::string file_table(const std::vector<IndexedLab>& labs, const Course& course);
/// What students must know of slip days and attempts. Empty without a course.yaml.
std::string term_rules(const std::vector<IndexedLab>& labs, const Course& course);

/// The shipped labs/README.md, with a list of these labs in place of all that comes before its first section.
std::string with_own_index(const std::string& shipped, const std::vector<IndexedLab>& labs);
/// A course's own labs/README.md, without the rows of tables and lists that link only to labs in `absent`.
std::string without_rows_of(const std::string& text, const std::vector<std::string>& absent,
                            const std::vector<IndexedLab>& labs);

}  // namespace gridmark
