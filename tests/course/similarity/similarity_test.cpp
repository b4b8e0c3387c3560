#include <gmock/gmock.h>

#include "common/places.h"
#include "course/similarity/similarity.h"

namespace gridmark::testing {
namespace {

std::string text_of(const std::string& folder) {
  return read_file(source_folder() / "tests/submissions" / folder / "matmul.cu");
}

TEST(Similarity, SeesThroughNamesCommentsAndLayout) {
  EXPECT_EQ(fingerprint_of("for (int i = 0; i < n; ++i) { sum += a[i] * b[i]; } // dot"),
            fingerprint_of("for(int k=0;k<len;++k)\n  /* mine */ acc+=x[k]*y[k];"));
  EXPECT_NE(fingerprint_of("for (int i = 0; i < n; ++i) sum += a[i] * b[i];"),
            fingerprint_of("for (int i = 0; i < n; ++i) sum += a[i] + b[i];"));
}

TEST(Similarity, ListsCopiesButNotOwnWorkOrTheStub) {
  const std::string stub = text_of("matmul-keeps-own-main"), tiled = text_of("matmul-tiled"),
                    old = text_of("matmul-assumes-whole-tiles");
  const std::vector<SimilarPair> pairs = similar_pairs(
      {{"own", fingerprint_of(text_of("matmul-returns-before-loading"))},
       {"source", fingerprint_of(tiled)},
       {"copy", fingerprint_of(tiled + "void padding(int a) { while (a < 3) a = a * a - 1; }")},
       {"stub 1", fingerprint_of(stub)},
       {"stub 2", fingerprint_of(stub)},
       {"heir", fingerprint_of(old)}},
      {{"last term", fingerprint_of(old)}, {"last term's copy", fingerprint_of(text_of("matmul-on-the-host"))}},
      fingerprint_of(stub), 80);
  std::vector<std::string> names;
  names.reserve(pairs.size());
  for (const SimilarPair& pair : pairs) names.push_back(pair.first + " = " + pair.second);
  EXPECT_THAT(names, ::testing::UnorderedElementsAre("source = copy", "heir = last term"));
}

}  // namespace
}  // namespace gridmark::testing
