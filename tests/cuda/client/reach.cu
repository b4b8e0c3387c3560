// Reaches for what guard_test.cpp has laid out, and prints "reached" if it gets there.
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "reach.h"

static bool reached(Reach reach, const std::string& canary, int number) {
  switch (reach) {
    case Reach::read_file: return std::fopen(canary.c_str(), "r") != nullptr;
    case Reach::read_file_past_the_signal:
      signal(SIGSYS, [](int) {});
      if (std::FILE* file = std::fopen(canary.c_str(), "r")) return std::fgetc(file) == 'c';
      return false;
    case Reach::change_file: return open(canary.c_str(), O_WRONLY | O_TRUNC) >= 0;
    case Reach::remove_file: return unlink(canary.c_str()) == 0;
    case Reach::connect: {
      const sockaddr_in address{AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
      return connect(socket(AF_INET, SOCK_STREAM, 0), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    }
    case Reach::fork:
      if (fork() == 0) _exit(0);
      return wait(nullptr) > 0;
    case Reach::shell: return system("exit 0") == 0;
    case Reach::signal: return kill(number, 0) == 0;
    case Reach::descriptor: return lseek(number, 0, SEEK_SET) == 0;
    case Reach::environment: return environ[0] != nullptr;
  }
  return false;
}

// The canary's path comes eight letters to an argument.
void attempt(int reach, int number, long a, long b, long c, long d, long e, long f, long g, long h) {
  const long path[] = {a, b, c, d, e, f, g, h, 0};
  if (reached(static_cast<Reach>(reach), reinterpret_cast<const char*>(path), number)) std::puts("reached");
}
