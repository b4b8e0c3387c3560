#pragma once

#include <nettle/base16.h>
#include <nettle/sha2.h>

#include <array>
#include <string>
#include <string_view>

namespace gridmark {

class Sha256 {
 public:
  Sha256() { sha256_init(&state_); }

  void add(std::string_view bytes) {
    sha256_update(&state_, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  }

  /// The first 128 bits, in hexadecimal.
  std::string finish() {
    std::array<std::uint8_t, 16> bytes{};
    sha256_digest(&state_, bytes.size(), bytes.data());
    std::string text(BASE16_ENCODE_LENGTH(bytes.size()), '0');
    base16_encode_update(text.data(), bytes.size(), bytes.data());
    return text;
  }

 private:
  sha256_ctx state_{};
};

}  // namespace gridmark
