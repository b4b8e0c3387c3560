#include "report/png.h"

#include <png.h>

#include <stdexcept>

#include "support/text.h"

namespace gridmark {

std::string png_address(std::span<const std::uint8_t> pixels, int width, const Palette& palette) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(pixels.size() / width),
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = static_cast<png_uint_32>(palette.size())};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, palette.data()) == 0) {
    throw std::runtime_error(std::string("cannot make a picture: ") + image.message);
  }
  bytes.resize(size);
  return "data:image/png;base64," + to_base64(bytes);
}

}  // namespace gridmark
