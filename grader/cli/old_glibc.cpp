// A distribution's static libarchive calls a few functions that only a recent glibc has. Defining them here lets
// gridmark load on systems older than the one that libarchive was built on.
#include <sys/random.h>

#include <cinttypes>
#include <cstdlib>

extern "C" {

void own_random_bytes(void* bytes, std::size_t count) __asm__("arc4random_buf");
void own_random_bytes(void* bytes, std::size_t count) {
  // libarchive asks for only a few bytes, and getrandom never cuts so small a request short.
  if (getrandom(bytes, count, 0) != static_cast<ssize_t>(count)) std::abort();
}

// These differ from the old functions only in reading 0b as a prefix.
#if !__GLIBC_PREREQ(2, 38)
// NOLINTBEGIN(bugprone-reserved-identifier): glibc's names
long __isoc23_strtol(const char* text, char** end, int base) { return std::strtol(text, end, base); }
unsigned long __isoc23_strtoul(const char* text, char** end, int base) { return std::strtoul(text, end, base); }
std::intmax_t __isoc23_strtoimax(const char* text, char** end, int base) { return std::strtoimax(text, end, base); }
std::uintmax_t __isoc23_strtoumax(const char* text, char** end, int base) { return std::strtoumax(text, end, base); }
// NOLINTEND(bugprone-reserved-identifier)
#endif
}
