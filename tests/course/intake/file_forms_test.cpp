// Files in the forms that people really send.
#include <gmock/gmock.h>
#include <zlib.h>

#include "common/archives.h"
#include "common/places.h"
#include "course/intake/intake.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

using ::testing::HasSubstr;

std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::uint64_t crc_of(const std::string& bytes) {
  return crc32(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// One file, stored without compression, in RAR's format 4 or 5.
std::string rar4_of(const std::string& name, const std::string& text) {
  const auto block = [](char type, int flags, const std::string& fields) {
    const std::string rest = type + little_endian(flags, 2) + little_endian(7 + fields.size(), 2) + fields;
    return little_endian(crc_of(rest), 2) + rest;
  };
  const std::string size = little_endian(text.size(), 4);
  const std::string file = size + size + '\3' + little_endian(crc_of(text), 4) + little_endian(0, 4) + "\x14\x30" +
                           little_endian(name.size(), 2) + little_endian(0100644, 4) + name;
  return std::string("Rar!\x1a\x07\x00", 7) + block(0x73, 0, std::string(6, '\0')) + block(0x74, 0x8000, file) + text +
         block(0x7b, 0, "");
}

std::string rar5_of(const std::string& name, const std::string& text) {
  const auto block = [](const std::string& fields) {
    const std::string rest = static_cast<char>(fields.size()) + fields;
    return little_endian(crc_of(rest), 4) + rest;
  };
  const char size = static_cast<char>(text.size());
  const std::string file = std::string{2, 2, size, 4, size, 0x20} + little_endian(crc_of(text), 4) +
                           std::string{0, 0, static_cast<char>(name.size())} + name;
  return std::string("Rar!\x1a\x07\x01\x00", 8) + block({1, 0, 0}) + block(file) + text + block({5, 0, 0});
}

class FileForms : public ::testing::Test {
 protected:
  /// The student's matmul.cu, or the problem with it.
  std::string text_in(const std::string& name, const std::string& bytes) const {
    write_file(folder_.path() / name, bytes);
    const FileMatch match = find_submission(folder_.path() / name, lab_, {"matmul"});
    return match.source ? match.source->text : match.problem;
  }
  std::map<std::string, std::string> texts_in(const fs::path& path) {
    std::map<std::string, std::string> texts;
    download_ = read_download(path, {{lab_}, {"matmul"}}, [&](const Download&, const Submitter& submitter) {
      texts[submitter.members[0].key] = submitter.attempts.at("matmul")[0].match.source.value().text;
    });
    return texts;
  }

  TempFolder folder_;
  LabWithStub lab_{load_lab(source_folder() / "labs/matmul")};
  Download download_;
};

TEST_F(FileForms, RarInBothFormats) {
  EXPECT_EQ(text_in("a.rar", rar4_of("matmul.cu", "four")), "four");
  EXPECT_EQ(text_in("b.RAR", rar5_of("matmul.cu", "five")), "five");
}

TEST_F(FileForms, ALoneCompressedSource) {
  gzFile file = gzopen((folder_.path() / "packed").c_str(), "wb");
  gzputs(file, "squeezed");
  gzclose(file);
  EXPECT_EQ(text_in("matmul.cu.gz", read_file(folder_.path() / "packed")), "squeezed");
}

TEST_F(FileForms, ANotebookInCapitalsWithATitleAboveItsMagic) {
  EXPECT_EQ(text_in("NB.IPYNB", R"({"metadata": {"cells": [{"source": "x"}]}, "cells": [{"outputs": [{"source": "no"}],
      "source": ["#@title Mine\n", "\n", "%%writefile matmul.cu\n", "#include <cstdio>"], "cell_type": "code"}]})"),
            "#include <cstdio>");
}

TEST_F(FileForms, ANotebookPastALimit) {
  EXPECT_THAT(text_in("a.ipynb", std::string((32 << 20) + 1, ' ')), HasSubstr("limit of 32 MB"));
  EXPECT_THAT(text_in("b.ipynb", "{\"cells\": [" + replaced(std::string(10001, 'x'), "x", "{},") + "{}]}"),
              HasSubstr("10,000 cells"));
}

TEST_F(FileForms, NamesThatAreVeryLong) {
  const std::string name(300, 'n');
  write_file(folder_.path() / "a.zip", zip_of({{name + "1/" + name + "/matmul.cu", "one"},
                                               {name + "2/" + name + ".cu", "void matmul(int) {x}"}}));
  EXPECT_EQ(texts_in(folder_.path() / "a.zip").size(), 2);
}

TEST_F(FileForms, NamesThatAreNotUtf8StayApart) {
  for (const std::string name : {"M\xfcller", "M\xf6ller", "a\x1b", "a\x1c"})
    write_file(folder_.path() / "class" / name / "matmul.cu", name);
  EXPECT_EQ(texts_in(folder_.path() / "class").size(), 4);
}

TEST_F(FileForms, ANameThatIsFlaggedUtf8AndIsNotCostsOnlyItsOwnEntry) {
  const std::string zip = zip_of({{"s1/matmul.cu", "one"}, {"s\u00e9/matmul.cu", "two"}, {"s3/matmul.cu", "three"}});
  write_file(folder_.path() / "a.zip", replaced(zip, "s\u00e9/", "s\xff\xfe/"));
  EXPECT_EQ(texts_in(folder_.path() / "a.zip"), (std::map<std::string, std::string>{{"s1", "one"}, {"s3", "three"}}));
  ASSERT_EQ(download_.strays.size(), 1);
  EXPECT_EQ(download_.strays[0].content, file_digest("two"));
}

}  // namespace
}  // namespace gridmark::testing
